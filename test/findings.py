"""Runs cuda-tidy and reads its findings, for the tests that judge many programs in one run."""

import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

MESSAGE = re.compile(r"(.+?):(\d+):\d+: (warning|note): (.*?)(?: \[([\w-]+)\])?$")


@dataclass
class Finding:
    file: str
    line: int
    check: str
    text: str
    note_lines: list[int] = field(default_factory=list)


def lint(files, *flags, options=()):
    """Every file must be analysed whole."""
    command = ["cuda-tidy", "--excerpts=false", *options, *map(str, files), "--", *flags]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        sys.exit(f"{run.stdout}{run.stderr}cuda-tidy ended with status {run.returncode}")
    findings = []
    for message in filter(None, map(MESSAGE.match, run.stdout.splitlines())):
        name, line = Path(message[1]).name, int(message[2])
        if message[3] == "warning":
            findings.append(Finding(name, line, message[5], message[4]))
        elif name == findings[-1].file:
            findings[-1].note_lines.append(line)
    return findings
