"""The ways in which a host function comes to a kernel's length, grid and buffer."""

from dataclasses import dataclass

from kernels import THREADS


@dataclass(frozen=True)
class Launch:
    """Each string means the same in C++ and, with `/` as `//`, in Python. `length` is what the caller passes."""

    n: str
    blocks: str
    elements: str
    rejects: str = "length < 1"
    # Lengths under which to look for a fault that was reported, and those under which one should be.
    samples: tuple = (1, 33, 64, 65, 71, 100, 128, 130, 192, 200)
    typical: tuple = (100, 200)

    def numbers(self, length):
        """The kernel's `n`, the blocks and the elements of `out`, or None if the host rejects this length."""
        names = {"length": length}
        if eval(self.rejects.replace("||", "or"), names):
            return None
        for name in ("n", "blocks", "elements"):
            names[name] = eval(getattr(self, name).replace("/", "//"), names)
        return names["n"], names["blocks"], names["elements"]

    def spell(self, kernel):
        return (
            f"void run_{kernel}(const int *data, int length) {{ if ({self.rejects}) return; "
            f"int n = {self.n}, blocks = {self.blocks}, elements = {self.elements}, *out; "
            "cudaMalloc(&out, elements * sizeof(int)); cudaMemset(out, 0, elements * sizeof(int)); "
            f"int *sums; cudaMalloc(&sums, blocks * {THREADS} * sizeof(int)); "
            f"{kernel}<<<blocks, {THREADS}>>>(data, out, sums, n); }}"
        )


CONSTANT = [Launch(str(n), "2", "192", samples=(1,), typical=(1,)) for n in (64, 100, 128)]

ROUNDED_UP = f"(n + {THREADS - 1}) / {THREADS}"
AT_RUN_TIME = [
    Launch("length", ROUNDED_UP, "n"),
    # Under the rest, some missing guards are no fault.
    Launch("length", ROUNDED_UP, f"blocks * {THREADS}"),
    Launch("length", ROUNDED_UP, f"n + {THREADS}"),
    Launch("length", f"n / {THREADS}", "n", f"length < {THREADS}"),
    Launch("length", ROUNDED_UP, "n", f"length < 1 || length % {THREADS} != 0", typical=(128, 192)),
    Launch(f"length * {THREADS}", "length", "n", samples=(1, 2, 3, 4), typical=(2, 3)),
    Launch("length", "2", "n", "length < 128", typical=(130, 200)),
]
