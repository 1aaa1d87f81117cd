"""Gradescope's results.json: a test for each exercise, and the course's late penalty."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from warpbook.base.console import printable
from warpbook.content.course import LatePolicy
from warpbook.diagnostics import render_text
from warpbook.grading.results import ExerciseResult
from warpbook.reports.text import speed_words

_MOST_FINDINGS = 3
_UNDECIDED = ("error", "skipped")


def days_late(metadata: Mapping[str, Any], late: LatePolicy) -> int:
    """An extension for any member of a group counts for the group."""
    assignments = [metadata.get("assignment")]
    assignments += [user.get("assignment") for user in metadata.get("users", [])]
    dues = [_moment(each["due_date"]) for each in assignments if each and each.get("due_date")]
    return late.days_late(max(dues), _moment(metadata["created_at"])) if dues else 0


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def _test(result: ExerciseResult) -> dict[str, Any]:
    test = {"name": result.id, "status": "passed" if result.status == "passed" else "failed"}
    if result.status in _UNDECIDED:
        output = f"warpbook reached no verdict: {result.reason}\nAsk the course staff to grade it."
        return {**test, "name": f"{result.id} (NOT GRADED)", "output": printable(output)}
    parts = [", ".join(f"{stage.name}: {stage.state}" for stage in result.stages), result.reason]
    parts += [render_text(finding.diagnostic) for finding in result.findings[:_MOST_FINDINGS]]
    parts += [render_text(note.diagnostic) for note in result.notes[:_MOST_FINDINGS]]
    parts += [f"Speed: {speed_words(result.speed)}."] if result.speed else []
    output = printable("\n\n".join(part for part in parts if part))
    return {**test, "score": result.score, "max_score": result.max_score, "output": output}


def gradescope_results(
    results: Sequence[ExerciseResult], seed: int, percent_off: float
) -> dict[str, Any]:
    ungraded = [result.id for result in results if result.status in _UNDECIDED]
    lines = [f"Graded on the simulator with seed {seed}."]
    if percent_off:
        lines.append(f"The late penalty takes {percent_off:g}% off the total.")
    if ungraded:
        lines.append(f"The total is incomplete: it leaves out {', '.join(ungraded)}.")
    return {
        "score": round(sum(result.score for result in results) * (1 - percent_off / 100), 4),
        "execution_time": round(sum(result.seconds for result in results)),
        "output": "\n".join(lines),
        "output_format": "text",
        "test_output_format": "text",
        "extra_data": {"seed": seed, "ungraded": ungraded},
        "tests": [_test(result) for result in results],
    }
