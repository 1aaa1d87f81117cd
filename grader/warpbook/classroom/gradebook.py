"""A Canvas, Moodle or Blackboard gradebook: its students, and the column of one assignment."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.classroom.sheet import Row, Sheet, cell, plain
from warpbook.content.course import Assignment

_CANVAS_COLUMN = re.compile(r"(?P<title>.*?) *\((?P<id>\d+)\)")
_BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?) *\[[^\]\d]*(?P<most>[\d.,]+)[^\]]*\] *\|(?P<id>\d+)"
)
_PARTICIPANT = re.compile(r"[^\d\s][^\d]*?(\d+)")
_LOGINS = ("sis login id", "username", "email address")
_REGISTRY_IDS = ("sis user id", "student id", "id number")
_NAMES = ("student", "full name", "lastname", "firstname", "last name", "first name")
_CANVAS_TEST_STUDENT = "student, test"


@dataclass(frozen=True)
class Entry:
    """A student's row."""

    number: int  # Its place in the sheet's rows.
    id: str
    name: str
    logins: tuple[str, ...]  # These stay the same from one assignment to the next.
    registry_ids: tuple[str, ...]
    mark: str
    id_lasts: bool = True  # Moodle gives a student another id in each assignment.
    status: str = ""  # From Moodle, like the next two.
    submitted: str = ""
    is_locked: bool = False

    @property
    def is_excused(self) -> bool:
        return plain(self.mark) == "ex"


def number_in(text: str) -> float | None:
    """The last point or comma is the decimal mark, as it is for Canvas."""
    match = re.fullmatch(r"(?=[.,]*\d)([\d.,]*?)(?:[.,](\d*))?(e[+-]?\d\d?)?", plain(text))
    if not match:
        return None
    return float(f"0{re.sub(r'[.,]', '', match[1])}.{match[2] or 0}{match[3] or ''}")


def _system_of(header: Row, rows: Sequence[Row]) -> str:
    names = [plain(each) for each in header]
    if "id" in names and {"student", "lastname"} & set(names):
        return "canvas"
    if "identifier" in names:
        return "moodle"
    if "username" in names or any(_BLACKBOARD_COLUMN.fullmatch(each.strip()) for each in header):
        return "blackboard"
    # Moodle translates its headers, so its worksheet is also known by its first column.
    fits = rows and all(_PARTICIPANT.fullmatch(cell(row, 0)) for row in rows)
    return "moodle" if sum(map(bool, names)) > 5 and fits else ""


def _letters(title: str) -> str:
    """So that "HW 1" finds "hw-1", and "Lab 1.1" does not find "Lab 11"."""
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", plain(title))


class Gradebook:
    def __init__(
        self, path: Path, column: str | None, assignment: Assignment, others: Sequence[Assignment]
    ) -> None:
        """`others` are the rest of the course's assignments, whose columns are never taken."""
        if (sheet := Sheet.read(path, _system_of)) is None:
            raise WarpbookError(
                f"{path} is not a Canvas or Blackboard gradebook, or a Moodle grading worksheet.",
                "Download it again as CSV, and keep its header row.",
            )
        self.path, self.sheet = path, sheet
        self.system = _system_of(sheet.header, sheet.rows)
        if self.system == "moodle":
            self._id_column = sheet.column("identifier") or 0
        else:  # Blackboard puts the user name third, in whatever language.
            found = sheet.column("id" if self.system == "canvas" else "username")
            self._id_column = 2 if found is None else found
        self.column = self._choose_column(column, assignment, others)
        self.maximum = self._find_maximum()
        self.entries = self._read_entries()

    @property
    def heading(self) -> str:
        return self.sheet.header[self.column]

    def _titles(self, any_heading: bool) -> dict[int, set[str]]:
        """The names by which each assignment's column goes."""
        titles = {}
        pattern = _CANVAS_COLUMN if self.system == "canvas" else _BLACKBOARD_COLUMN
        for index, heading in enumerate(map(plain, self.sheet.header)):
            if match := pattern.fullmatch(heading):
                titles[index] = {_letters(heading), _letters(match["title"]), match["id"]}
            elif self.system == "moodle" and index and (any_heading or heading == "grade"):
                titles[index] = {_letters(heading)}
        return titles

    def _choose_column(
        self, named: str | None, assignment: Assignment, others: Sequence[Assignment]
    ) -> int:
        titles = self._titles(any_heading=bool(named))

        def columns_of(*names: str) -> list[int]:
            found = ([i for i in titles if _letters(name) in titles[i]] for name in names if name)
            return next(filter(None, found), [])

        own = columns_of(assignment.title, assignment.id)
        found = columns_of(named) if named else own or list(titles)
        if len(found) == 1 and found[0] not in own and self.system != "moodle":
            for other in others:
                if found == columns_of(other.title, other.id):
                    raise WarpbookError(
                        f"the column {self.sheet.header[found[0]]!r} of {self.path} is another "
                        f"assignment's: it belongs to {other.id}.",
                        f"Make a column called {assignment.title!r}, and download the file again.",
                    )
            rows = (row for row in self.sheet.rows if self._id(row))
            if assignment.id and not named and (others or any(cell(r, found[0]) for r in rows)):
                found = []  # It is the only column, but nothing says that it is this one's.
        if len(found) != 1:
            choices = ", ".join(repr(self.sheet.header[index]) for index in titles)
            raise WarpbookError(
                f"cannot tell which column of {self.path} is for these grades.",
                f"Name it with --column. It has {choices or 'none that is recognised'}.",
            )
        return found[0]

    def _find_maximum(self) -> str:
        """The column's maximum as it is written; empty if the file gives none."""
        if self.system == "moodle":
            column = self.sheet.column("maximum grade") or self.column + 1
            cells = [cell(row, column) for row in self.sheet.rows]
        elif match := _BLACKBOARD_COLUMN.fullmatch(plain(self.heading)):
            cells = [match["most"]]
        else:  # Canvas's "Points Possible" row, in whatever language.
            cells = [cell(row, self.column) for row in self.sheet.rows if not self._id(row)]
        return next((each for each in cells if number_in(each) is not None), "")

    def _id(self, row: Row) -> str:
        text = cell(row, self._id_column)
        if self.system == "moodle":
            match = _PARTICIPANT.fullmatch(text)
            return match[1] if match else ""
        return text.removesuffix(".0")  # As some programs save 101.

    def _read_entries(self) -> list[Entry]:
        sheet = self.sheet
        names, logins, ids = (sheet.columns(*each) for each in (_NAMES, _LOGINS, _REGISTRY_IDS))
        status, submitted, changeable = (
            sheet.column(heading) if self.system == "moodle" else None
            for heading in ("status", "last modified (submission)", "grade can be changed")
        )

        def filled(row: Row, columns: list[int]) -> tuple[str, ...]:
            return tuple(text for column in columns if (text := cell(row, column)))

        entries = (
            Entry(
                number=number,
                id=self._id(row),
                name=", ".join(filled(row, names)),
                logins=filled(row, logins),
                registry_ids=filled(row, ids),
                mark=cell(row, self.column),
                id_lasts=self.system != "moodle",
                status=cell(row, status),
                submitted=cell(row, submitted),
                is_locked=plain(cell(row, changeable)) == "no",
            )
            for number, row in enumerate(sheet.rows)
            if self._id(row) and row != sheet.header
        )
        return [entry for entry in entries if plain(entry.name) != _CANVAS_TEST_STUDENT]
