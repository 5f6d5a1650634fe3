"""Talks to cuda-clangd as an editor does."""

import json
import tempfile
import time
import unittest
from pathlib import Path

from lsp import Editor

STATUS = "cuda-unchecked-status"
BARRIER = "cuda-divergent-barrier"
LEAK = "cuda-memory-leak"
ERROR = 1

DROPPED = """#include <cuda_runtime_api.h>
void clear(float *p) {
  cudaMemset(p, 0, sizeof(float));
}
"""

BARRIER_HEADER = """#pragma once
__device__ inline void settle() {
  __syncthreads();%s
}
"""

BARRIER_CALLER = """#include "settle.cuh"
__global__ void kernel(float *out) {
  if (threadIdx.x < 16)
    settle();
  out[threadIdx.x] = 1;
}
"""

PROGRAM = """#include <cstdlib>
#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
template <int N> __global__ void sum(float *data) {
  __shared__ float part[N];
  part[threadIdx.x] = data[threadIdx.x];
  for (int half = N / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) data[0] = part[0];
}
struct Stream {
  cudaStream_t handle;
  Stream() { CHECK(cudaStreamCreate(&handle)); }
  ~Stream() { cudaStreamDestroy(handle); }
};
int main() {
  Stream stream;
  float *data;
  CHECK(cudaMalloc(&data, 64 * sizeof(float)));
  CHECK(cudaMemset(data, 0, 64 * sizeof(float)));
  auto run = [&](int rounds) {
    while (rounds--) sum<64><<<1, 64, 0, stream.handle>>>(data);
  };
  run(2);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(data));
}
"""


def places(diagnostics):
    """Every diagnostic, as its line and its check."""
    return sorted((found["range"]["start"]["line"] + 1, found.get("code", "")) for found in diagnostics)


class Session(unittest.TestCase):
    def setUp(self):
        # The project lies outside the checkout, whose own configuration and database would apply.
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="my project "))).resolve()
        self.editor = self.enterContext(Editor("cuda-clangd"))

    def write(self, name, text):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def write_nvcc_project(self):
        self.write("include/sizes.h", "constexpr int Count = WIDTH * HEIGHT;\n__device__ int total = 1;\n")
        self.write("build/includes.rsp", "-I../include\n")
        command = (
            "nvcc -forward-unknown-to-host-compiler --options-file includes.rsp -DWIDTH=4 -Xcompiler -DHEIGHT=2 "
            "-gencode arch=compute_75,code=sm_75 "
            "--generate-code=arch=compute_86,code=[sm_86] --extended-lambda -x cu -c ../src/main.cu -o main.o"
        )
        entry = {"directory": str(self.root / "build"), "file": "../src/main.cu", "command": command}
        self.write("build/compile_commands.json", json.dumps([entry]))
        return (
            '#include "sizes.h"\n'
            "static_assert(__CUDA_ARCH__ == 860);\n"
            "inline void clear(float *p) { cudaMemset(p, 0, Count * sizeof(float)); }\n"
        )

    def test_finding_comes_and_goes(self):
        file = self.write("clear.cu", DROPPED)
        found = self.editor.open(file)
        self.assertEqual(places(found), [(3, STATUS)])
        self.assertNotIn("codeDescription", found[0])
        fixed = DROPPED.replace("void", "cudaError_t").replace("cudaMemset", "return cudaMemset")
        self.assertEqual(places(self.editor.edit(file, fixed)), [])
        self.assertEqual(places(self.editor.edit(file, DROPPED.replace(");", "); // NOLINT"))), [])

    def test_severities(self):
        text = "void f(float *p) {\n  cudaMemset(p, 0, 4);\n  cudaFree(p);\n  (void)cudaFree(p);\n}\n"
        found = self.editor.open(self.write("all.cu", text))
        error, warning, information = 1, 2, 3
        levels = {each["range"]["start"]["line"] + 1: each["severity"] for each in found}
        self.assertEqual(levels, {2: warning, 3: information, 4: error})

    def test_barrier_in_a_header(self):
        header = self.write("settle.cuh", BARRIER_HEADER % "")
        (found,) = self.editor.open(self.write("kernel.cu", BARRIER_CALLER))
        self.assertEqual(found["code"], BARRIER)
        self.assertIn(header.as_uri(), [note["location"]["uri"] for note in found["relatedInformation"]])

    def test_barrier_in_a_template_that_a_header_instantiates(self):
        template = "template <int N> __device__ void wait() { if constexpr (N > 1) __syncthreads(); }\n"
        self.write("settle.cuh", template + "__device__ inline void settle() { wait<2>(); }\n")
        self.assertEqual(places(self.editor.open(self.write("kernel.cu", BARRIER_CALLER))), [(3, BARRIER)])

    def test_nolint_in_a_header(self):
        self.write("settle.cuh", BARRIER_HEADER % f" // NOLINT({BARRIER})")
        self.assertEqual(self.editor.open(self.write("kernel.cu", BARRIER_CALLER)), [])

    def test_header_shrinks_while_its_user_is_open(self):
        self.write("settle.cuh", BARRIER_HEADER % "")
        file = self.write("kernel.cu", BARRIER_CALLER)
        self.editor.open(file)
        self.write("settle.cuh", "__device__ void settle();\n")
        # The first answers may rest on the old header, while clangd reads the new one.
        self.assertTrue(any(self.editor.edit(file, BARRIER_CALLER + "\n" * n) == [] for n in range(1, 2000)))

    def test_bodies_of_other_files_come_in_the_background(self):
        (self.root / ".git").mkdir()
        self.write("take.cpp", "#include <stdlib.h>\nvoid *take() { return malloc(4); }\n")
        text = "void *take();\nvoid use() { void *block = take(); }\n"
        file = self.write("user.cpp", text)
        found = self.editor.open(file)
        for edits in range(1, 1000):
            if found:
                break
            time.sleep(0.2)
            found = self.editor.edit(file, text + "\n" * edits)
        self.assertEqual(places(found), [(2, LEAK)])

    def test_nvcc_project(self):
        file = self.write("src/main.cu", self.write_nvcc_project())
        self.assertEqual(places(self.editor.open(file)), [(3, STATUS)])

    def test_header_of_an_nvcc_project(self):
        file = self.write("src/clear.cuh", self.write_nvcc_project())
        self.assertEqual(places(self.editor.open(file)), [(3, STATUS)])

    def test_dialect_with_no_database(self):
        text = (
            "extern __managed__ int total;\n"
            "__device__ inline void put(int *p) { __stcs(p, total); }\n"
            "inline void clear(float *p, int n) { cudaMemset(p, 0, min(n, 4) * sizeof(float)); }\n"
        )
        self.assertEqual(places(self.editor.open(self.write("dialect.cuh", text))), [(3, STATUS)])

    def test_spellings_and_include_folders_with_no_database(self):
        (self.root / ".git").mkdir()
        self.write("common/fill.h", "__global__ void fill();\ninline void once() { fill << <1, 1>> >(); }\n")
        text = "#include <fill.h>\nvoid twice() { once(); fill << <1, 1>> >(); }\n"
        for name in ["src/main.cu", "src/main.h"]:
            found = self.editor.open(self.write(name, text + "__global__ void other();\n"))
            self.assertEqual([item for item in found if item["severity"] == ERROR], [])

    def test_project_of_plain_cpp(self):
        entry = {"directory": str(self.root), "file": "plain.cpp", "command": "clang++ -Wall -fblocks -c plain.cpp"}
        self.write("compile_commands.json", json.dumps([entry]))
        found = self.editor.open(self.write("plain.cpp", "#include <stddef.h>\nvoid f(int (^)()) { size_t idle; }\n"))
        self.assertEqual(places(found), [(2, "-Wunused-variable")])
        kernel = self.write("kernel.cu", "__managed__ int total;\nint least() { return min(total, 4); }\n")
        self.assertEqual(self.editor.open(kernel), [])

    def test_configuration_rules(self):
        cases = [
            (".clang-tidy", "Checks: bugprone-*", [(3, STATUS)]),
            (".clang-tidy", "Checks: -*,bugprone-*", []),
            (".clang-tidy", f"Checks: -{STATUS}", []),
            (".clangd", "Diagnostics: {ClangTidy: {Remove: cuda-*}}", []),
        ]
        for number, (name, text, expected) in enumerate(cases):
            with self.subTest(text):
                self.write(f"{number}/{name}", text)
                self.assertEqual(places(self.editor.open(self.write(f"{number}/clear.cpp", DROPPED))), expected)
        with Editor("cuda-clangd", "--clang-tidy=false") as editor:
            self.assertEqual(editor.open(self.write("clear.cpp", DROPPED)), [])

    def test_extra_arguments(self):
        guarded = "#if FIRST && SECOND && LAST == 2\n" + DROPPED + "#endif\n"
        self.write(".clang-tidy", "ExtraArgsBefore: [-DFIRST, -DLAST=1]\nExtraArgs: [-DSECOND, -ULAST, -DLAST=2]\n")
        for name in ["guessed.cu", "guessed.cpp"]:
            self.assertEqual(places(self.editor.open(self.write(name, guarded))), [(4, STATUS)])
        entry = {"directory": str(self.root / "listed"), "file": "a.cu", "command": "nvcc -ULAST -DLAST=3 -c a.cu"}
        self.write("listed/compile_commands.json", json.dumps([entry]))
        self.write("listed/.clang-tidy", "InheritParentConfig: true\nExtraArgs: ['-DONE,TWO', --std, c++20]\n")
        text = guarded + "static_assert(ONE && TWO && __cplusplus == 202002);\n"
        found = self.editor.open(self.write("listed/a.cu", text))
        self.assertEqual([place for place in places(found) if place[1] != "-Wmacro-redefined"], [(4, STATUS)])

    def test_completion_hover_navigation_and_refactoring(self):
        header = self.write("settle.cuh", BARRIER_HEADER % "")
        file = self.write("kernel.cu", BARRIER_CALLER)
        self.editor.open(file)
        document = {"textDocument": {"uri": file.as_uri()}}
        call = {**document, "position": {"line": 3, "character": 9}}
        self.assertIn("void settle()", self.editor.request("textDocument/hover", call)["contents"]["value"])
        self.assertEqual(self.editor.request("textDocument/definition", call)[0]["uri"], header.as_uri())
        offered = self.editor.request("textDocument/completion", {**document, "position": {"line": 4, "character": 4}})
        self.assertIn("out", [item["filterText"] for item in offered["items"]])
        condition = {"start": {"line": 2, "character": 6}, "end": {"line": 2, "character": 22}}
        actions = self.editor.request(
            "textDocument/codeAction", {**document, "range": condition, "context": {"diagnostics": []}}
        )
        self.assertIn("Extract subexpression to variable", [action["title"] for action in actions])

    def test_typing_piece_by_piece(self):
        file = self.write("typed.cu", PROGRAM)
        self.assertEqual(self.editor.open(file), [])
        for length in range(PROGRAM.index("template"), len(PROGRAM), 5):
            self.assertNotIn(LEAK, [code for _, code in places(self.editor.edit(file, PROGRAM[:length]))], length)
        self.assertEqual(self.editor.edit(file, PROGRAM), [])

    def test_half_typed_release_is_no_leak(self):
        file = self.write("typed.cu", PROGRAM.replace("CHECK(cudaFree(data));", ""))
        self.assertEqual([found["code"] for found in self.editor.open(file)], [LEAK])
        release = "CHECK(cudaFree(data));"
        for length in range(1, len(release)):
            found = self.editor.edit(file, PROGRAM.replace(release, release[:length]))
            self.assertNotIn(LEAK, [code for _, code in places(found)], release[:length])

    def test_half_typed_release_in_a_header_is_no_leak(self):
        self.write("drop.h", "inline void drop(float *p) {\n  (void)cudaFree(p;\n}\n")
        text = '#include "drop.h"\nvoid f() { float *p; if (cudaMalloc(&p, 4)) return; drop(p); }\n'
        self.assertEqual(places(self.editor.open(self.write("user.cu", text))), [(1, "expected")])


if __name__ == "__main__":
    unittest.main()
