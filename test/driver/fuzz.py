"""Gives the command random PTX, models, build scripts or damaged stored bodies. Fails if it crashes or hangs."""

import argparse
import os
import random
import re
import subprocess
import sys
from pathlib import Path

NUMBERS = ["0", "1", "2", "3", "16", "31", "32", "64", "1024", "-1", "2147483648", "9223372036854775807"]
NUMBERS += ["-9223372036854775808"]

INSTRUCTIONS = """\
mov.u32 %0, %%tid.x | mov.b64 {%0, %1}, %2 | cvta.to.shared.u64 %2, %3 | cvt.u32.u64 %0, %2
mapa.shared::cluster.u32 %0, %4, 1 | add.s32 %0, %1, 4 | mul.wide.s32 %2, %0, %1 | mad.lo.s32 %0, %1, 4, %4
div.s32 %0, %1, 2 | rem.s64 %2, %2, 3 | neg.s64 %2, %2 | shl.b32 %0, %1, 2 | shr.s64 %2, %2, 3 | bfe.u32 %0, %1, 2, 3
setp.lt.s32 p, %0, 16 | selp.u32 %0, 1, 0, p | @p bra again%= | ld.shared.v2.u32 {%0, %1}, [%4+8]
st.shared.u32 [%4], %0 | ld.global.u32 %0, [%3] | atom.shared.cas.b32 %0, [%4], 0, 1 | red.global.add.u32 [%3], 1
ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%4] | stmatrix.sync.aligned.m8n8.x1.shared.b16 [%4], {%0}
wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1}, %2, %2, 1 | wgmma.commit_group | wgmma.wait_group 0
cp.async.ca.shared.global [%4], [%3], 16, 8 | cp.async.commit_group | cp.async.wait_group 1 | cp.async.wait_all
cp.async.mbarrier.arrive.noinc.shared.b64 [%5] | cp.async.bulk.global.shared::cta.bulk_group [%3], [%4], 64
cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%4], [%3], 64, [%5]
cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%4], [%3, {%0, %1}], [%5]
bar.warp.sync 0xffffffff | bar.sync 1, 64 | bar.arrive 1, 64 | bar.red.popc.u32 %0, 0, p | barrier.cluster.wait
mbarrier.init.shared.b64 [%5], 32 | mbarrier.arrive.expect_tx.shared.b64 _, [%5], 64
mbarrier.expect_tx.shared.b64 [%5], 16 | mbarrier.try_wait.parity.shared.b64 p, [%5], 0 | fence.proxy.async
elect.sync _|p, 0xffffffff | shfl.sync.down.b32 %0|p, %1, 1, 31, -1 | vote.sync.ballot.b32 %0, p, -1"""
OPERANDS = [*NUMBERS, "%0", "%1", "%2", "%3", "%4", "%5", "p", "!p", "_", "[%4]", "[%3+-4]", "[0]", "{}", "{%0, %2}"]
KERNEL = """
__global__ void kernel{index}(int *data) {{
  __shared__ int tile[128];
  __shared__ long long barrier;
  unsigned a = threadIdx.x, b = data[0], at = __cvta_generic_to_shared(tile + a);
  unsigned ready = __cvta_generic_to_shared(&barrier);
  long long wide = a;
  {statements}
  data[a] = tile[b & 127] + wide;
}}
void launch{index}(int *data) {{ kernel{index}<<<2, 64>>>(data); }}
"""

VALUES = [*NUMBERS, "$0", "$1", "$7", "$-1", "this", "result", "thread", "element", "unknown"]
FIELDS = ["pointer", "extent", "space", "device", "stream", "shape", "strides", "dtype", "contiguous", "cells", "none"]
WORDS = {"if": 3, "or": 2, "reshape": 2, "size": 2, "stride": 2, "unseen": 0}
WORDS |= dict.fromkeys(["done", "allocate", "fill", "release", "escape", "resident", "forget", "wait", "check"], 1)
WORDS |= dict.fromkeys(["list", "rank", "count", "itemsize", "storage", "data", "layout", "axes"], 1)
MODELLED = """
template <class T> struct Buffer { Buffer(long); ~Buffer(); T *data(); Buffer cut(long, Buffer &); T *cells; };
Buffer<int> make(std::initializer_list<long>, cudaStream_t);
__global__ void fill(int *cells) { cells[threadIdx.x] = 0; }
void use(long count, cudaStream_t stream) {
  Buffer<int> first(8), second = make({count, 4}, stream), third = second.cut(count, first);
  fill<<<1, 32, 0, stream>>>(third.data());
  cudaMemset(first.cut(-1, third).data(), 0, count);
}
"""

BUILD_SCRIPTS = {
    "setup.py": """from torch.utils.cpp_extension import CUDAExtension
here = os.path.dirname(os.path.abspath(__file__))
flags = ["-std=c++17", f"-DA={here}"] + ['-DB=1'] * 2
if fast: flags += flags; flags.append(r'''-DC''')
setup(ext_modules=[CUDAExtension("a", ["a.cu"] + glob("*.cu"), include_dirs=[Path(here) / "x", os.path.join(here, "y")],
    define_macros=[("D", None)], extra_compile_args={"nvcc": flags, "cxx": [*flags]})])
""",
    "Makefile": """FLAGS = -DA=1 -I$(ROOT)/x $(MORE)
MORE := $(shell echo -DB) $(addprefix -I,$(wildcard *)) \\
  ${FLAGS}
ifeq ($(KIND),fast)
FLAGS += $(FLAGS:.c=.o)
else
-include Makefile make.$(KIND)
endif
a.o: a.cu
\tnvcc $(FLAGS) -c $<
""",
    "CMakeLists.txt": """project(a CUDA)
option(FAST "" ON)
set(FLAGS "${FLAGS};-DA=1" ${${KIND}_FLAGS})
if(FAST AND NOT (KIND STREQUAL "slow"))
  list(APPEND FLAGS ${FLAGS} [=[-DB]=])
else()
  include(CMakeLists.txt)
endif()
add_library(a a.cu)
target_compile_definitions(a PRIVATE ${FLAGS} $<$<COMPILE_LANGUAGE:CUDA>:C>)
""",
}


def run(folder, *arguments):
    command = ["cuda-tidy", f"--cache-dir={folder / 'cache'}", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=300)
    if done.returncode not in (0, 1) or "crashed" in done.stdout + done.stderr:
        sys.exit(f"{done.stdout[-2000:]}{done.stderr}cuda-tidy ended with status {done.returncode} in {folder}")
    return done.stdout


def instruction(rng):
    valid = re.split(r" \| |\n", INSTRUCTIONS)
    name, _, operands = rng.choice(valid).partition(" ")
    modifiers, operands = name.split("."), operands.split(", ")
    for _ in range(rng.choice([0, 0, 1, 2])):
        operands[rng.randrange(len(operands))] = rng.choice(OPERANDS)
    if rng.random() < 0.2:
        modifiers[-1] = rng.choice(["v4", "v0", "x99", "u8", "b128", "s64", "pred", "f16x2", "hi", "wide"])
    return f"{'.'.join(modifiers)} {', '.join(operands)};"


def fuzz_ptx(rng, folder):
    def statement():
        code = " ".join(instruction(rng) for _ in range(rng.randint(1, 4)))
        guard = rng.choice(["", "", "if (threadIdx.x < 32)", "if (threadIdx.x == 0)", "for (int i = 0; i < b; ++i)"])
        operands = '"+r"(a), "+r"(b), "+l"(wide) : "l"(data), "r"(at), "r"(ready)'
        return f'{guard} asm volatile("{{ .reg .pred p; again%=: {code} }}" : {operands});'

    kernels = [KERNEL.format(index=i, statements="\n  ".join(statement() for _ in range(4))) for i in range(20)]
    (folder / "a.cu").write_text("".join(kernels))
    run(folder, "a.cu")


def formula(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(VALUES)
    if rng.random() < 0.3:
        return f"{formula(rng, depth - 1)}.{rng.choice(FIELDS)}"
    if rng.random() < 0.2:
        return f"{formula(rng, depth - 1)} {rng.choice(['+', '*', '<', '=='])} {formula(rng, depth - 1)}"
    word, count = rng.choice(list(WORDS.items()))
    return f"{word}({', '.join(formula(rng, depth - 1) for _ in range(count))})"


def fuzz_models(rng, folder):
    def statement():
        target = rng.choice(["this", "result", "thread", "$1"])
        return rng.choice(["", "result = ", *[f"{target}.{rng.choice(FIELDS)} = "] * 3]) + formula(rng, 3)

    names = ["Buffer::constructor", "Buffer::destructor", "Buffer::data", "Buffer::cut", "make"]
    models = "".join(f"    {name}(): {'; '.join(statement() for _ in range(8))}\n" for name in names)
    (folder / ".clang-tidy").write_text(f"Checks: cuda-*\nCheckOptions:\n  CudaModels: |\n{models}")
    (folder / "a.cu").write_text(f"#include <initializer_list>{MODELLED}")
    run(folder, "a.cu")


def fuzz_scripts(rng, folder):
    for index in range(30):
        name, text = rng.choice(list(BUILD_SCRIPTS.items()))
        tokens = re.findall(r"\w+|\W", text)
        for _ in range(rng.randint(1, 8)):
            start = rng.randrange(len(tokens))
            part = "".join(tokens[start : start + rng.randint(1, 12)])[:60]
            tokens[start] = rng.choice(["", rng.choice(tokens), part * rng.choice([1, 2, 40, 20000])])
        project = folder / str(index)
        project.mkdir()
        (project / name).write_text("".join(tokens))
        (project / "a.cu").write_text("__global__ void kernel() {}\n")
    run(folder, "--export-db=.")


def fuzz_store(rng, folder):
    """A damaged entry must be a miss, so the findings stay the same."""
    (folder / "take.cu").write_text("int *take() { int *p; return cudaMalloc(&p, 8) ? nullptr : p; }\n")
    (folder / "use.cu").write_text("int *take();\nint use() { return *take(); }\n")
    whole = run(folder)
    assert "[cuda-memory-space]" in whole, whole
    for entry in sorted((folder / "cache").rglob("llvmcache-*")):
        data = bytearray(entry.read_bytes()) if entry.stat().st_size < 1 << 20 else None
        if data and rng.random() < 0.7:
            start = rng.randrange(len(data))
            data[start : start + rng.choice([1, 8, len(data)])] = rng.randbytes(rng.randint(0, 8))
            entry.write_bytes(data)
    assert run(folder) == whole


KINDS = {"ptx": fuzz_ptx, "models": fuzz_models, "scripts": fuzz_scripts, "store": fuzz_store}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("kind", choices=KINDS)
parser.add_argument("scratch", type=Path)
parser.add_argument("--seed", type=int, required=True)
parser.add_argument("--rounds", type=int, required=True)
args = parser.parse_args()

os.environ["CUDA_TIDY_ABORT_ON_RETRY"] = "1"
scratch = args.scratch.resolve()
for seed in range(args.seed, args.seed + args.rounds):
    place = scratch / f"{args.kind}-{seed}"
    subprocess.run(["git", "init", "-q", place], check=True)
    (scratch / "cache").mkdir(exist_ok=True)
    if args.kind != "store":
        (place / "cache").symlink_to(scratch / "cache")
    KINDS[args.kind](random.Random(seed), place)
