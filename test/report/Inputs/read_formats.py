"""Reads the reports of formats.test as their consumers do."""

import json
import re
from pathlib import Path


def load(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


places = [("kernel.cu", 3), ("src/a.c", 3), ("src/shared.h", 2)]

report = load("json")
assert [(each["file"], each["line"]) for each in report["findings"]] == places
assert [each["mainFile"] for each in report["failures"]] == ["src/c.c", "src/d.c"]

issues = load("gitlab")
assert [(each["location"]["path"], each["location"]["lines"]["begin"]) for each in issues[:3]] == places
assert len({each["fingerprint"] for each in issues}) == 5
assert all(each["description"] and each["check_name"] and each["severity"] for each in issues)

(run,) = load("sarif")["runs"]
rules = run["tool"]["driver"]["rules"]
for result, place in zip(run["results"], places, strict=True):
    physical = result["locations"][0]["physicalLocation"]
    assert (physical["artifactLocation"]["uri"], physical["region"]["startLine"]) == place
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
    assert result["fingerprints"]["cudaTidy/v1"] and "partialFingerprints" not in result
    links = re.findall(r"\]\((\d+)\)$", result["message"]["text"], re.MULTILINE)
    assert list(map(int, links)) == [each["id"] for each in result["relatedLocations"]]
for rule in rules:
    assert rule["help"]["text"] and 0 < len(rule["shortDescription"]["text"]) <= len(rule["fullDescription"]["text"])
    assert not re.search(r"\]\((#|[^)]*\.md)", json.dumps(rule)), rule["id"]
assert any("which cuda-unchecked-status reports" in rule["help"]["markdown"] for rule in rules)
barrier, after_chinese, _ = run["results"]
assert barrier["relatedLocations"][0]["message"]["text"]
assert rules[barrier["ruleIndex"]]["help"]["markdown"].startswith("# cuda-divergent-barrier")
assert after_chinese["locations"][0]["physicalLocation"]["region"]["startColumn"] == 9
(invocation,) = run["invocations"]
assert not invocation["executionSuccessful"] and len(invocation["toolExecutionNotifications"]) == 2

(issue,) = (each for each in load("gave-up-gitlab") if each["check_name"] == "given-up")
assert issue["location"] == {"path": "h.cu", "lines": {"begin": 7}} and "huge" in issue["description"]
(run,) = load("gave-up-sarif")["runs"]
result = run["results"][-1]
assert result["level"] == "note" and "huge" in result["message"]["text"]
assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "given-up"
