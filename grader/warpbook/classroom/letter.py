"""The text that a student gets: the total, how it came about, and each exercise's feedback."""

from __future__ import annotations

from warpbook.base.console import printable
from warpbook.classroom.grades import Grade


def _points(score: float | None, most: float) -> str:
    return "not graded yet" if score is None else f"{score:g} of {most:g} points"


def student_feedback(title: str, grade: Grade) -> str:
    lines = [title, grade.name, f"Total: {_points(grade.total, grade.max_score)}."]
    if grade.lateness.percent_off:
        days = f"{grade.lateness.days} day{'s' * (grade.lateness.days != 1)}"
        lines.append(f"Late by {days}: {grade.lateness.percent_off:g}% off.")
    lines += [f"From your instructor: {reason}" for reason in grade.reasons]
    lines += grade.refusals
    for result in grade.exercises:
        heading = f"{result['id']}: {_points(result['score'], result['max_score'])}"
        lines += ["", "", heading, "-" * len(heading)]
        if override := result["override"]:
            lines.append(f"Your instructor set this score: {override['reason']}")
        lines.append(grade.feedback[result["id"]])
    return printable("\n".join(lines).rstrip()) + "\n"
