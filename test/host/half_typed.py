"""Damages sources at random and fails if the analysis of one crashes."""

import argparse
import os
import random
import re
import subprocess
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sources", type=Path)
parser.add_argument("scratch", type=Path)
parser.add_argument("--seed", type=int, required=True)
parser.add_argument("--count", type=int, required=True)
args = parser.parse_args()

rng = random.Random(args.seed)
sources = sorted(path for path in args.sources.iterdir() if path.is_file())
for index in range(args.count):
    source = rng.choice(sources)
    text = re.sub(r"//.*", "", source.read_text())
    includes = "".join(re.findall(r"#include.*\n", text))
    tokens = re.findall(r"\s*(?:\w+|\S)", re.sub(r"#include.*", "", text))
    for _ in range(rng.randint(1, 12)):
        tokens[rng.randrange(len(tokens))] = rng.choice(["", "", " unknown", rng.choice(tokens)])
    end = rng.choice([len(tokens), rng.randrange(len(tokens))])
    (args.scratch / f"{index}{source.suffix}").write_text(includes + "".join(tokens[:end]))

files = sorted(map(str, args.scratch.iterdir()))
os.environ["CUDA_TIDY_ABORT_ON_RETRY"] = "1"
run = subprocess.run(["cuda-tidy", *files, "--", f"-I{args.sources}"], capture_output=True, text=True)
crashes = [line for line in (run.stdout + run.stderr).splitlines() if "crashed" in line]
assert not crashes, "\n".join(crashes)
assert run.returncode == 2 and f"Checked {args.count} files" in run.stderr, run.stderr
