# ruff: noqa: F821
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import lit.formats

source, build = Path(config.project_source), Path(config.project_build)

config.name = "cuda-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), config.llvm_tools, os.environ["PATH"]])
config.environment["PYTHONPATH"] = str(source / "test")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# A crash in a fast parse must fail a test, and not be made up for by the plain parse.
config.environment["CUDA_TIDY_ABORT_ON_RETRY"] = "1"
config.environment["XDG_CACHE_HOME"] = str(build / "test" / "cache")

module = build / "lib" / "libCudaTidyModule.so"
toolkit = re.sub(r"(/targets/[^/]+)?/include/?$", "", config.cuda_include)
includes = ["-isystem", config.cuda_include, "-isystem", f"{config.cuda_include}/cccl", "-w"]
cuda_flags = shlex.join([*includes, f"--cuda-path={toolkit}", "--cuda-gpu-arch=sm_80"])
check = [sys.executable, source / "test" / "check.py", f"--module={module}", f"--flags={cuda_flags}"]
# scripts/test installs the headers of PyTorch's build for the CPU here.
torch = source / ".conda" / "torch"
if (torch / "include" / "ATen").is_dir():
    config.available_features.add("torch")
else:
    lit_config.note(f"the tests that need PyTorch are skipped, since its headers are not in {torch}")
if Path("/usr/include/gtest/gtest.h").is_file():
    config.available_features.add("gtest")
if browser := shutil.which("chromium") or shutil.which("google-chrome"):
    config.available_features.add("browser")
    config.substitutions.append(("%browser", shlex.quote(browser)))
else:
    lit_config.note("the test of the HTML page is skipped, since Chromium is not installed")
# With -I, which must not make them the user's code.
torch_flags = [f"-I{torch}/include", "-idirafter", f"{source}/driver/nvcc/dialect/fallback", "-std=c++20"]
config.substitutions += [
    ("%torch_flags", shlex.join(torch_flags)),
    ("%torch", shlex.quote(str(torch))),
    ("%check", shlex.join(map(str, check))),
    ("%tidy", shlex.join(["clang-tidy", f"--load={module}", "--quiet"])),
    ("%cuda_flags", cuda_flags),
    ("%link_flags", config.link_flags),
    ("%module", shlex.quote(str(module))),
    ("%cuda_include", shlex.quote(config.cuda_include)),
    ("%root", shlex.quote(str(source))),
    ("%build", shlex.quote(str(build))),
    ("%python", shlex.quote(sys.executable)),
]
