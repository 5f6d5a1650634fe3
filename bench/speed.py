"""Measures cuda-tidy against stock clang-tidy on one project, and prints a table of ratios.

The baseline is clang-tidy with its dropped-status and leak checks, on the exported database. Both tools get the whole
project and two workers. Each file is edited in turn. The module and cppcheck take a seeded sample of the files.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

BASELINE = "-*,bugprone-unused-return-value,clang-analyzer-unix.Malloc,clang-analyzer-cplusplus.NewDeleteLeaks"
TRIVIAL = "-*,misc-unused-alias-decls"
ROWS = ("cold", "edited", "unchanged", "module", "memory", "workers", "cppcheck")


@dataclass
class Cost:
    cpu: float
    wall: float
    mebibytes: float


def measure(command: Sequence[str | Path], folder: Path) -> Cost:
    """CPU time and peak memory take in the command's workers."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 2):
        sys.exit(f"{command[0]} died: {command}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)


def cpu(costs: Iterable[Cost]) -> float:
    return sum(cost.cpu for cost in costs)


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args = args
        self.scratch = scratch
        self.target = args.path.resolve()
        self.folder = self.target if self.target.is_dir() else self.target.parent
        self.tool = [args.build.resolve() / "bin" / "cuda-tidy", *([f"-p={args.p.resolve()}"] if args.p else [])]
        subprocess.run([*self.tool, f"--export-db={scratch}", self.target], cwd=self.folder, check=True)
        self.files = sorted({entry["file"] for entry in json.loads((scratch / "compile_commands.json").read_text())})
        self.sample = random.Random(0).sample(self.files, min(args.sample, len(self.files)))
        self.scale = len(self.files) / len(self.sample)

    def ours(self, *arguments: str | Path, cache: str = "cache") -> Cost:
        return measure([*self.tool, f"--cache-dir={self.scratch / cache}", *arguments], self.folder)

    def each(self, command: Sequence[str | Path], files: list[str]) -> list[Cost]:
        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(lambda file: measure([*command, file], self.folder), files))

    def stock(self, files: list[str], checks: str, *arguments: str) -> list[Cost]:
        return self.each([self.args.clang_tidy, "-p", self.scratch, f"-checks={checks}", *arguments], files)

    def row(self, name: str, work: str, theirs: float, ours: float, unit: str = "s") -> None:
        if name in self.args.rows:
            print(f"| {work} | {theirs:.2f} {unit} | {ours:.2f} {unit} | {theirs / ours:.2f} |", flush=True)

    def run(self) -> None:
        print(f"{self.target.name}: {len(self.files)} files, {len(self.sample)} in the sample\n")
        print("| Work | Reference | cuda-tidy | Ratio |\n|---|---|---|---|")
        everything = dict(zip(self.files, self.stock(self.files, BASELINE), strict=True))
        whole = cpu(everything.values())
        cold = self.ours("-j2", self.target)
        self.row("cold", "Whole project, empty cache", whole, cold.cpu)
        self.row("unchanged", "Whole project, nothing changed", whole, self.ours(self.target).cpu)
        # Other options miss the result cache just as an edit does, and the project's files stay untouched.
        edited = [self.ours("--header-filter=.+", file).cpu for file in self.files]
        self.row("edited", "One edited file, mean", whole / len(edited), mean(edited))
        self.row("edited", "One edited file, median", median(cost.cpu for cost in everything.values()), median(edited))
        peak = max(cost.mebibytes for cost in everything.values())
        self.row("memory", "Peak memory of a worker", peak, cold.mebibytes, "MiB")
        self.run_comparisons(cold)

    def run_comparisons(self, cold: Cost) -> None:
        if "module" in self.args.rows:
            load = f"--load={self.args.build.resolve() / 'lib' / 'libCudaTidyModule.so'}"
            work = "clang-tidy with one trivial check, and with our module"
            trivial, loaded = self.stock(self.sample, TRIVIAL), self.stock(self.sample, "-*,cuda-*", load)
            self.row("module", work, cpu(trivial), cpu(loaded))
        if "workers" in self.args.rows:
            one = self.ours("-j1", self.target, cache="another cache")
            self.row("workers", "Wall time of one worker, and of two", one.wall, cold.wall)
        if "cppcheck" in self.args.rows and shutil.which("cppcheck"):
            costs = self.each(["cppcheck", "--language=c++"], self.sample)
            self.row("cppcheck", "cppcheck, scaled from the sample", cpu(costs) * self.scale, cold.cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="a project's folder, or one file")
    parser.add_argument("-p", type=Path, help="the folder of its compile database")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build", help="our build folder")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--sample", type=int, default=16, help="files for the module and cppcheck")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    with tempfile.TemporaryDirectory() as scratch:
        Bench(parser.parse_args(), Path(scratch)).run()


if __name__ == "__main__":
    main()
