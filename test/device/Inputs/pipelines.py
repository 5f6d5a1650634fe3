"""Generates rings of one producer warp and some consumer warps, and finds the truth by trying all interleavings."""

import argparse
import random
import sys
from pathlib import Path

from findings import lint

FAULTS = ["no-empty-wait", "no-full-wait", "early-release", "late-write", "count", "parity", "stage"]


def generate(rng):
    """A list of steps for each warp. A step is (operation, stage or barrier, number)."""
    kind, stages, consumers = rng.choice(["named", "mbarrier", "bulk"]), rng.randint(1, 3), rng.randint(1, 2)
    tiles, fault = rng.randint(1, 2 * stages + 1), rng.choice([None] * 4 + FAULTS)
    counts = {}
    producer, consumer = [], []
    for tile in range(tiles):
        stage, turn = tile % stages, tile // stages
        full, empty = 1 + stage, 1 + stages + stage
        counts[full], counts[empty] = 1, consumers + (fault == "count")
        if kind == "named":
            warps = 1 + consumers
            acquire = [("sync", empty, warps)] * (turn > 0)
            fill = [("write", stage, tile), ("arrive", full, warps)]
            wait = [("sync", full, warps - (fault == "count"))]
            release = [("arrive", empty, warps)] * (tile + stages < tiles)
        else:
            acquire = [("await", empty, (turn + 1) % 2)]
            fill = [("load", stage, full)] if kind == "bulk" else [("write", stage, tile), ("signal", full, 0)]
            wait = [("await", full, 0 if fault == "parity" else turn % 2)]
            release = [("signal", empty, 0)]
        use = [("read", (stage + (fault == "stage")) % stages, 0), *release]
        producer += acquire * (fault != "no-empty-wait") + (fill[::-1] if fault == "late-write" else fill)
        consumer += wait * (fault != "no-full-wait") + (use[::-1] if fault == "early-release" else use)
    return [producer] + [consumer] * consumers, {} if kind == "named" else counts


def with_item(items, index, value):
    return (*items[:index], value, *items[index + 1 :])


def successors(warps, counts, state):
    """Yields the next states, or None for a breach of PTX's rules.

    A barrier is (arrivals, phases, has the last phase been seen to end) or, if named, (warps, count, sleepers).
    """
    places, barriers, copies = state
    for warp, steps in enumerate(warps):
        if places[warp] == len(steps) or (not counts and any(warp in sleepers for _, _, sleepers in barriers)):
            continue
        operation, target, number = steps[places[warp]]
        moved = with_item(places, warp, places[warp] + 1)
        if operation in ("read", "write"):
            yield moved, barriers, copies
        elif operation == "load":
            yield moved, barriers, tuple(sorted((*copies, (target, number))))
        elif operation == "await":
            arrivals, phases, _ = barriers[target]
            if phases % 2 != number:
                yield moved, with_item(barriers, target, (arrivals, phases, True)), copies
        elif operation == "signal":
            yield signalled(counts, moved, barriers, copies, target)
        else:
            arrived, count, sleepers = barriers[target]
            if warp in arrived or (arrived and count != number):
                yield None
                continue
            waiting = (arrived | {warp}, number, sleepers | ({warp} if operation == "sync" else set()))
            is_over = len(arrived) + 1 == number
            yield moved, with_item(barriers, target, (frozenset(), 0, frozenset()) if is_over else waiting), copies
    for index, (_, barrier) in enumerate(copies):
        yield signalled(counts, places, barriers, copies[:index] + copies[index + 1 :], barrier)


def signalled(counts, places, barriers, copies, target):
    arrivals, phases, was_seen = barriers[target]
    if not was_seen:
        return None
    after = (0, phases + 1, False) if arrivals + 1 == counts[target] else (arrivals + 1, phases, True)
    return places, with_item(barriers, target, after), copies


def is_faulty(warps, counts):
    idle = (0, 0, True) if counts else (frozenset(), 0, frozenset())
    pending = [((0,) * len(warps), (idle,) * 7, ())]
    seen = set(pending)
    while pending:
        places, barriers, copies = state = pending.pop()
        asleep = set() if counts else set().union(*(sleepers for _, _, sleepers in barriers))
        ready = [steps[at] for w, (steps, at) in enumerate(zip(warps, places)) if at < len(steps) and w not in asleep]
        written = [step[1] for step in ready if step[0] in ("write", "load")] + [stage for stage, _ in copies]
        read = {step[1] for step in ready if step[0] == "read"}
        following = list(successors(warps, counts, state))
        hangs = not following and (ready or asleep)
        if hangs or None in following or read & set(written) or len(set(written)) < len(written):
            return True
        pending += [each for each in following if each not in seen]
        seen.update(following)
    return False


def spell(step):
    operation, target, number = step
    return {
        "read": f"sum += data[{target}][31 - lane];",
        "write": f"data[{target}][lane] = in[{number} * 32 + lane];",
        "load": f"if (!lane) {{ expect(b + {number}, 128); bulkLoad(data[{target}], in += 32, 128, b + {number}); }}",
        "await": f"await(b + {target}, {number}); __syncwarp();",
        "signal": f"__syncwarp(); if (!lane) arrive(b + {target});",
        "sync": f"barSync({target}, {32 * number});",
        "arrive": f"barArrive({target}, {32 * number});",
    }[operation]


def kernel(index, warps, counts):
    set_up = "".join(f"setUp(b + {barrier}, {count});" for barrier, count in counts.items())
    return [
        f"__global__ void __launch_bounds__({32 * len(warps)}) ring{index}(const int *in, int *out) {{",
        "__shared__ __align__(16) int data[3][32]; __shared__ uint64_t b[7]; int lane = threadIdx.x % 32, sum = 0;",
        f"if (threadIdx.x == 0) {{ {set_up} }} __syncthreads();",
        "if (threadIdx.x >= 32) {",
        *map(spell, warps[1]),
        "} else {",
        *map(spell, warps[0]),
        "} out[blockIdx.x * blockDim.x + threadIdx.x] = sum; }",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--seed", "--kernels", "--least-found"):
        parser.add_argument(option, type=int, required=True)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    lines, owners, faulty = ['#include "ptx.h"'], {}, set()
    for index in range(args.kernels):
        warps, counts = generate(rng)
        text = kernel(index, warps, counts)
        owners.update(dict.fromkeys(range(len(lines) + 1, len(lines) + len(text) + 1), index))
        lines += text
        if is_faulty(warps, counts):
            faulty.add(index)
    args.file.write_text("\n".join(lines) + "\n")
    checks = "--checks=-*,cuda-shared-race,cuda-barrier-protocol"
    findings = lint([args.file], "-arch=sm_90", f"-I{Path(__file__).parent}", options=[checks])
    reported = {owners[finding.line] for finding in findings}
    print(f"found {len(reported & faulty)} of {len(faulty)}; missed {sorted(faulty - reported)}")
    if reported - faulty:
        sys.exit(f"false alarms in the rings {sorted(reported - faulty)}")
    if 100 * len(reported) < args.least_found * len(faulty) or len(faulty) in (0, args.kernels):
        sys.exit("too few were found")


main()
