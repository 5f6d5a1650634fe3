"""Lints awkward files in the current folder, and reads every format."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote_to_bytes

NAMES = [
    b"::error::\"q' %0A,\\x41.c",
    b"new\n::error::line\r\x1b[31m.c",
    b"latin\xe9.c",
    b"latin\xe8.c",
    "中 文.c".encode(),
]
NOISE = b"\x1b[2J\x07 %0A %s {0} [a](b) ::error:: \xe9\xff \xe2\x80\xae"
for name in NAMES:
    with open(name, "wb") as file:
        file.write(b'#include <cuda_runtime_api.h>\nvoid f(void) { cudaSetDevice(sizeof "' + NOISE + b'"); }\n')
with open(b"broken\n::error::.c", "wb") as file:
    file.write(b"#include <cuda_runtime_api.h>\n#error " + NOISE + b"\ncudaStream_t stream;\n")


def run(*words, status=2):
    done = subprocess.run(["cuda-tidy", "--checks=-*,cuda-unchecked-status", *words], capture_output=True)
    assert done.returncode == status, done
    for stream in (done.stdout, done.stderr):
        assert not re.search("[\0-\x09\x0b-\x1f]", stream.decode()), stream
    assert not re.search(rb"(?m)^\s*::", done.stderr)
    return done.stdout.decode()


text = run("--statistics")
assert text.count(": warning: ") == len(NAMES) and "\u202e" not in text and not re.search(r"(?m)^\s*::", text)

*commands, coverage = run("--format=github").splitlines()
assert coverage.startswith("::notice title=coverage::")
assert len(commands) == len(NAMES) + 1
files = [re.match(r"::(?:warning|error) file=([^,:]*),line=2,[^:]*::", line)[1] for line in commands]
assert NAMES[0] in map(unquote_to_bytes, files)

results = json.loads(run("--format=sarif"))["runs"][0]["results"]
uris = [each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results]
assert sorted(map(unquote_to_bytes, uris)) == sorted(NAMES) and all(re.fullmatch(r"[\w%.]+", uri) for uri in uris)

issues = json.loads(run("--format=gitlab"))
assert {name.decode(errors="replace") for name in NAMES[:2]} < {each["location"]["path"] for each in issues}
assert len({each["fingerprint"] for each in issues}) == len(NAMES) + 1

Path("report").write_text(run("--format=json"), encoding="utf-8")
assert run("--merge", "report") == text

run("--write-baseline=known", status=0)
assert len(Path("known").read_text(encoding="utf-8").splitlines()) == len(NAMES) + 2
assert run("--baseline=known", status=0) == ""
