"""Runs the command on a pseudo-terminal and on a pipe."""

import contextlib
import os
import pty
import subprocess
from pathlib import Path

Path("a.c").write_text("#include <cuda_runtime_api.h>\nvoid f(void) { cudaSetDevice(0); }\n")
COMMAND = ["cuda-tidy", "--checks=-*,cuda-unchecked-status"]
COLOUR = b"\x1b[0;1;35m"


def on_terminal(*words, **variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    process = subprocess.Popen([*COMMAND, *words], stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    output = b""
    with contextlib.suppress(OSError):
        while part := os.read(ours, 4096):
            output += part
    assert process.wait() == 1
    return output


assert COLOUR in on_terminal()
assert COLOUR not in on_terminal(NO_COLOR="1")
assert COLOUR not in on_terminal("--use-color=false")
assert b"\x1b" not in on_terminal(TERM="dumb")

piped = subprocess.run([*COMMAND, "--no-cache"], capture_output=True)
assert b"\x1b" not in piped.stdout + piped.stderr
assert COLOUR in subprocess.run([*COMMAND, "--use-color"], capture_output=True).stdout
