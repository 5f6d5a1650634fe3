"""Runs a command, signals it once it reads from a named pipe, and fails unless it then exits with 2.

interrupt.py PIPE SIGNAL COMMAND...
"""

import signal
import subprocess
import sys

pipe, name, *command = sys.argv[1:]
# A test runner in the background hands on an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
with subprocess.Popen(command) as run, open(pipe, "w"):
    run.send_signal(signal.Signals[name])
    assert run.wait() == 2
