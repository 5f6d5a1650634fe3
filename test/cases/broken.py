"""Breaks one statement in each correct program. Any finding would rest on what the parser dropped."""

import argparse
import random
import re
import subprocess
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("cases", type=Path)
parser.add_argument("scratch", type=Path)
parser.add_argument("--seed", type=int, required=True)
parser.add_argument("--count", type=int, required=True)
args = parser.parse_args()

rng = random.Random(args.seed)
sources = [path for path in sorted(args.cases.glob("*/*")) if "allow:" not in path.read_text()]
for index in range(args.count):
    source = rng.choice(sources)
    lines = source.read_text().split("\n")
    number = rng.choice([n for n, line in enumerate(lines) if re.match(r"\s+[\w*].*;\s*(//.*)?$", line)])
    word = rng.choice([match for match in re.finditer(r"\b[A-Za-z_]\w*", lines[number].split("//")[0])])
    lines[number] = lines[number][: word.start()] + "Unknown::" + lines[number][word.start() :]
    (args.scratch / f"{index}-line-{number + 1}-{source.name}").write_text("\n".join(lines))

command = ["cuda-tidy", "--excerpts=false", *map(str, args.scratch.iterdir()), "--", f"-I{args.cases}", "-DFIXED"]
run = subprocess.run(command, capture_output=True, text=True)
# A kernel that has lost its launch is judged for any launch.
wrong = [line for line in run.stdout.splitlines() if re.search(r"crashed|warning: (?!.*exit-before-barrier)", line)]
assert not wrong, "\n".join(wrong)
assert run.returncode == 2 and f"Checked {args.count} files" in run.stderr, run.stderr
