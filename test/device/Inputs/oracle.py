"""Holds the kernel checks against the truth about random kernels.

No finding may be false, enough of the faults must be found, and the style of the code must not matter.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.dont_write_bytecode = True
from kernels import BLOCKS, GLOBAL, PRELUDE, SIZES, THREADS, generate, run_block, spell  # noqa: E402

STYLES = ["plain", "renamed", "wrapped"]
DIVERGENT, EXIT, BOUNDS = "cuda-divergent-barrier", "cuda-exit-before-barrier", "cuda-out-of-bounds"
UNINITIALIZED = "cuda-uninitialized-memory"
RACES = {"tile": "cuda-shared-race", "out": "cuda-global-race"}
CHECKS = [DIVERGENT, EXIT, BOUNDS, UNINITIALIZED, *RACES.values()]


def inputs(size):
    """Every choice of the three elements that whole blocks test, with the threads' own all set or mixed."""
    mixed = random.Random(0)
    for bits in range(8):
        for own in ([1] * size, [0] * size, [mixed.randint(0, 1) for _ in range(size)]):
            yield [bits >> place & 1 for place in range(8)] + own


def barrier_faults(threads):
    passed = [[event for event in events if event[0].kind == "barrier"] for events in threads]
    everyone = {barrier for barriers in passed for barrier in barriers}
    for events, barriers in zip(threads, passed):
        returned = events[-1][0] if events and events[-1][0].kind == "return" else None
        for missed in everyone.difference(barriers):
            yield DIVERGENT, missed[0], returned is None
            if returned:
                yield EXIT, returned, all(other[: len(barriers)] == barriers[: len(other)] for other in passed)


def accesses_of(blocks):
    """For each address: the block, the barriers passed, the thread and the statement of each access."""
    found = defaultdict(list)
    for block, threads in enumerate(blocks):
        for thread, events in enumerate(threads):
            phase = 0
            for s, address in events:
                phase += s.kind == "barrier"
                if s.kind in ("read", "write", "atomic"):
                    found[(*address, block if address[0] == "tile" else None)].append((block, phase, thread, s))
    return found


def memory_faults(blocks):
    for (array, at, _), accesses in accesses_of(blocks).items():
        who = defaultdict(set)
        for block, phase, thread, s in accesses:
            who[block, phase, s].add(thread)
        for (block, phase, s), threads in who.items():
            if not 0 <= at < SIZES[array]:
                yield BOUNDS, s, True
            for (other_block, other_phase, other), others in who.items():
                unordered = block != other_block or (phase == other_phase and len(threads | others) > 1)
                if unordered and {s.kind, other.kind} not in ({"read"}, {"atomic"}):
                    yield RACES[array], s, "write" in (s.kind, other.kind)
        for position, (_, phase, thread, s) in enumerate(accesses):
            writes = [(p, (p, t == thread and k < position)) for k, (_, p, t, w) in enumerate(accesses) if w.kind == "write"]
            if array == "tile" and s.kind != "write" and not any(p < phase or own == (phase, True) for p, own in writes):
                yield UNINITIALIZED, s, not writes and s.kind == "read" and 0 <= at < SIZES[array]


def truth(body, n):
    """The (check, statement) pairs that may be reported, and the checks that should report something."""
    tests_data = any("data[" in text for text, s in spell("k", body, "plain") if s)
    faults = set()
    for data in inputs(THREADS) if tests_data else [None]:
        blocks = [run_block(body, block, THREADS, n, data) for block in range(BLOCKS)]
        faults.update(*map(barrier_faults, blocks), memory_faults(blocks))
    expected = {check for check, _, is_clear in faults if is_clear}
    # Around a divergent barrier nothing else is defined, and a race hides an unwritten read.
    if DIVERGENT in expected:
        expected = {DIVERGENT}
    if expected & {EXIT, RACES["tile"]}:
        expected.discard(UNINITIALIZED)
    return {(check, s) for check, s, _ in faults}, expected


def splits_at_some_launch(body, barrier):
    return any(
        (DIVERGENT, barrier) == (check, s)
        for n in (1, 33, 71, 100, 200)
        for data in inputs(2 * THREADS)
        for block in (0, 1)
        for check, s, _ in barrier_faults(run_block(body, block, 2 * THREADS, n, data))
    )


def write_program(path, kernels):
    """Returns, for each line, the kernel, the style and the statement."""
    lines = [(text, None) for text in PRELUDE.splitlines()]
    for number, (body, n) in enumerate(kernels):
        for style in STYLES:
            name = f"{style}{number}"
            lines += [(text, (number, style, s)) for text, s in spell(name, body, style)]
            launch = f"int *out; cudaMalloc(&out, {GLOBAL * 4}); cudaMemset(out, 0, {GLOBAL * 4});"
            launch += f" {name}<<<{BLOCKS}, {THREADS}>>>(data, out, sums, {n});"
            lines.append((f"void run_{name}(const int *data, int *sums) {{ {launch} }}", None))
    path.write_text("".join(f"{text}\n" for text, _ in lines))
    return [None] + [owner for _, owner in lines]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--kernels", type=int, required=True)
    parser.add_argument("--least-found", type=int, required=True, help="percent")
    args = parser.parse_args()

    rng = random.Random(args.seed)
    kernels = [(generate(rng), rng.choice([64, 100, 128])) for _ in range(args.kernels)]
    owners = write_program(args.program, kernels)
    command = ["cuda-tidy", f"--checks=-*,{','.join(CHECKS)}", args.program, "--"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode != 1:
        sys.exit(f"{run.stdout}{run.stderr}cuda-tidy ended with status {run.returncode}")
    reported = defaultdict(set)
    for line, check in re.findall(r":(\d+):\d+: warning: .* \[(.*)\]$", run.stdout, re.MULTILINE):
        number, style, s = owners[int(line)]
        # A harmful return is reported at the return, under the name of the barrier check.
        reported[number, style].add((EXIT if s and s.kind == "return" else check, s))

    problems, present, found = [], Counter(), Counter()
    for number, (body, n) in enumerate(kernels):
        allowed, expected = truth(body, n)
        findings = reported[number, "plain"]
        problems += [f"{style}{number} differs from plain{number}" for style in STYLES if reported[number, style] != findings]
        for check, s in findings - allowed:
            if expected != {DIVERGENT} and not (check == DIVERGENT and splits_at_some_launch(body, s)):
                problems.append(f"plain{number}: false {check} at {s and (s.kind, s.text)}")
        present.update(expected)
        found.update(expected & {check for check, _ in findings})
        for check in sorted(expected - {check for check, _ in findings}):
            print(f"plain{number}: missed {check}")

    for check in CHECKS:
        print(f"{found[check]:4}/{present[check]:<4} {check}")
    share = 100 * found.total() / present.total()
    print(f"found {found.total()} of {present.total()} faults ({share:.0f}%); {len(problems)} problems")
    if problems or share < args.least_found:
        sys.exit("\n".join(problems) or "too few faults were found")


if __name__ == "__main__":
    main()
