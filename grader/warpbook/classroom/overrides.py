"""The instructor's decisions, in a file that warpbook reads and never rewrites."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

import msgspec

from warpbook.base.files import write_atomically
from warpbook.base.toml import Number, Table, Text, TomlError, read_toml
from warpbook.classroom.roster import Person, Roster
from warpbook.content.course import check_due
from warpbook.grading.submission import letters_of

_BLANK = """\
# Your decisions. They outlast every regrade, and the student sees each reason.
# Run grade-class again after a change; it regrades nothing for that.
format = 1

# [[override]]
# student = "1234"            # the id in grades.csv
# exercise = "vector_add"     # or a written answer; without this, `score` is the final total
# score = 80
# reason = "Right apart from the function's name."

# [[override]]
# student = "1234"
# days_late = 0               # or a due date of their own: due = 2027-02-08T23:59:00-05:00
# reason = "Extension granted."

# [[override]]
# student = "1234"
# exercise = "vector_add"
# file = "final/vector_add.cu"  # grade this one of their files
# reason = "The later upload was a mistake."
"""


class Override(Table, frozen=True):
    student: str | int
    reason: Text
    exercise: str = ""
    score: Number | None = None
    due: Any = None
    days_late: Annotated[int, msgspec.Meta(ge=0)] | None = None
    file: str = ""

    def __post_init__(self) -> None:
        check_due(self.due)
        decisions = (self.score, self.due, self.days_late, self.file or None)
        if sum(each is not None for each in decisions) != 1:
            raise ValueError("give exactly one of `score`, `due`, `days_late` and `file`")
        if self.exercise and self.subject == "lateness":
            raise ValueError("lateness holds for the whole assignment, so it takes no `exercise`")
        if self.file and not self.exercise:
            raise ValueError("`file` needs the `exercise` that it answers")

    @property
    def subject(self) -> str:
        return "file" if self.file else "lateness" if self.score is None else "score"


class _OverridesFile(Table, frozen=True):
    override: tuple[Override, ...] = ()


def read_overrides(path: Path, names: Collection[str]) -> list[Override]:
    """`names` are those of exercises and written answers. Creates the file if there is none."""
    if not path.exists():
        write_atomically(path, _BLANK)
    overrides = read_toml(path, _OverridesFile, may_be_empty=True).override
    for number, each in enumerate(overrides, 1):
        if each.exercise and each.exercise not in names:
            raise TomlError(f"{path}, override {number}: no exercise called `{each.exercise}`")
    return [
        msgspec.structs.replace(each, student=str(each.student).strip(), reason=each.reason.strip())
        for each in overrides
    ]


def overrides_by_person(
    overrides: Sequence[Override], roster: Roster
) -> tuple[dict[Person, list[Override]], list[str]]:
    """Also returns the names that are nobody's. A member's own override beats the group's."""
    decided: dict[Person, dict[tuple[str, str, str], Override]] = {
        each: {} for each in roster.people
    }
    seen, unknown = set(), []
    for each in sorted(overrides, key=lambda each: bool(roster.find(str(each.student)))):
        # An answer may span several files, and each of them may be chosen.
        name = str(each.student)
        what = (each.exercise, each.subject, letters_of(PurePosixPath(each.file).name))
        if not (people := roster.named(name)):
            unknown.append(name)
            continue
        if (who_and_what := (*people, bool(roster.find(name)), what)) in seen:
            raise TomlError(f"two overrides decide the same thing for {name}; keep one.")
        seen.add(who_and_what)
        for person in people:
            decided[person][what] = each
    return {person: list(own.values()) for person, own in decided.items()}, unknown
