"""Holds what --fix and --fix-notes do to a folder's files against the marks in them.

    expect.py FILE... [-- OPTIONS OF CUDA-TIDY]

A line that ends in `// FIX` must be changed by --fix, or get a new line after it, and one that ends in `// NOTE` by
--fix-notes alone. `// KEPT` marks a finding for which neither has a fix. No other line may change.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def offers(source, options):
    """What is offered for each finding, by file and line."""
    run = subprocess.run(["cuda-tidy", "--format=json", source, *options], capture_output=True, text=True)
    return run.stdout
