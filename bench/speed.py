"""Measures cuda-tidy against stock clang-tidy on one project, and prints a table of ratios.

The baseline is clang-tidy with its dropped-status and leak checks, on the exported database. Both tools get the whole
project and two workers. Edits, the module and cppcheck take a seeded sample of the files. An edit adds a statement to a
function, in place, and is taken back afterwards.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

BASELINE = "-*,bugprone-unused-return-value,clang-analyzer-unix.Malloc,clang-analyzer-cplusplus.NewDeleteLeaks"
TRIVIAL = "-*,misc-unused-alias-decls"
ROWS = ("cold", "edited", "header", "unchanged", "module", "memory", "workers", "cppcheck")
BLOCK_START = re.compile(rb"^[ \t]+(if|for|while) ?\(.*\)\s*\{", re.MULTILINE)
QUOTED_INCLUDE = re.compile(rb'^# *include "(.+)"', re.MULTILINE)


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


@contextmanager
def edit_of(file: Path) -> Iterator[None]:
    """Adds a statement to the file's middle block, or a declaration to a file that has no block."""
    text = file.read_bytes()
    starts = [match.end() for match in BLOCK_START.finditer(text)]
    at = starts[len(starts) // 2] if starts else len(text)
    added = b" int edited = 1; (void)edited;" if starts else b"\nstruct Edited;\n"
    file.write_bytes(text[:at] + added + text[at:])
    try:
        yield
    finally:
        file.write_bytes(text)


def header_beside(file: Path) -> Path | None:
    """The last header that the file includes from its own folder."""
    headers = [file.parent / os.fsdecode(name) for name in QUOTED_INCLUDE.findall(file.read_bytes())]
    return next((header for header in reversed(headers) if header.is_file()), None)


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

    def after_edit(self, file: str, edited: Path) -> float:
        with edit_of(edited):
            return self.ours(file).cpu

    def rows_of_sample(self, name: str, work: str, theirs: list[float], ours: list[float]) -> None:
        self.row(name, f"{work}, mean", mean(theirs), mean(ours))
        self.row(name, f"{work}, median", median(theirs), median(ours))

    def run(self) -> None:
        print(f"{self.target.name}: {len(self.files)} files, {len(self.sample)} in the sample\n")
        print("| Work | Reference | cuda-tidy | Ratio |\n|---|---|---|---|")
        measured = self.sample if self.args.scale_baseline else self.files
        baseline = dict(zip(measured, self.stock(measured, BASELINE), strict=True))
        whole = cpu(baseline.values()) * len(self.files) / len(measured)
        cold = self.ours("-j2", self.target)
        self.row("cold", "Whole project, empty cache", whole, cold.cpu)
        self.row("unchanged", "Whole project, nothing changed", whole, self.ours(self.target).cpu)
        self.run_single_files(baseline)
        peak = max(cost.mebibytes for cost in baseline.values())
        self.row("memory", "Peak memory of a worker", peak, cold.mebibytes, "MiB")
        self.run_comparisons(cold)

    def run_single_files(self, baseline: dict[str, Cost]) -> None:
        theirs = [baseline[file].cpu for file in self.sample]
        if "unchanged" in self.args.rows:
            self.rows_of_sample("unchanged", "One unchanged file", theirs, [self.ours(f).cpu for f in self.sample])
        if "edited" in self.args.rows:
            self.rows_of_sample("edited", "One edited file", theirs, [self.after_edit(f, Path(f)) for f in self.sample])
        headers = {file: header for file in self.sample if (header := header_beside(Path(file)))}
        if "header" in self.args.rows and headers:
            ours = [self.after_edit(file, header) for file, header in headers.items()]
            self.rows_of_sample("header", "One file, header edited", [baseline[file].cpu for file in headers], ours)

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
    parser.add_argument("--sample", type=int, default=16, help="files for edits, the module and cppcheck")
    parser.add_argument("--scale-baseline", action="store_true", help="time the baseline on the sample alone")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    with tempfile.TemporaryDirectory() as scratch:
        Bench(parser.parse_args(), Path(scratch)).run()


if __name__ == "__main__":
    main()
