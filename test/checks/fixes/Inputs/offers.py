"""Holds the fixes that are offered for a folder's files against the marks in them.

    offers.py FOLDER [OPTIONS OF CUDA-TIDY]

Each finding's line ends in a comment: FIX if it has a fix, NOTE if only a note has one, and NONE if there is none. A word
after the mark must be part of the text that the fix inserts.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

folder, *options = sys.argv[1:]
wanted = {
    (file.name, number): (mark[1], mark[2] or "")
    for file in Path(folder).iterdir()
    for number, line in enumerate(file.read_text().splitlines(), 1)
    if (mark := re.search(r"// (FIX|NOTE|NONE)(?: (\w+))?$", line))
}
run = subprocess.run(["cuda-tidy", "--format=json", *options, ".", "--"], cwd=folder, stdout=subprocess.PIPE, text=True)
report = json.loads(run.stdout)
wrong = [str(failure) for failure in report["failures"]]
assert wanted
for found in report["findings"]:
    edits = found["fix"] or [edit for note in found["notes"] for edit in note["fix"]]
    kind = "FIX" if found["fix"] else "NOTE" if edits else "NONE"
    text = "".join(edit["text"] for edit in edits)
    mark, word = wanted.pop((Path(found["file"]).name, found["line"]), ("no finding", ""))
    if kind != mark or word not in text:
        wrong.append(f"{found['file']}:{found['line']}: {kind} {text!r}, not {mark} {word}: {found['message']}")
wrong += [f"{name}:{line}: no finding" for name, line in wanted]
sys.exit("\n".join(wrong) or 0)
