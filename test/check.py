"""Runs stock clang-tidy with the module on one file and holds the output against its CHECK lines.

    check.py FILE CHECKS [--prefix A,B] [--option KEY=VALUE]... [--broken] [-- COMPILER FLAGS]

Any warning or error that the file does not list fails the test. So does any note, with --notes.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path


def main():
    argv = sys.argv[1:]
    split = argv.index("--") if "--" in argv else len(argv)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("checks")
    parser.add_argument("--module", required=True)
    parser.add_argument("--flags", required=True, help="what Clang needs to find the toolkit")
    parser.add_argument("--prefix", default="CHECK")
    parser.add_argument("--option", action="append", default=[])
    parser.add_argument("--notes", action="store_true")
    parser.add_argument("--broken", action="store_true", help="the file has compile errors on purpose")
    args = parser.parse_args(argv[:split])

    config = {"Checks": f"-*,{args.checks}", "CheckOptions": dict(o.split("=", 1) for o in args.option)}
    command = ["clang-tidy", f"--load={args.module}", "--quiet", f"--config={json.dumps(config)}", args.file]
    command += ["--", *shlex.split(args.flags), *argv[split + 1 :]]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if run.returncode != int(args.broken):
        sys.exit(f"{run.stdout}{run.stderr}clang-tidy ended with status {run.returncode}")

    output = "".join(re.findall(r"^(?! *\d* \|).*:\d+: (?:warning|note): .*\n", run.stdout, re.MULTILINE))
    source = Path(args.file).read_text(errors="replace")
    if not any(re.search(rf"\b{prefix}(-[A-Z]+)?:", source) for prefix in args.prefix.split(",")):
        sys.exit(f"expected no finding:\n{output}" if output else 0)
    unlisted = "{{warning|note}}:" if args.notes else "warning:"
    file_check = ["FileCheck", args.file, f"--check-prefixes={args.prefix}", f"--implicit-check-not={unlisted}"]
    sys.exit(subprocess.run(file_check, input=output, text=True).returncode)


if __name__ == "__main__":
    main()
