import os
import re
import sys
from pathlib import Path

from findings import lint

root, scratch, torch = map(Path, sys.argv[1:])
os.environ["CONDA_PREFIX"] = str(torch)
skipped = set()
checks = re.findall(r'^CHECK\("([\w-]+)"', (root / "checks/Checks.def").read_text(), re.MULTILINE)
assert sorted(checks) == sorted(page.stem for page in (root / "docs/checks").iterdir())

for check in checks:
    page = (root / f"docs/checks/{check}.md").read_text()
    headings = re.findall(r"^##? (.*)", page, re.MULTILINE)
    assert headings == [check, "Why it matters", "Faulty", "Fixed", "What it leaves alone", "Options"], check
    assert f"(docs/checks/{check}.md)" in (root / "README.md").read_text(), f"the README does not list {check}"
    for version in ("Faulty", "Fixed"):
        example = re.search(rf"## {version}\n.*?```cuda\n(.*?)```", page, re.DOTALL)[1]
        if "<ATen/" in example and not (torch / "include").is_dir():
            skipped.add(check)
        else:
            (scratch / f"{version}-{check}.cu").write_text(example)

findings = lint(sorted(scratch.iterdir()))
found = {(f.file, f.check) for f in findings}
silent = [check for check in checks if check not in skipped and (f"Faulty-{check}.cu", check) not in found]
assert not silent, f"these faulty examples draw no warning: {silent}"
false = [finding for finding in findings if finding.file.startswith("Fixed-")]
assert not false, f"fixed examples draw warnings: {false}"

for page in [root / "README.md", *(root / "docs").rglob("*.md")]:
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([\w-]*)\)", re.sub(r"(?s)```.*?```", "", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), f"{page.name} links to {target}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], (
                f"{page.name}: #{anchor}"
            )
