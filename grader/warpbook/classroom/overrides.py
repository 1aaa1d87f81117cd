"""The instructor's decisions, in a file that warpbook reads and never rewrites."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import msgspec

from warpbook.base.files import write_atomically
from warpbook.base.toml import Number, Table, Text, TomlError, read_toml
from warpbook.content.course import check_due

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


class Override(Table, frozen=True):
    student: str | int
    reason: Text
    exercise: str = ""
    score: Number | None = None
    due: Any = None
    days_late: Annotated[int, msgspec.Meta(ge=0)] | None = None

    def __post_init__(self) -> None:
        check_due(self.due)
        if sum(each is not None for each in (self.score, self.due, self.days_late)) != 1:
            raise ValueError("give exactly one of `score`, `due` and `days_late`")
        if self.exercise and self.score is None:
            raise ValueError("lateness holds for the whole assignment, so it takes no `exercise`")


class _OverridesFile(Table, frozen=True):
    override: tuple[Override, ...] = ()


def read_overrides(path: Path, exercise_ids: Collection[str]) -> list[Override]:
    """Creates the file, with examples, if there is none."""
    if not path.exists():
        write_atomically(path, _BLANK)
    overrides: dict[object, Override] = {}
    for number, each in enumerate(read_toml(path, _OverridesFile, may_be_empty=True).override, 1):
        each = msgspec.structs.replace(each, student=str(each.student), reason=each.reason.strip())
        where = f"{path}, override {number}"
        if each.exercise and each.exercise not in exercise_ids:
            raise TomlError(f"{where}: there is no exercise called `{each.exercise}`")
        subject = (each.student, each.exercise, each.score is None)
        if overrides.setdefault(subject, each) is not each:
            raise TomlError(f"{where}: an earlier override decides the same thing; keep one")
    return list(overrides.values())
