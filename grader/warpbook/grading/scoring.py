"""From what the checks saw to a status and a score."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from warpbook.grading.evidence import CheckOutcome, stage_of
from warpbook.grading.results import Finding, Speed, StageResult, StageState, Status

# These findings lose only their own stage's weight. Any other one makes the score 0,
# unless the exercise has credit by stage.
_PARTIAL_KINDS = ("leak", "technique", "too-slow")
# After these, even credit by stage gives nothing.
_FORFEITS = ("host-compute", "shortcut", "tampering", "missing-function", "pasted-character")


@dataclass(frozen=True)
class Verdict:
    status: Status
    stages: tuple[StageResult, ...]
    reason: str = ""

    @property
    def score(self) -> float:
        return sum(stage.score for stage in self.stages)


def stage_state(
    stage: str, outcomes: Sequence[CheckOutcome], findings: Sequence[Finding]
) -> StageState:
    states = {outcome.state for outcome in outcomes if stage_of(outcome.name) == stage}
    if "failed" in states or any(finding.stage == stage for finding in findings):
        return "failed"
    return "passed" if states == {"passed"} else "not-run"


def _shares_by_stage(
    states: Mapping[str, StageState], findings: Sequence[Finding], right: int, total: int
) -> dict[str, float]:
    """What an answer that is wrong or unsafe still earns of each stage."""
    if any(finding.kind in _FORFEITS for finding in findings):
        return {}
    # A mistake that only a later stage's case showed makes that one more case, and a wrong one.
    total += states["correct"] == "failed" and right == total
    share = right / total if total else float(states["correct"] == "passed")
    only_wrong = all(each.kind in ("wrong-result", *_PARTIAL_KINDS) for each in findings)
    share = round(share, 4)
    return {"correct": share, "safe": share * (only_wrong and states.get("safe") == "passed")}


def decide(
    weights: Mapping[str, float],
    outcomes: Sequence[CheckOutcome],
    findings: Sequence[Finding],
    speed: Speed | None,
    *,
    faults: Sequence[str] = (),
    skip_reason: str = "",
    cases: tuple[int, int] | None = None,
) -> Verdict:
    """`cases` is how many were right, and of how many. Giving it asks for credit by stage."""
    states = {stage: stage_state(stage, outcomes, findings) for stage in weights}
    faults = list(faults)
    if failed := [outcome.name for outcome in outcomes if outcome.state == "failed"]:
        faults += [] if findings else [f"the check {failed[0]} failed without saying why"]
    if states.get("fast") == "passed" and not (speed and speed.speedup >= speed.threshold):
        faults.append("the speed check passed without a speedup that reaches the threshold")
    if faults:
        unjudged = tuple(StageResult(stage, "not-run", 0, weights[stage]) for stage in weights)
        return Verdict("error", unjudged, faults[0])

    leaked = any(finding.kind == "leak" for finding in findings)
    worthless = (
        states["correct"] != "passed"
        or (states.get("safe", "passed") != "passed" and not leaked)
        or any(finding.kind not in _PARTIAL_KINDS for finding in findings)
    )
    shares: Mapping[str, float] = {stage: state == "passed" for stage, state in states.items()}
    if worthless:
        shares = _shares_by_stage(states, findings, *cases) if cases and findings else {}
    stages = tuple(
        StageResult(stage, state, round(weights[stage] * shares.get(stage, 0), 10), weights[stage])
        for stage, state in states.items()
    )
    if findings:
        return Verdict("failed", stages)
    if skip_reason or set(states.values()) != {"passed"}:
        return Verdict("skipped", stages, skip_reason or "some of its checks did not run")
    return Verdict("passed", stages)
