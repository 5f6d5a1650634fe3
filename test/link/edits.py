"""Edits, adds and removes the files of a small project, and holds each cached run against one with no cache."""

import random
import re
import subprocess
from pathlib import Path

HEADER = '#include "api.h"\n'
BODIES = {
    "void *take()": ["return malloc(4);", "return 0;", "void *p = malloc(4); look(p); return p;"],
    "void look(void *p)": ["", "free(p);", "give(p);"],
    "void give(void *p)": ["free(p);", "", "kept = p;"],
}


def run(*options):
    command = ["cuda-tidy", "--verbose", *options, *sorted(map(str, Path().glob("*.cpp"))), "--"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout, set(re.findall(r"(\w+)\.cpp: parsing", done.stderr))


def warm():
    return run("--cache-dir=../cache")


def write(name, text):
    Path(f"{name}.cpp").write_text(HEADER + text)


Path("api.h").write_text("#include <stdlib.h>\nextern void *kept;\n" + "".join(f"{head};\n" for head in BODIES))
write("user", "void use() { void *p = take(); look(p); give(p); }\n")
write("viewer", "void view(void *p) { look(p); }\n")
write("first", "void *take() { return malloc(4); }\nvoid look(void *p) {}\n")
write("second", "void give(void *p) { free(p); }\n")
assert warm() == ("", {"user", "viewer", "first", "second"})
assert warm() == ("", set())

# Code that only moves is the same code, and an edit of one function reaches only its users.
write("first", "\n\nvoid *take() { return malloc(4); }\nvoid look(void *p) {}\n")
assert warm() == ("", {"first"})
write("first", "void *take() { return malloc(8); }\nvoid look(void *p) {}\n")
assert warm() == ("", {"first", "user"})

chance = random.Random(1)
outputs = set()
files = {"first": list(BODIES)[:2], "second": list(BODIES)[2:], "third": list(BODIES)[1:2]}
for _ in range(16):
    name = chance.choice(["first", "first", "second", "second", "third"])
    if Path(f"{name}.cpp").exists() and (name == "third" or chance.random() < 0.2):
        Path(f"{name}.cpp").unlink()
    else:
        functions = [f"{head} {{ {chance.choice(BODIES[head])} }}\n" for head in files[name]]
        write(name, "\n" * chance.randrange(3) + "".join(functions))
    found = warm()[0]
    assert found == run("--no-cache")[0], found
    outputs.add(found)
assert len(outputs) > 2, outputs
