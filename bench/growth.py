"""Times cuda-tidy on generated programs of one size and of ten times that, to show what grows faster than the input."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from speed import measure

KERNEL = "(float *p) { __shared__ float s[64]; s[threadIdx.x] = *p; __syncthreads(); p[threadIdx.x] = s[0]; }\n"


def each(count: int, text: str) -> str:
    return "".join(text.replace("@", str(i)).replace("$", str(i + 1)) for i in range(count))


def host(body: str) -> str:
    return f"void run(float *p, int *n) {{\n{body}}}\n"


SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "Lines of a host function": (1000, lambda n: host(each(n, "if (cudaMemset(p, 0, @)) return;\n"))),
    "Lines of a kernel": (1000, lambda n: f"__global__ void k(float *p) {{\n{each(n, 'p[threadIdx.x] += @;')}}}\n"),
    "Branches": (200, lambda n: host(each(n, "if (n[@] > 0 && cudaMemset(p, 0, 4)) n[$] = @;\n"))),
    "Resources": (50, lambda n: host(each(n, "char *m@ = new char[8];\n") + each(n, "delete[] m@;\n"))),
    "Call depth": (
        50,
        lambda n: "static void f0() { delete new int; }\n" + each(n, "void f$() { f@(); f@(); }\n"),
    ),
    "Kernels": (50, lambda n: each(n, "__global__ void k@" + KERNEL) + host(each(n, "k@<<<2, 64>>>(p);\n"))),
    "Instantiations": (
        50,
        lambda n: "template <int> __global__ void k" + KERNEL + host(each(n, "k<@><<<2, 64>>>(p);\n")),
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build", help="our build folder")
    tool = parser.parse_args().build.resolve() / "bin" / "cuda-tidy"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def cost(text: str) -> str:
            (scratch / "made.cu").write_text(text)
            taken = measure([tool, f"--cache-dir={scratch / 'cache'}", "made.cu", "--"], scratch)
            return f"{taken.cpu:.2f} s, {taken.mebibytes:.0f} MiB"

        cost("// Fills the cache with the toolkit's headers.")
        print(f"An empty file: {cost('')}\n\n| Of | Number | Cost | At ten times that |\n|---|---|---|---|")
        for shape, (count, make) in SHAPES.items():
            print(f"| {shape} | {count} | {cost(make(count))} | {cost(make(10 * count))} |", flush=True)


if __name__ == "__main__":
    main()
