"""Changes one thing at a time, and holds each cached run against the finding that it must then give."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

FAULT = "inline void NAME() { cudaSetDevice(0); }\n"
CLEAN = "inline void NAME() { /*cudaSetDevice*/ }\n"
FLAGS = ["-Ifirst", "-Isecond", "-isystem", "system"]


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text.replace("NAME", f"in_{Path(path).stem}"))


def start(*options, flags=(), program="cuda-tidy", **how):
    command = [program, "--verbose", "--cache-dir=cache", *options, "main.cu", "--", *FLAGS, *flags]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **how)


def expect(run, faults, parsed=True):
    """`faults` are the files that have a finding. Gives what --verbose said."""
    output, log = run.communicate()
    found = [Path(line.split(":")[0]).name for line in output.splitlines() if "[cuda-unchecked-status]" in line]
    assert (run.returncode, found) == (int(bool(faults)), faults), output + log
    assert parsed is None or ("main.cu: parsing" in log) == parsed, log
    return log


ALWAYS = "__global__ void always() {}\n"
OPTIONAL = f'#if FLAG || LIB || __has_include("later.h")\n{FAULT}#endif\n'
write("main.cu", f'#include <lib.hpp>\n#include "near.h"\n{OPTIONAL}{ALWAYS}')
write("second/near.h", CLEAN)
write("system/lib.hpp", "#define LIB 0\n")
# Only a file that has been at rest is known by its stamp.
time.sleep(3)
expect(start(), [])
expect(start(), [], parsed=False)

# An edit that keeps the inode, the size and the time of modification; the system headers are not parsed again.
before = os.stat("second/near.h")
write("second/near.h", FAULT)
os.utime("second/near.h", ns=(before.st_atime_ns, before.st_mtime_ns))
assert os.stat("second/near.h").st_size == before.st_size
assert "precompiling" not in expect(start(), ["near.h"])
expect(start(), ["near.h"], parsed=False)

write("second/near.h", FAULT.replace("\n", " // NOLINT\n"))
expect(start(), [])

# New headers that are found first, or only asked about.
write("first/near.h", FAULT)
expect(start(), ["near.h"])
write("near.h", CLEAN)
expect(start(), [])
for path, text in [("later.h", ""), ("first/lib.hpp", "#define LIB 1\n")]:
    write(path, text)
    expect(start(), ["main.cu"])
    os.remove(path)
    expect(start(), [])

# A precompiled header, the flags, the configuration and the program.
write("system/lib.hpp", "#define LIB 1\n")
expect(start(), ["main.cu"])
write("system/lib.hpp", "#define LIB 0\n")
expect(start(), [])
expect(start(flags=["-DFLAG"]), ["main.cu"])
write(".clang-tidy", "ExtraArgs: [-DFLAG]\n")
expect(start(), ["main.cu"])
write(".clang-tidy", "ExtraArgs: [-DFLAG]\nChecks: -cuda-unchecked-status\n")
expect(start(), [])
write(".clang-tidy", "ExtraArgs: [-DFLAG]\n")
build = Path(shutil.which("cuda-tidy")).resolve()
os.makedirs("moved/bin")
os.symlink(build.parent.parent / "lib", "moved/lib")
moved = shutil.copy(build, "moved/bin")
expect(start(program=moved), ["main.cu"])
expect(start(program=moved), ["main.cu"], parsed=False)
notes = subprocess.check_output(["llvm-readelf", "--notes", moved], text=True)
build_id = bytes.fromhex(notes.split("Build ID:")[1].split()[0])
Path(moved).write_bytes(build.read_bytes().replace(build_id, build_id[::-1]))
expect(start(program=moved), ["main.cu"])

# Damaged entries, then runs side by side that mend them.
for entry in Path("cache").iterdir():
    with entry.open("r+b") as file:
        file.seek(entry.stat().st_size // 2)
        file.write(b"damage")
for run in [start() for _ in range(3)]:
    assert "again" not in expect(run, ["main.cu"], parsed=None)
expect(start(), ["main.cu"], parsed=False)
expect(start("--no-cache"), ["main.cu"])

# A kill while precompiling.
shutil.rmtree("cache")
with start() as run:
    next(line for line in run.stderr if "precompiling" in line)
    run.kill()
expect(start(), ["main.cu"])


def fill_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


# The size bound, a full disk and a folder that cannot be written.
expect(start("--cache-size=1", flags=["-DOTHER"]), ["main.cu"])
assert sum(entry.stat().st_size for entry in Path("cache").iterdir()) <= 1 << 20
shutil.rmtree("cache")
expect(start(preexec_fn=fill_disk, restore_signals=False), ["main.cu"])
shutil.rmtree("cache")
write("cache", "a file, which not even root can write into")
expect(start(), ["main.cu"])
