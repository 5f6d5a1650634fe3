"""Holds the kernel checks against the truth about random kernels.

No finding may be false, enough of the faults must be found, and the style of the code must not matter.
Where the length is set at run time, a finding must be true of the length that it names, or else of some length.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

sys.dont_write_bytecode = True
from kernels import PRELUDE, SHARED, THREADS, generate, guard_output, run_block, spell  # noqa: E402
from launches import AT_RUN_TIME, CONSTANT  # noqa: E402

STYLES = ["plain", "renamed", "wrapped"]
DIVERGENT, EXIT, BOUNDS = "cuda-divergent-barrier", "cuda-exit-before-barrier", "cuda-out-of-bounds"
UNINITIALIZED = "cuda-uninitialized-memory"
RACES = {"tile": "cuda-shared-race", "out": "cuda-global-race"}
# A longer kernel takes Python too long, so a finding that names one must be true of some shorter one.
LONGEST_RUN = 1024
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


def memory_faults(blocks, elements):
    sizes = {"tile": SHARED, "out": elements}
    for (array, at, _), accesses in accesses_of(blocks).items():
        who = defaultdict(set)
        for block, phase, thread, s in accesses:
            who[block, phase, s].add(thread)
        for (block, phase, s), threads in who.items():
            if not 0 <= at < sizes[array]:
                yield BOUNDS, s, True
            for (other_block, other_phase, other), others in who.items():
                unordered = block != other_block or (phase == other_phase and len(threads | others) > 1)
                if unordered and {s.kind, other.kind} not in ({"read"}, {"atomic"}):
                    yield RACES[array], s, "write" in (s.kind, other.kind)
        for position, (_, phase, thread, s) in enumerate(accesses):
            writes = [(p, (p, t == thread and k < position)) for k, (_, p, t, w) in enumerate(accesses) if w.kind == "write"]
            if array == "tile" and s.kind != "write" and not any(p < phase or own == (phase, True) for p, own in writes):
                yield UNINITIALIZED, s, not writes and s.kind == "read" and 0 <= at < sizes[array]


@cache
def truth(body, numbers):
    """The (check, statement) pairs that may be reported, and the checks that should report something."""
    if not numbers:
        return set(), set()
    n, grid, elements = numbers
    tests_data = any("data[" in text for text, s in spell("k", body, "plain") if s)
    faults = set()
    for data in inputs(THREADS) if tests_data else [None]:
        blocks = [run_block(body, block, THREADS, n, data) for block in range(grid)]
        faults.update(*map(barrier_faults, blocks), memory_faults(blocks, elements))
    expected = {check for check, _, is_clear in faults if is_clear}
    # Around a divergent barrier nothing else is defined, and a race hides an unwritten read.
    if DIVERGENT in expected:
        expected = {DIVERGENT}
    if expected & {EXIT, RACES["tile"]}:
        expected.discard(UNINITIALIZED)
    return {(check, s) for check, s, _ in faults}, expected


def is_under_branch(block, barrier, inside=False):
    return any((s is barrier and inside) or is_under_branch(s.body, barrier, inside or s.kind == "if") for s in block)


def splits_at_some_launch(body, barrier):
    """No launch excuses a branch around a barrier."""
    return is_under_branch(body, barrier) and any(
        (DIVERGENT, barrier) == (check, s)
        for n in (1, 33, 71, 100, 200)
        for data in inputs(2 * THREADS)
        for block in (0, 1)
        for check, s, _ in barrier_faults(run_block(body, block, 2 * THREADS, n, data))
    )


def is_true(body, launch, check, statement, length):
    if length is not None and not launch.numbers(length):
        return False
    can_run = length is not None and launch.numbers(length)[0] <= LONGEST_RUN
    for each in [length] if can_run else launch.samples:
        allowed, expected = truth(body, launch.numbers(each))
        if (check, statement) in allowed or expected == {DIVERGENT}:
            return True
    # The engine seeks races with the length and the grid as unrelated unknowns, so code that is dead only because they
    # are related still counts.
    if check in RACES.values() and launch in AT_RUN_TIME:
        return any((check, statement) in truth(body, (n, 2, 0))[0] for n in AT_RUN_TIME[0].samples)
    return check == DIVERGENT and splits_at_some_launch(body, statement)


def write_program(path, kernels):
    """Returns, for each line, the kernel, the style and the statement."""
    lines = [(text, None) for text in PRELUDE.splitlines()]
    for number, (body, launch) in enumerate(kernels):
        for style in STYLES:
            name = f"{style}{number}"
            lines += [(text, (number, style, s)) for text, s in spell(name, body, style)]
            lines.append((launch.spell(name), None))
    path.write_text("".join(f"{text}\n" for text, _ in lines))
    return [None] + [owner for _, owner in lines]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--kernels", type=int, required=True)
    parser.add_argument("--least-found", type=int, required=True, help="percent")
    parser.add_argument("--run-time-lengths", action="store_true")
    args = parser.parse_args()

    rng = random.Random(args.seed)
    if args.run_time_lengths:
        kernels = [(tuple(guard_output(rng, generate(rng))), rng.choice(AT_RUN_TIME)) for _ in range(args.kernels)]
    else:
        kernels = [(tuple(generate(rng)), rng.choice(CONSTANT)) for _ in range(args.kernels)]
    owners = write_program(args.program, kernels)
    command = ["cuda-tidy", f"--checks=-*,{','.join(CHECKS)}", args.program, "--"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode != 1:
        sys.exit(f"{run.stdout}{run.stderr}cuda-tidy ended with status {run.returncode}")
    reported = defaultdict(set)
    for text in re.split(r"^(?=\S+ warning: )", run.stdout, flags=re.MULTILINE)[1:]:
        line, check = re.search(r":(\d+):\d+: warning: .* \[(.*)\]$", text, re.MULTILINE).groups()
        number, style, s = owners[int(line)]
        length = re.search(r"note: launched with .* if length is (\d+)", text)
        # A harmful return is reported at the return, under the name of the barrier check.
        reported[number, style].add((EXIT if s and s.kind == "return" else check, s, length and int(length[1])))

    problems, present, found = [], Counter(), Counter()
    for number, (body, launch) in enumerate(kernels):
        expected = set.intersection(*(truth(body, launch.numbers(length))[1] for length in launch.typical))
        findings = reported[number, "plain"]
        problems += [f"{style}{number} differs from plain{number}" for style in STYLES if reported[number, style] != findings]
        for check, s, length in findings:
            if not is_true(body, launch, check, s, length):
                problems.append(f"plain{number}: false {check} at {s and (s.kind, s.text)}")
        present.update(expected)
        found.update(expected & {check for check, _, _ in findings})
        for check in sorted(expected - {check for check, _, _ in findings}):
            print(f"plain{number}: missed {check}")

    for check in CHECKS:
        print(f"{found[check]:4}/{present[check]:<4} {check}")
    share = 100 * found.total() / present.total()
    print(f"found {found.total()} of {present.total()} faults ({share:.0f}%); {len(problems)} problems")
    if problems or share < args.least_found:
        sys.exit("\n".join(problems) or "too few faults were found")


if __name__ == "__main__":
    main()
