"""Runs --fix on generated programs, and compares what they do before and after."""

import argparse
import random
import subprocess
from pathlib import Path

# Each part of a checker comes in sound and unsound forms. CALL is the argument.
TESTS = ["{} != cudaSuccess", "cudaSuccess != {}", "{}", "!({} == cudaSuccess)", "(int){} != 0"] * 2
TESTS += ["{} == cudaSuccess", "!{}"]
REACTIONS = ["exit(1);", "abort();", '{ fputs("failed", stderr); exit(EXIT_FAILURE); }', "assert(0);"] * 2
REACTIONS += ["exit(0);", "exit(EXIT_SUCCESS);", "return;", 'fputs("failed", stderr);']
CALLS = ["cudaSetDevice({})", "cudaDeviceSynchronize()", "cudaSetDeviceFlags({})"]
HEADERS = "#include <assert.h>\n#include <cuda_runtime_api.h>\n#include <stdio.h>\n#include <stdlib.h>\n"

# Logs each call. The one whose number is the second argument fails.
RUNTIME = """
static int calls, failing;
static cudaError_t logged(const char *name, int value) {
  printf("%s %d\\n", name, value);
  fflush(stdout);
  return ++calls == failing ? cudaErrorUnknown : cudaSuccess;
}
cudaError_t cudaSetDevice(int device) { return logged("device", device); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return logged("flags", flags); }
cudaError_t cudaDeviceSynchronize(void) { return logged("wait", 0); }
int main(int argc, char **argv) {
  failing = atoi(argv[2]);
  programs[atoi(argv[1])]();
  puts("done");
}
"""


def definition(rng, name):
    """A checking macro, with any helper that it needs."""
    test, reaction = rng.choice(TESTS).format, rng.choice(REACTIONS)
    define = f"#define {name}(CALL)"
    helper = f"static void {name}_with(cudaError_t s) {{ if ({test('s')}) {reaction} }}\n"
    return rng.choice(
        [
            f"{define} do {{ if ({test('(CALL)')}) {reaction} }} while (0)",
            f"{define} do {{ \\\n cudaError_t s = CALL; \\\n if ({test('s')}) {reaction} }} while (0)",
            f"{define} {{ const cudaError_t s = (CALL); if ({test('s')}) {reaction} }}",
            f"{helper}{define} {name}_with(CALL)",
            f"#define {name}_IF(TEST) if (TEST) {reaction}\n{define} do {{ {name}_IF({test('(CALL)')}) }} while (0)",
            f"{define} do {{ cudaError_t s = (CALL); assert(!({test('s')})); }} while (0)",
            f"{define} assert(!({test('(CALL)')}))",
            f"{define} do {{ if ({test('(CALL)')}) exit(CALL + 1); }} while (0)",
        ]
    )


def generate(rng, folder, number):
    name = f"CHECK{number}"
    debug = definition(rng, name)
    release = rng.choice([None, None, None, "", "((void)0)", "(CALL)", "(void)(CALL)", "(void)sizeof(CALL)"])
    if release is None:
        checker = debug
    else:
        release = f"#define {name}(CALL) {release}"
        if rng.random() < 0.3:
            (folder / f"release{number}.h").write_text(release + "\n")
            release = f'#include "release{number}.h"'
        checker = rng.choice(
            [
                f"#ifdef NDEBUG\n{release}\n#else\n{debug}\n#endif",
                f"#if !defined(NDEBUG)\n{debug}\n#else\n{release}\n#endif",
                f"{debug}\n#ifdef NDEBUG\n#undef {name}\n{release}\n#endif",
            ]
        )
    if rng.random() < 0.5:
        (folder / f"check{number}.h").write_text(f"#pragma once\n{checker}\n")
        checker = f'#include "check{number}.h"'
    shapes = ["{};", "for (int i = 0; i < 2; ++i) {};", 'if (getenv("UNSET")) puts("set"); else {};']
    body = "".join(f"  {rng.choice(shapes).format(rng.choice(CALLS).format(index))}\n" for index in range(3))
    # A use shows the tool which macro the file checks with.
    used = f"void unused{number}(void) {{ {name}(cudaSetDevice(9)); }}\n"
    first = "  cudaSetDevice(7);\n"
    (folder / f"program{number}.c").write_text(f"{HEADERS}{checker}\n{used}void program{number}(void) {{\n{first}{body}}}\n")


def build(folder, include, count, name):
    """All programs in one executable for each of the two builds."""
    programs = [f"program{number}" for number in range(count)]
    text = "".join(f'#include "{each}.c"\n' for each in programs)
    text += f"static void (*programs[])(void) = {{{', '.join(programs)}}};{RUNTIME}"
    made = {flag: folder.parent / f"{name}{flag}" for flag in ["-UNDEBUG", "-DNDEBUG"]}
    for flag, program in made.items():
        command = ["clang", "-w", flag, "-isystem", include, "-I", folder, "-x", "c", "-", "-o", program]
        subprocess.run(command, input=text, text=True, check=True)
    return made


def run(program, number, failing):
    done = subprocess.run([program, str(number), str(failing)], capture_output=True, text=True)
    return done.returncode, done.stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("include")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    args = parser.parse_args()
    folder = args.folder / "project"
    folder.mkdir()
    rng = random.Random(args.seed)
    for number in range(args.count):
        generate(rng, folder, number)

    before = build(folder, args.include, args.count, "before")
    command = ["cuda-tidy", "--checks=-*,cuda-unchecked-status", "--fix", ".", "--"]
    assert subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL).returncode in (0, 1)
    after = build(folder, args.include, args.count, "after")

    fixed = 0
    for number in range(args.count):
        text = (folder / f"program{number}.c").read_text()
        for flag, program in after.items():
            assert run(program, number, 0) == run(before[flag], number, 0), f"{flag} runs differently:\n{text}"
        if "(cudaSetDevice(7))" in text:
            fixed += 1
            status, output = run(after["-UNDEBUG"], number, 1)
            assert status != 0 and output == "device 7\n", f"a failure does not stop:\n{text}"
    print(f"{fixed} of {args.count} programs were fixed")
    assert fixed >= args.count // 6, "sound checkers were not used"


if __name__ == "__main__":
    main()
