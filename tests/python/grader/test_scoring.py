"""A pass needs positive evidence, and our faults are never a student's."""

import json

import pytest

from warpbook.base.errors import WarpbookError
from warpbook.diagnostics import Diagnostic
from warpbook.grading.evidence import CheckOutcome, listed_checks, read_outcomes
from warpbook.grading.results import Finding, Speed
from warpbook.grading.scoring import decide

WEIGHTS = {"correct": 50, "safe": 10, "technique": 15, "fast": 25}
FAST_ENOUGH = Speed(3, 2, "modelled")
RAN = {"name": "A", "status": "RUN", "result": "COMPLETED"}


def verdict(states=None, findings=(), speed=FAST_ENOUGH, **rest):
    states = dict.fromkeys(WEIGHTS, "passed") | (states or {})
    outcomes = [
        CheckOutcome(f"{stage.title()}.A", state) for stage, state in states.items() if state
    ]
    found = [Finding(stage, Diagnostic(kind, "")) for stage, kind in findings]
    decided = decide(WEIGHTS, outcomes, found, speed, **rest)
    return decided.status, decided.score


@pytest.mark.parametrize(
    ("failed", "findings", "score"),
    [
        (["safe"], [("safe", "leak")], 90),
        (["technique"], [("technique", "technique")], 85),
        (["fast"], [("fast", "too-slow")], 75),
        (["safe", "fast"], [("safe", "leak"), ("fast", "too-slow")], 65),
        (["safe"], [("safe", "race")], 0),
        (["safe"], [("safe", "leak"), ("safe", "race")], 0),
        (["correct"], [("correct", "wrong-result")], 0),
        (["fast"], [("correct", "wrong-result")], 0),
    ],
)
def test_what_each_failure_costs(failed, findings, score):
    assert verdict(dict.fromkeys(failed, "failed"), findings) == ("failed", score)


def test_every_stage_passing_earns_every_point():
    assert verdict() == ("passed", 100)


@pytest.mark.parametrize("stage", WEIGHTS)
@pytest.mark.parametrize("state", ["skipped", None])
def test_a_stage_that_did_not_run_is_no_pass(stage, state):
    assert verdict({stage: state})[0] == "skipped"


def test_our_faults_are_errors():
    assert verdict(faults=["unsupported instruction"]) == ("error", 0)
    assert verdict({"correct": "failed"}) == ("error", 0)
    assert verdict(speed=None) == ("error", 0)
    assert verdict(speed=Speed(float("nan"), 2, "measured")) == ("error", 0)


def outcomes_of(folder, *tests):
    report = folder / "report.json"
    report.write_text(json.dumps({"testsuites": [{"name": "Safe", "testsuite": tests}]}))
    return [each.state for each in read_outcomes(report, folder / "running", ["Safe.A"])]


def test_a_completed_test_may_still_have_failed(tmp_path):
    assert outcomes_of(tmp_path, RAN) == ["passed"]
    assert outcomes_of(tmp_path, RAN | {"failures": [{"failure": "no"}]}) == ["failed"]
    assert outcomes_of(tmp_path, RAN | {"result": "SKIPPED"}) == ["skipped"]


@pytest.mark.parametrize(
    "test", [RAN | {"name": "B"}, RAN | {"status": "NOTRUN", "result": "SUPPRESSED"}]
)
def test_an_expected_test_must_have_run(tmp_path, test):
    with pytest.raises(WarpbookError, match=r"Safe\.A did not run"):
        outcomes_of(tmp_path, test)


def test_a_run_cut_short_proves_nothing(tmp_path):
    (tmp_path / "running").touch()
    with pytest.raises(WarpbookError, match="stopped before"):
        outcomes_of(tmp_path, RAN)


def test_the_listing_is_read():
    listing = "Running main() from x.\nSafe.\n  A\n  B/0  # GetParam() = 1\nFast.\n  C\n"
    assert listed_checks(listing) == ["Safe.A", "Safe.B/0", "Fast.C"]


@pytest.mark.parametrize(
    ("failed", "findings", "cases", "score"),
    [
        (["safe"], [("safe", "race")], (8, 8), 50),
        (["correct"], [("correct", "wrong-result")], (6, 8), 37.5 + 7.5),
        (["correct"], [("correct", "out-of-bounds")], (6, 8), 37.5),
        (["correct"], [("correct", "wrong-result")], (0, 8), 0),
        (["correct"], [("correct", "wrong-result")], (3, 3), 37.5 + 7.5),
        (["safe"], [("safe", "host-compute")], (8, 8), 0),
        (["fast"], [("fast", "too-slow")], (8, 8), 75),
    ],
)
def test_credit_by_stage(failed, findings, cases, score):
    assert verdict(dict.fromkeys(failed, "failed"), findings, cases=cases) == ("failed", score)
