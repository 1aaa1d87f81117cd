"""The text that a student gets: the total, how it came about, and each exercise's feedback."""

from __future__ import annotations

from collections.abc import Iterator

from warpbook.base.console import printable
from warpbook.classroom.grades import Grade, Mark
from warpbook.classroom.wording import counted, listed


def _points(score: float | None, most: float) -> str:
    return "not graded yet" if score is None else f"{score:g} of {most:g} points"


def _lateness(grade: Grade) -> Iterator[str]:
    late = grade.lateness
    costs = [f"{counted(late.slip_days, 'slip day')} used"] if late.slip_days else []
    costs += [f"{late.percent_off:g}% off"] if late.percent_off else []
    if costs and not grade.is_final:
        yield f"Late by {counted(late.days or 0, 'day')}: {', and '.join(costs)}."
    if late.slip_days_left is not None:
        yield f"You have {counted(late.slip_days_left, 'slip day')} left."


def _received(grade: Grade) -> str:
    return f"You handed in: {listed(grade.receipt.names) or 'no file'}."


def mark_feedback(grade: Grade, mark: Mark) -> str:
    lines = [f"Your instructor set this score: {mark.override.reason}"] if mark.override else []
    lines.append(mark.record.feedback)
    if grade.person.submitter and mark.earned == 0 and not mark.record.verdict.file:
        lines.append(_received(grade))
    return "\n".join(lines)


def _heading(name: str, score: float | None, most: float) -> list[str]:
    heading = f"{name}: {_points(score, most)}"
    return ["", "", heading, "-" * len(heading)]


def student_feedback(title: str, grade: Grade) -> str:
    group = f", in {grade.person.group}" if grade.person.group else ""
    lines = [title, grade.name + group]
    if grade.total is None and not grade.person.submitter:
        return printable("\n".join([*lines, "Nothing was handed in."])) + "\n"
    lines.append(f"Total: {_points(grade.total, grade.max_score)}.")
    lines += _lateness(grade)
    lines += [f"From your instructor: {reason}" for reason in grade.reasons]
    lines += grade.receipt.refusals
    for mark in grade.marks:
        lines += _heading(mark.exercise.id, mark.score, mark.exercise.max_score)
        lines.append(mark_feedback(grade, mark))
    for each in grade.written:
        lines += _heading(each.name, each.score, each.max_score)
        state = "Received." if each.kept_file else f"There is no such file. {_received(grade)}"
        lines.append(each.reason or state)
    return printable("\n".join(lines).rstrip()) + "\n"
