"""Asks `nvcc -E` for the values of some macros, and has cuda-tidy parse a file that insists on them."""

import os
import re
import subprocess
import sys
from pathlib import Path

MACROS = """__GNUC__ __GNUG__ __OPTIMIZE__ __CUDACC__ __CUDA_ARCH__ __CUDA_ARCH_LIST__ __CUDA_ARCH_SPECIFIC__
__CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH_FEAT_SM90_ALL __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDA_API_VER_MAJOR__
__CUDACC_RDC__ __CUDACC_DEBUG__ __CUDACC_EXTENDED_LAMBDA__ CUDA_API_PER_THREAD_DEFAULT_STREAM FIRST LAST TEXT""".split()

# Each case is a command's flags, and what it adds to the environment.
CASES = [
    ("-gencode arch=compute_80,code=sm_86 -O2 --extended-lambda", {}),
    ("-arch=compute_75 -code=sm_86 -Xcompiler -O1 -rdc=true", {}),
    ("-gencode arch=compute_90a,code=sm_90a -O0 -G --default-stream per-thread", {}),
    ("-DLAST=2", {"NVCC_PREPEND_FLAGS": '-DFIRST=1,LAST=1  -DTEXT="a b"', "NVCC_APPEND_FLAGS": "-arch=sm_89 -O3"}),
    ("-arch=sm_80 -DLAST=2", {"NVCC_APPEND_FLAGS": "-DLAST=3"}),
]
if "compute_100" in subprocess.check_output(["nvcc", "--list-gpu-arch"], text=True).split():
    CASES += [(f"-gencode arch=compute_100{kind},code=sm_100{kind}", {}) for kind in "af"]

source = Path(sys.argv[1]) / "macros.cu"
PRELUDE = "#define QUOTE(...) #__VA_ARGS__\n#define VALUE(...) QUOTE(__VA_ARGS__)\n"
for flags, variables in CASES:
    environment = os.environ | variables
    source.write_text(PRELUDE + "".join(f"value: VALUE({name})\n" for name in MACROS))
    output = subprocess.check_output(["nvcc", "-w", "-E", *flags.split(), source], env=environment, text=True)
    values = re.findall(r"^value: (.*)", output, re.MULTILINE)
    claims = [
        f'static_assert(!__builtin_strcmp(VALUE({name}), {value}), "{name}");\n'
        for name, value in zip(MACROS, values, strict=True)
    ]
    source.write_text(PRELUDE + "".join(claims))
    if subprocess.run(["cuda-tidy", source, "--", *flags.split()], env=environment).returncode:
        sys.exit(f"nvcc has other macros with {flags} and {variables}")
