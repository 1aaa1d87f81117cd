"""What GoogleTest says of each check. Its exit status proves nothing, so its report is read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from warpbook.base.errors import WarpbookError


@dataclass(frozen=True)
class CheckOutcome:
    name: str  # "Correct.EdgeSizes"
    state: Literal["passed", "failed", "skipped"]
    detail: str = ""  # GoogleTest's own words, which may quote a hidden check.


def stage_of(check: str) -> str:
    """The stage of `Safe.Name`, also when it is parameterised: `Sizes/Safe.Name/0`."""
    return check.partition(".")[0].rpartition("/")[2].lower()


def without_gtest_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """These variables filter, shard and repeat tests."""
    prefixes = ("GTEST_", "TESTBRIDGE_", "TEST_", "XML_OUTPUT_FILE")
    return {name: value for name, value in environment.items() if not name.startswith(prefixes)}


def listed_checks(listing: str) -> list[str]:
    """Reads the output of --gtest_list_tests."""
    names: list[str] = []
    suite = ""
    for line in listing.splitlines():
        word = line.partition("#")[0].strip()
        if line.startswith("  ") and suite:
            names.append(suite + word)
        else:
            suite = word if word.endswith(".") and " " not in word else ""
    return names


def read_outcomes(report: Path, exit_marker: Path, expected: Sequence[str]) -> list[CheckOutcome]:
    """Returns one outcome for each expected check, or raises if any is not accounted for."""
    if exit_marker.exists() or not report.exists():
        raise WarpbookError("the checks stopped before their end")
    try:
        suites = json.loads(report.read_text(encoding="utf-8", errors="replace"))["testsuites"]
        tests = {f"{s['name']}.{test['name']}": test for s in suites for test in s["testsuite"]}
    except (ValueError, KeyError, TypeError):
        raise WarpbookError("the checks left a report that cannot be read") from None
    outcomes = []
    for name in expected:
        test = tests.get(name, {})
        if test.get("status") != "RUN" or test.get("result") not in ("COMPLETED", "SKIPPED"):
            raise WarpbookError(f"the check {name} did not run")
        if failures := test.get("failures"):
            outcomes.append(CheckOutcome(name, "failed", failures[0]["failure"]))
        else:
            completed = test["result"] == "COMPLETED"
            outcomes.append(CheckOutcome(name, "passed" if completed else "skipped"))
    return outcomes
