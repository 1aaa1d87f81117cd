"""What a student is told. It quotes the student's own lines, and nothing of the checks."""

from __future__ import annotations

from warpbook.diagnostics import render_text
from warpbook.grading.results import ExerciseResult
from warpbook.reports.text import speed_words

_MOST_FINDINGS = 5
_MOST_NOTES = 3
_WIDTH = 100


def exercise_feedback(result: ExerciseResult) -> str:
    """Leaves out what the answer printed, and the reason for an error, which is for the staff."""
    if result.status == "error":
        return "This could not be graded automatically. Your instructor has the details."
    lines = [f"Graded {result.file}, with seed {result.seed}."] if result.file else []
    if result.reason:
        lines.append(f"Not checked: {result.reason}.")
    elif result.file:
        lines.append("Stages: " + ", ".join(f"{s.name} {s.state}" for s in result.stages) + ".")
    if result.speed:
        lines.append(f"Speed: {speed_words(result.speed)}.")
    for finding in (*result.findings[:_MOST_FINDINGS], *result.notes[:_MOST_NOTES]):
        lines += ["", render_text(finding.diagnostic, _WIDTH).rstrip()]
    if (untold := len(result.findings) - _MOST_FINDINGS) > 0:
        lines += ["", f"... and {untold} more, which may follow from those above."]
    return "\n".join(lines)
