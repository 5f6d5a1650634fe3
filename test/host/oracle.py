"""Holds the host engine against path-by-path runs of generated functions."""

import argparse
import itertools
import random
from pathlib import Path

from findings import lint

FLAGS, POINTERS, MOST_ROUNDS = 3, 3, 3
LEAK, DEAD = "leak", "dead"
PRELUDE = """#include <cuda_runtime.h>
#include <stdlib.h>
#define OK(call) do { if ((call) != cudaSuccess) exit(2); } while (0)
#define MAKE(p) OK(cudaMalloc(&p, 8))
#define DROP(p) OK(cudaFree(p))
static void make(void **p) { OK(cudaMalloc(p, 8)); }
static void drop(void *p) { OK(cudaFree(p)); }""".splitlines()
SPELLINGS = {
    "plain": {"make": "OK(cudaMalloc(&{}, 8));", "drop": "OK(cudaFree({}));", "name": "p", "for": True},
    "macros": {"make": "MAKE({});", "drop": "DROP({});", "name": "renamed", "for": False},
    "helpers": {"make": "make(&{});", "drop": "drop({});", "name": "p", "for": True},
}


def condition(rng, depth=0):
    if depth < 2 and rng.random() < 0.3:
        return rng.choice(["&&", "||"]), condition(rng, depth + 1), condition(rng, depth + 1)
    return rng.choice([("flag", rng.randrange(FLAGS), rng.random() < 0.7)] * 4 + [("copy",), ("many",)])


def noise(rng, depth):
    """A statement that may or may not spoil a correct function."""
    p, q = rng.randrange(POINTERS), rng.randrange(POINTERS)
    simple = [
        ("use", p),
        ("use", p),
        ("set", rng.random() < 0.5),
        ("drop", p),
        ("null", p),
        ("make", p),
        ("alias", p, q),
    ]
    if depth > 1 or rng.random() < 0.5:
        return rng.choice(simple)
    inner = [noise(rng, depth + 1) for _ in range(rng.randint(1, 2))]
    return rng.choice(
        [
            ("if", condition(rng), inner, []),
            ("if", condition(rng), [("set", True)], [("set", False)]),
            ("if", condition(rng), inner + [("return",)], []),
            ("loop", inner) if depth == 0 else inner[0],
        ]
    )


def function(rng):
    """Each pointer is made and dropped under one condition, with noise between."""
    guards = [condition(rng) for _ in range(POINTERS)]
    body = [("if", guard, [("make", p)], []) for p, guard in enumerate(guards)]
    body += [("if", guard, [("drop", p)], []) for p, guard in enumerate(guards)]
    for _ in range(rng.randint(0, 3)):
        body.insert(rng.randint(0, len(body)), noise(rng, 0))
    return body


def holds(test, run):
    if test[0] in ("&&", "||"):
        return (all if test[0] == "&&" else any)(holds(part, run) for part in test[1:])
    if test[0] == "flag":
        return run["flags"][test[1]] == test[2]
    return run["copy"] if test[0] == "copy" else run["n"] > 1


def execute(body, run):
    """Returns whether the function has returned."""
    held = run["held"]
    for kind, *parts in body:
        if kind == "if" and execute(parts[1] if holds(parts[0], run) else parts[2], run):
            return True
        if kind == "return" or (kind == "loop" and any(execute(parts[0], run) for _ in range(run["n"]))):
            return True
        if kind == "make":
            held[parts[0]] = {"live": True}
            run["made"].append(held[parts[0]])
        elif kind in ("use", "drop") and held[parts[0]]:
            if not held[parts[0]]["live"]:
                run["faults"].add(DEAD)
            held[parts[0]]["live"] &= kind == "use"
        elif kind in ("null", "alias"):
            held[parts[0]] = held[parts[1]] if kind == "alias" else None
        elif kind == "set":
            run["copy"] = parts[0]
    return False


def truth(body):
    faults = set()
    for flags, n in itertools.product(itertools.product([False, True], repeat=FLAGS), range(MOST_ROUNDS + 2)):
        run = {"flags": flags, "n": n, "copy": flags[0], "held": [None] * POINTERS, "made": [], "faults": faults}
        execute(body, run)
        if any(block["live"] for block in run["made"]):
            faults.add(LEAK)
    return faults


def spell_condition(test):
    if test[0] in ("&&", "||"):
        return f"({spell_condition(test[1])} {test[0]} {spell_condition(test[2])})"
    return f"{'' if test[2] else '!'}f{test[1]}" if test[0] == "flag" else {"copy": "copy", "many": "n > 1"}[test[0]]


def spell(body, style):
    for kind, *parts in body:
        names = [f"{style['name']}{part}" for part in parts]
        if kind == "if":
            yield from [f"if ({spell_condition(parts[0])}) {{", *spell(parts[1], style)]
            yield from ["} else {", *spell(parts[2], style), "}"]
        elif kind == "loop":
            yield "for (int i = 0; i < n; ++i) {" if style["for"] else "{ int i = 0; while (i < n) {"
            yield from [*spell(parts[0], style), "}" if style["for"] else "i += 1; } }"]
        else:
            others = {
                "use": "OK(cudaMemset({}, 0, 8));",
                "null": "{} = nullptr;",
                "alias": "{} = {};",
                "return": "return;",
            }
            yield f"copy = {int(parts[0])};" if kind == "set" else {**others, **style}[kind].format(*names)


def found_in(bodies, path, style):
    lines, owner = list(PRELUDE), {}
    for index, body in enumerate(bodies):
        pointers = ", ".join(f"*{style['name']}{p} = nullptr" for p in range(POINTERS))
        flags = "".join(f"bool f{flag}, " for flag in range(FLAGS))
        text = [f"void f{index}({flags}int n) {{", f"void {pointers}; bool copy = f0;", *spell(body, style), "}"]
        owner.update({len(lines) + 1 + offset: index for offset in range(len(text))})
        lines += text
    path.write_text("\n".join(lines) + "\n")
    findings = lint([path], options=["--checks=-*,cuda-memory-leak,cuda-use-after-release"])
    return {(owner[f.line], LEAK if f.check == "cuda-memory-leak" else DEAD) for f in findings}


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scratch", type=Path)
parser.add_argument("--seed", type=int, required=True)
parser.add_argument("--count", type=int, required=True)
args = parser.parse_args()

rng = random.Random(args.seed)
bodies = [function(rng) for _ in range(args.count)]
real = {(index, fault) for index, body in enumerate(bodies) for fault in truth(body)}
found = {name: found_in(bodies, args.scratch / f"{name}.cpp", style) for name, style in SPELLINGS.items()}
correct = args.count - len({index for index, _ in real})
print(f"found {len(found['plain'] & real)} of {len(real)} faults; {correct} functions have none")
for name, findings in found.items():
    assert findings <= real, f"false in {name}.cpp: {sorted(findings - real)}"
    assert findings == found["plain"], f"{name}.cpp differs: {sorted(findings ^ found['plain'])}"
assert len(found["plain"]) >= 0.9 * len(real), f"missed: {sorted(real - found['plain'])}"
