"""Makes small random kernels, spells them in several styles, and runs them one thread at a time.

Expressions are strings that mean the same in CUDA and in Python, over `t` (thread), `b` (block), `i` (global index),
`n` (a parameter), `k0` and `k1` (loop counters) and `data` (input that the analyzer cannot know).
"""

import re
from dataclasses import dataclass, field
from functools import cache

THREADS, SHARED = 64, 128


@dataclass(eq=False)
class Statement:
    kind: str  # read, write, atomic, barrier, return, break, continue, if, for
    text: tuple = ()
    body: list = field(default_factory=list)


def index(rng, array, counters):
    own = "t" if array == "tile" else "i"
    others = [f"{own} ^ 1", f"{own} + 1", f"({own} + 5) % 64", "63 - t % 64", "t >> 1", "t & 31", "0", f"2 * {own} + 1"]
    others += ["t + 64", "t + 65", "t + n"] + [f"{own} + {k}" for k in counters]
    return own if rng.random() < 0.6 else rng.choice(others)


def condition(rng, counters):
    same = ["b == 0", "n > 70", "data[0] > 0", "data[b + 1] > 0"] + [f"{k} == 1" for k in counters if k == "k0"]
    return rng.choice(same if rng.random() < 0.5 else ["t < 32", "t == 0", "t % 2 == 1", "i < n", "data[t + 8] > 0"])


def statements(rng, count, counters=(), depth=0):
    result = []
    for _ in range(count):
        kind = rng.choices(["read", "write", "atomic", "barrier", "if", "for", "jump"], [5, 5, 1, 5 - 2 * depth, 3, 2, 0.7])[0]
        if kind in ("read", "write", "atomic"):
            array = rng.choice(["tile", "tile", "out"])
            result.append(Statement(kind, (array, index(rng, array, counters))))
        elif kind == "if" and depth < 2:
            body = statements(rng, rng.randint(1, 2), counters, depth + 1)
            result.append(Statement("if", (condition(rng, counters),), body))
        elif kind == "for" and depth < 2:
            counter = f"k{len(counters)}"
            bounds = rng.choice([("0", "3", "1"), ("0", "3", "1"), ("t", "128", "64"), ("t", "n", "64")])
            body = statements(rng, rng.randint(1, 3), (*counters, counter), depth + 1)
            result.append(Statement("for", (counter, *bounds), body))
        elif kind == "jump":
            jump = Statement(rng.choice(["break", "continue"]) if counters else "return")
            result.append(Statement("if", (condition(rng, counters),), [jump]))
        else:
            result.append(Statement("barrier"))
    return result


def generate(rng):
    """A kernel's body. Most begin by filling the shared array, so that not every read is of unwritten memory."""
    fill = [Statement("write", ("tile", "t")), Statement("write", ("tile", "t + 64")), Statement("barrier")]
    return (fill if rng.random() < 0.8 else []) + statements(rng, rng.randint(2, 5))


def guard_output(rng, block):
    """Puts most accesses to `out` under a test of the length, as a kernel for any length has them."""
    result = []
    for s in block:
        s.body = guard_output(rng, s.body)
        if s.text[:1] == ("out",) and rng.random() < 0.7:
            s = Statement("if", (rng.choice(["i < n", f"({s.text[1]}) < n", f"({s.text[1]}) < n", "i <= n"]),), [s])
        result.append(s)
    return result


PRELUDE = """\
#define WAIT() do { __syncthreads(); } while (0)
#define WHEN(c) if (c)
"""
RENAMED = {"t": "me", "b": "group", "i": "at", "n": "length", "tile": "cache", "out": "result", "k0": "x", "k1": "y"}


def spell(name, body, style):
    """Yields the lines of the kernel, each with the statement that it belongs to, or None."""

    def lines(block, step):
        for s in block:
            if s.kind in ("read", "write", "atomic"):
                array, at = s.text
                code = {"read": "sum += {};", "write": "{} = ++serial;", "atomic": "atomicAdd(&{}, 1);"}[s.kind]
                if style == "wrapped":
                    yield f"[&](int *p, int j) {{ {code.format('p[j]')} }}({array}, {at});", s
                else:
                    yield code.format(f"{array}[{at}]"), s
            elif s.kind == "barrier":
                yield "WAIT();" if style == "wrapped" else "__syncthreads();", s
            elif s.kind == "if":
                yield f"{'WHEN' if style == 'wrapped' else 'if'}({s.text[0]}) {{", s
                yield from lines(s.body, step)
                yield "}", None
            elif s.kind == "for":
                k, start, end, stride = s.text
                if style == "renamed":
                    yield f"{{ int {k} = {start}; while ({k} < {end}) {{", s
                    yield from lines(s.body, f"{k} += {stride};")
                    yield f"{k} += {stride}; }} }}", None
                else:
                    yield f"for (int {k} = {start}; {k} < {end}; {k} += {stride}) {{", s
                    yield from lines(s.body, "")
                    yield "}", None
            else:
                yield f"{step if s.kind == 'continue' else ''} {s.kind};", s

    head = (
        f"__global__ void {name}(const int *data, int *out, int *sums, int n) {{ __shared__ int tile[{SHARED}]; "
        "const int t = threadIdx.x, b = blockIdx.x, i = b * blockDim.x + t; int sum = 0, serial = i * 10000;"
    )
    for text, s in [(head, None), *lines(body, ""), ("sums[i] = sum; }", None)]:
        yield re.sub(r"\w+", lambda m: RENAMED.get(m[0], m[0]), text) if style == "renamed" else text, s


@cache
def compiled(expression):
    return compile(expression, "<kernel>", "eval")


def run_thread(body, names):
    """The statements that one thread executes, each with its address, or for a barrier its loop rounds."""
    events = []

    def value(expression):
        return eval(compiled(expression), names)

    def run(block, rounds):
        for s in block:
            jump = None
            if s.kind == "if":
                jump = run(s.body, rounds) if value(s.text[0]) else None
            elif s.kind == "for":
                for number, names[s.text[0]] in enumerate(range(*map(value, s.text[1:]))):
                    if (jump := run(s.body, (*rounds, number))) in ("break", "return"):
                        break
                jump = jump if jump == "return" else None
            elif s.kind in ("break", "continue", "return"):
                events.append((s, None))
                jump = s.kind
            else:
                events.append((s, rounds if s.kind == "barrier" else (s.text[0], value(s.text[1]))))
            if jump:
                return jump
        return None

    run(body, ())
    return events


def run_block(body, block, threads, n, data):
    return [run_thread(body, {"t": t, "b": block, "i": block * threads + t, "n": n, "data": data}) for t in range(threads)]
