"""Holds the host engine's arithmetic and class layout against what the compiled code computes."""

import argparse
import random
import subprocess
from pathlib import Path

from findings import lint

TYPES = ["signed char", "unsigned char", "short", "int", "unsigned", "long", "unsigned long"]
NUMBERS = ["0", "1", "-1", "7", "200", "-300", "65537", "2147483647", "4000000000u", "5000000000l", "~0ul"]
OPERATORS = ["+", "-", "*", "&", "|", "^", "<", ">=", "=="]
# Each base has a member of one name, so a wrong offset reads the other's.
PRELUDE = """#include <stdio.h>
#include <stdlib.h>
template <class T> struct Left { T held; T get() const { return held; } };
template <class T> struct Right { T held; void set(T given) { held = given; } };
template <class A, class B> struct Both : Left<A>, Right<B> { Both(A a) : Left<A>{a}, Right<B>{} {} };
template <class A, class B> static Both<A, B> &whole(Right<B> &part) { return static_cast<Both<A, B> &>(part); }
"""


def expression(rng, leaves, depth=0):
    if depth == 3 or (depth and rng.random() < 0.3):
        return rng.choice(leaves)
    left, right = (expression(rng, leaves, depth + 1) for _ in range(2))
    return rng.choice(
        [
            f"({left} {rng.choice(OPERATORS)} {right})",
            f"({left} {rng.choice(OPERATORS)} {right})",
            f"({left} {rng.choice('/%')} (({right} & 255) | 1))",
            f"({left} >> ({right} & 7))",
            f"(({rng.choice(TYPES)}){left})",
        ]
    )


def computation(rng):
    """Statements that leave a number in `result`."""
    a, b, c = (rng.choice(TYPES) for _ in range(3))
    x, y, z = (rng.choice(NUMBERS) for _ in range(3))
    leaves = ["both.get()", "part.held", f"whole<{a}, {b}>(part).get()", "plain"]
    return (
        f"Both<{a}, {b}> both(({a}){x}); Right<{b}> &part = both; part.set(({b}){y}); {c} plain = ({c}){z}; "
        f"plain {rng.choice('+-*')}= {rng.choice(leaves)}; const unsigned long result = {expression(rng, leaves)};"
    )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scratch", type=Path)
parser.add_argument("--seed", type=int, required=True)
parser.add_argument("--count", type=int, required=True)
args = parser.parse_args()

rng = random.Random(args.seed)
bodies = [computation(rng) for _ in range(args.count)]
program, binary, tested = (args.scratch / name for name in ("program.cpp", "program", "tested.cpp"))
blocks = "".join(f'{{ {body} printf("%lu\\n", result); }}\n' for body in bodies)
program.write_text(f"{PRELUDE}int main() {{\n{blocks}}}\n")
subprocess.run(["clang++", "-w", "-fwrapv", program, "-o", binary], check=True)
results = subprocess.run([binary], check=True, capture_output=True, text=True).stdout.split()

# Every other function frees its block only if the result is wrong, and so leaks it.
tested.write_text(
    PRELUDE
    + "".join(
        f"void f{index}() {{ void *block = malloc(1); {body} "
        f"if (result {'!=' if index % 2 else '=='} {result}ul) free(block); }}\n"
        for index, (body, result) in enumerate(zip(bodies, results, strict=True))
    )
)
first = PRELUDE.count("\n") + 1
leaking = {finding.line - first for finding in lint([tested], options=["--checks=-*,cuda-memory-leak"])}
wrong = leaking ^ set(range(1, args.count, 2))
assert not wrong, f"computed differently in {tested}: {sorted(wrong)}"
