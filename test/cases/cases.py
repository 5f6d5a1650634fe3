import re
import sys
from pathlib import Path

from findings import lint

inputs = Path(sys.argv[1])
cases = {path.name: path for path in sorted(inputs.glob("*/*"))}
expected = {
    (name, number, check)
    for name, path in cases.items()
    for number, line in enumerate(path.read_text().splitlines(), 1)
    for checks in re.findall(r"expect: ([\w|-]+)", line)
    for check in checks.split("|")
}
faulty = {name for name, _, _ in expected}
marked = {(name, line) for name, line, _ in expected}
in_faulty = lint([cases[name] for name in faulty], f"-I{inputs}")
found = {
    finding.file
    for finding in in_faulty
    if any((finding.file, line, finding.check) in expected for line in [finding.line, *finding.note_lines])
}
# A fault may draw the warnings of several checks, but each must lead to a marked line or be allowed.
stray = [
    finding
    for finding in in_faulty
    if not any((finding.file, line) in marked for line in [finding.line, *finding.note_lines])
    and f"allow: {finding.check}" not in cases[finding.file].read_text()
]
false = [
    finding
    for finding in lint(cases.values(), f"-I{inputs}", "-DFIXED")
    if f"allow: {finding.check}" not in cases[finding.file].read_text()
]
assert faulty and found == faulty, f"missed: {sorted(faulty - found)}"
assert not stray, f"warnings at no marked line: {stray}"
assert not false, f"false alarms: {false}"
