"""Reads the severities and the code flow in the reports of severities.test."""

import json
from pathlib import Path
from typing import Any


def load(name: str) -> Any:
    return json.loads(Path(name).read_text(encoding="utf-8"))


assert [each["severity"] for each in load("json")["findings"]] == ["low", "medium", "medium", "low", "high"]
assert [each["severity"] for each in load("gitlab")] == ["minor", "major", "major", "minor", "critical"]
results = load("sarif")["runs"][0]["results"]
assert [each["level"] for each in results] == ["note", "warning", "warning", "note", "error"]

steps = results[0]["codeFlows"][0]["threadFlows"][0]["locations"]
assert [each["location"]["physicalLocation"]["region"]["startLine"] for each in steps] == [9, 10, 4, 5, 2]
assert "codeFlows" not in results[2]
