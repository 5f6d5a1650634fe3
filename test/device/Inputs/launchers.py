"""Generates launchers whose length is a parameter, and holds cuda-out-of-bounds against a run of every small length."""

import argparse
import random
import re
from dataclasses import dataclass
from pathlib import Path

from findings import lint

# Each is the same in C++ and, with `//` for `/`, in Python.
ROUNDINGS = ["(n + {p} - 1) / {p}", "(n - 1) / {p} + 1", "n / {p} + 1", "1 + (n - 1) / {p}"]
GUARDS = ["i < n", "i < n", "n > i", "i + 1 <= n", "i <= n", "i - 1 < n", "first < n", "1"]


@dataclass
class Launcher:
    name: str
    threads: int
    items: int
    interleaved: bool
    rounding: str
    guard: str
    multiple: int
    returns_early: bool

    @property
    def period(self):
        return self.threads * self.items

    def source(self):
        lane, step = ("threadIdx.x", self.threads) if self.interleaved else (f"threadIdx.x * {self.items}", 1)
        access = "out[i] = in[i] * 2;"
        body = f"if (!({self.guard})) return; {access}" if self.returns_early else f"if ({self.guard}) {access}"
        grid = self.rounding.format(p=self.period)
        return (
            f"__global__ void {self.name}(float *out, const float *in, int n) {{ "
            f"const int first = blockIdx.x * {self.period} + {lane}; "
            f"for (int k = 0; k < {self.items}; ++k) {{ const int i = first + k * {step}; {body} }} }} "
            f"void {self.name}All(float *out, const float *in, int n) {{ "
            f"if (n < 1 || n % {self.multiple} != 0) return; {self.name}<<<{grid}, {self.threads}>>>(out, in, n); }}\n"
        )

    def overruns(self, n):
        if n % self.multiple:
            return False
        block = eval(self.rounding.format(p=self.period).replace("/", "//"), {"n": n}) - 1
        passes = eval(f"lambda i, first, n: {self.guard}")
        for thread in range(self.threads):
            first = block * self.period + (thread if self.interleaved else thread * self.items)
            for k in range(self.items):
                i = first + k * (self.threads if self.interleaved else 1)
                if i >= n and passes(i, first, n):
                    return True
        return False

    def is_faulty(self):
        return any(map(self.overruns, range(self.multiple, 2 * self.period + 1, self.multiple)))


def generate(rng, name):
    threads, items = rng.choice([32, 64, 128]), rng.choice([1, 1, 2, 4])
    multiple = rng.choice([1, 1, 1, 4, threads // 2, threads * items])
    return Launcher(
        name, threads, items, rng.random() < 0.5, rng.choice(ROUNDINGS), rng.choice(GUARDS), multiple, rng.random() < 0.5
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--launchers", type=int, required=True)
    parser.add_argument("--least-found", type=int, required=True, help="in percent")
    parser.add_argument("file", type=Path)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    launchers = [generate(rng, f"kernel{index}") for index in range(args.launchers)]
    args.file.write_text("".join(each.source() for each in launchers))
    found = set()
    for finding in lint([args.file], options=["--checks=-*,cuda-out-of-bounds"]):
        launcher, n = launchers[finding.line - 1], int(re.search(r"if n is (\d+)", finding.text)[1])
        assert launcher.overruns(n), f"false under n = {n}: {launcher}"
        found.add(launcher.name)
    faulty = [each for each in launchers if each.is_faulty()]
    missed = "".join(f"\nmissed {each}" for each in faulty if each.name not in found)
    print(f"found {len(found)} of {len(faulty)} faulty launchers, and no false alarm on {len(launchers)}{missed}")
    assert faulty and len(found) * 100 >= len(faulty) * args.least_found


if __name__ == "__main__":
    main()
