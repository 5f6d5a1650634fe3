"""Shows which findings one build adds or loses against another. The status is 1 if there are any.

    compare.py old/bin/cuda-tidy build/bin/cuda-tidy TREE...

A build is a command line, so this also compares options: 'cuda-tidy --precompile=false'.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

LINE = re.compile(r"(?P<place>\S.*?:\d+:\d+): (?:warning|error): (?P<text>.*?)(?: \[(?P<check>cuda-[\w-]+)\S*\])?")


def findings(build: str, tree: Path) -> dict[tuple[str, str], str]:
    """Each message by its check and place, so that new wording is no change."""
    program, *options = shlex.split(build)
    command = [str(Path(shutil.which(program) or program).resolve()), *options, "--excerpts=false", "."]
    run = subprocess.run(command, cwd=tree, capture_output=True, text=True, errors="replace", check=False)
    found = [match for line in run.stdout.splitlines() if (match := LINE.fullmatch(line))]
    if run.returncode != 0 and (run.returncode not in (1, 2) or not found):
        sys.exit(f"{run.stderr}{program} failed on {tree}")
    return {(match["check"] or "not analysed", match["place"]): match["text"] for match in found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("trees", nargs="+", type=Path)
    args = parser.parse_args()

    changes: Counter[tuple[str, str]] = Counter()
    kept = 0
    for tree in args.trees:
        old, new = findings(args.old, tree), findings(args.new, tree)
        kept += len(old.keys() & new.keys())
        for check, place in sorted(old.keys() ^ new.keys()):
            sign, side = ("+", new) if (check, place) in new else ("-", old)
            print(f"{sign} {tree / place}: {side[check, place]} [{check}]")
            changes[check, sign] += 1
    for check in sorted({check for check, _ in changes}):
        print(f"{check}: {changes[check, '+']} added, {changes[check, '-']} lost")
    print(f"{kept} unchanged")
    sys.exit(bool(changes))


if __name__ == "__main__":
    main()
