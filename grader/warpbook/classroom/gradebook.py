"""Fills in one column of a Canvas, Moodle or Blackboard gradebook."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.classroom.grades import Grade
from warpbook.classroom.sheet import Row, Sheet, plain
from warpbook.classroom.sheet import cell as _cell

_CANVAS_COLUMN = re.compile(r"(?P<title>.*?) *\((?P<id>\d+)\)")
_BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?) *\[[^\]\d]*(?P<most>[\d.,]+)[^\]]*\] *\|(?P<id>\d+)"
)
_PARTICIPANT = re.compile(r"[^\d\s][^\d]*?(\d+)")
_OTHER_KEYS = ("sis user id", "sis login id", "student id", "id number", "email address")
_NAMES = ("student", "full name")


def _number(cell: str) -> float | None:
    """The last point or comma is the decimal mark, as it is for Canvas."""
    match = re.fullmatch(r"(?=[.,]*\d)([\d.,]*?)(?:[.,](\d*))?([eE][+-]?\d\d?)?", cell)
    if not match:
        return None
    return float(f"0{re.sub(r'[.,]', '', match[1])}.{match[2] or 0}{match[3] or ''}")


def _system_of(header: Row, below: Iterable[Row]) -> str:
    names = [plain(cell) for cell in header]
    if "id" in names and {"student", "lastname"} & set(names):
        return "canvas"
    if "username" in names or any(_BLACKBOARD_COLUMN.fullmatch(cell.strip()) for cell in header):
        return "blackboard"
    # Moodle translates its headers, so its worksheet is also known by its first column.
    fits = (bool(_PARTICIPANT.fullmatch(_cell(row, 0))) for row in below)
    translated = sum(map(bool, names)) > 5 and next(fits, False) and all(fits)
    return "moodle" if "identifier" in names or translated else ""


class Gradebook:
    def __init__(self, path: Path, column: str | None, title: str = "") -> None:
        """`title` is the assignment's, which finds the column if none is named."""
        self.path = path
        if (sheet := Sheet.read(path, _system_of)) is None:
            raise WarpbookError(
                f"{path} is not a Canvas or Blackboard gradebook, or a Moodle grading worksheet.",
                "Download it again as CSV, and keep its header row.",
            )
        self._sheet, self._header = sheet, sheet.header
        self._system = _system_of(sheet.header, sheet.rows)
        self._column = self._choose_column(column, title)
        self._maximum = self._find_maximum()

    def _choose_column(self, named: str | None, title: str) -> int:
        titles: dict[int, set[str]] = {}  # The names by which each assignment's column goes.
        pattern = _CANVAS_COLUMN if self._system == "canvas" else _BLACKBOARD_COLUMN
        for index, cell in enumerate(map(plain, self._header)):
            if match := pattern.fullmatch(cell):
                titles[index] = {cell, match["title"], match["id"]}
            elif self._system == "moodle" and index and (named or cell == "grade"):
                titles[index] = {cell}
        found = [index for index, names in titles.items() if plain(named or title) in names]
        found = found if found or named else list(titles)
        if len(found) != 1:
            choices = ", ".join(repr(self._header[index]) for index in titles)
            raise WarpbookError(
                f"cannot tell which column of {self.path} is for these grades.",
                f"Name it with --column. It has {choices or 'none that is recognised'}.",
            )
        return found[0]

    def _find(self, *names: str) -> list[int]:
        return [index for index, cell in enumerate(self._header) if plain(cell) in names]

    def _find_maximum(self) -> str:
        """The column's maximum as it is written; empty if the file gives none."""
        if self._system == "moodle":
            column = next(iter(self._find("maximum grade")), self._column + 1)
            cells: Iterable[str] = (_cell(row, column) for row in self._sheet.rows)
        elif match := _BLACKBOARD_COLUMN.fullmatch(plain(self._header[self._column])):
            cells = [match["most"]]
        else:  # Canvas's "Points Possible" row, in whatever language.
            cells = (_cell(row, self._column) for row in self._sheet.rows if not self._own_id(row))
        return next((cell for cell in cells if _number(cell) is not None), "")

    def _own_id(self, row: Row) -> str:
        if self._system == "moodle":
            match = _PARTICIPANT.fullmatch(_cell(row, next(iter(self._find("identifier")), 0)))
            return match[1] if match else ""
        # Blackboard puts the user name third, in whatever language.
        columns = self._find("id") if self._system == "canvas" else [*self._find("username"), 2]
        return plain(_cell(row, columns[0])).removesuffix(".0")  # As some programs save 101.

    def _rows_of(self, grades: Iterable[Grade]) -> list[list[int]]:
        """For each grade, the numbers of the rows that could be that student's."""
        by_id: dict[str, list[int]] = {}  # Each leads to places in `grades`.
        by_other: dict[str, list[int]] = {}
        moodle_names: dict[int, str] = {}
        found: list[list[int]] = []
        for place, grade in enumerate(grades):
            found.append([])
            if grade.system in (self._system, "folder"):  # One's numbers mean nothing in another.
                by_id.setdefault(plain(grade.id), []).append(place)
            if grade.system == "folder":
                by_other.setdefault(plain(grade.id), []).append(place)
            if grade.system == "moodle":
                moodle_names[place] = grade.name
        for number, row in enumerate(self._sheet.rows):
            for place in by_id.get(key := self._own_id(row), []):
                by_other.pop(key, None)
                if not self._is_named_otherwise(moodle_names.get(place), row):
                    found[place].append(number)
        others = self._find(*_OTHER_KEYS, *_NAMES)
        for number, row in enumerate(self._sheet.rows):
            for key in {plain(_cell(row, column)) for column in others}:
                for place in by_other.get(key, []):
                    found[place].append(number)
        return found

    def _is_named_otherwise(self, moodle_name: str | None, row: Row) -> bool:
        """Moodle numbers groups, and each assignment's participants, in the same way."""
        if moodle_name is None:
            return False
        names = [_cell(row, column) for column in self._find("full name")]
        own = set(re.findall(r"\w+", plain(moodle_name)))
        return any(name and own.isdisjoint(re.findall(r"\w+", plain(name))) for name in names)

    def _text(self, total: float, out_of: float) -> str:
        maximum = self._maximum
        if (most := _number(maximum)) and out_of:
            total *= most / out_of
        comma = re.search(r",[^.]*$", maximum) or (
            self._sheet.delimiter == ";" and "." not in maximum
        )
        text = f"{total:.2f}".rstrip("0").rstrip(".")
        return text.replace(".", ",") if comma else text

    def _with(self, entries: Mapping[int, str]) -> bytes:
        rows = [list(row) for row in self._sheet.rows]
        for number, entry in entries.items():
            rows[number] += [""] * (self._column + 1 - len(rows[number]))
            rows[number][self._column] = entry
        return self._sheet.saved_with(rows)

    def filled(self, grades: Sequence[Grade]) -> tuple[bytes, list[str]]:
        """The file to upload, and what the instructor should know about it."""
        found = self._rows_of(grades)
        claims = Counter(number for rows in found for number in rows)
        excused = {
            n for n, row in enumerate(self._sheet.rows) if plain(_cell(row, self._column)) == "ex"
        }
        remarks, entries = [], {}
        for grade, rows in zip(grades, found, strict=True):
            who = f"{grade.name} ({grade.id})"
            if len(rows) != 1 or claims[rows[0]] > 1:
                problem = "matches no row" if not rows else "has no row that is theirs alone"
                remarks.append(f"{who} {problem}; enter that grade by hand.")
            elif rows[0] in excused:
                remarks.append(f"{who} is excused, and stays so.")
            elif grade.total is None:
                remarks.append(f"{who} has no total yet; the row is unchanged.")
            else:
                entries[rows[0]] = self._text(grade.total, grade.max_score)
        out_of = next(iter(grades)).max_score
        if most := _number(self._maximum):
            scaled = f", scaled to {most:g} points" if most != out_of else ""
        else:
            scaled = f", out of {out_of:g}: the file gives no maximum to scale to"
        remarks.append(f"Entered {len(entries)} under {self._header[self._column]!r}{scaled}.")
        return self._with(entries), remarks
