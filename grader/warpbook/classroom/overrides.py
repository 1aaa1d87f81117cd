"""The instructor's decisions, in a file that warpbook reads and never rewrites."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from warpbook.base.files import write_atomically
from warpbook.content.course import moment
from warpbook.content.manifest import Table

_BLANK = """\
# Your decisions. They outlast every regrade, and the student sees each reason.
# Run grade-class again after a change; it regrades nothing for that.
format = 1

# [[override]]
# student = "1234"            # the id in grades.csv
# exercise = "vector_add"     # without this, `score` is the final total
# score = 80
# reason = "Right apart from the function's name."

# [[override]]
# student = "1234"
# days_late = 0               # or a due date of their own: due = 2027-02-08T23:59:00-05:00
# reason = "Extension granted."
"""


@dataclass(frozen=True)
class Override:
    student: str
    reason: str
    exercise: str = ""
    score: float | None = None
    due: datetime | None = None
    days_late: int | None = None


def _override(table: Table) -> Override:
    table.allow_only(("student", "reason", "exercise", "score", "due", "days_late"))
    override = Override(
        student=str(table.raw("student")),
        reason=table.get("reason", str).strip(),
        exercise=table.get("exercise", str, ""),
        score=table.number("score") if "score" in table else None,
        due=moment(table, "due") if "due" in table else None,
        days_late=table.get("days_late", int) if "days_late" in table else None,
    )
    if not override.reason:
        table.refuse("`reason` is empty")
    if sum(key in table for key in ("score", "due", "days_late")) != 1:
        table.refuse("give exactly one of `score`, `due` and `days_late`")
    if override.exercise and override.score is None:
        table.refuse("lateness holds for the whole assignment, so it takes no `exercise`")
    if (override.days_late or 0) < 0:
        table.refuse("`days_late` must be 0 or more")
    return override


def read_overrides(path: Path, exercise_ids: Collection[str]) -> list[Override]:
    """Creates the file, with examples, if there is none."""
    if not path.exists():
        write_atomically(path, _BLANK)
    table = Table.read(path)
    table.allow_only(("format", "override"))
    overrides: dict[object, Override] = {}
    for entry in table.tables("override"):
        each = _override(entry)
        if each.exercise and each.exercise not in exercise_ids:
            entry.refuse(f"there is no exercise called `{each.exercise}`")
        subject = (each.student, each.exercise, each.score is None)
        if overrides.setdefault(subject, each) is not each:
            entry.refuse("an earlier override decides the same thing; keep one")
    return list(overrides.values())
