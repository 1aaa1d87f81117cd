"""The file to upload: the instructor's gradebook with this assignment's marks filled in."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from pathlib import Path

from warpbook.classroom.gradebook import Gradebook, number_in
from warpbook.classroom.grades import Grade
from warpbook.classroom.letter import student_feedback
from warpbook.classroom.sheet import Row, cell
from warpbook.classroom.wording import counted, listed

_SUFFIXES = ("", ".csv", ".tsv", ".txt", ".xls")
_OUR_COMMENT = "Feedback from warpbook"
# Moodle may hand a comment back without its tags.
_FROM_OUR_COMMENT = re.compile(rf"(?:<pre>)?{_OUR_COMMENT}.*", re.DOTALL)


def upload_path(out: Path, gradebook: Path) -> Path:
    suffix = gradebook.suffix
    return out / f"upload{suffix if suffix.lower() in _SUFFIXES else '.csv'}"


def earlier_uploads(out: Path) -> list[Path]:
    found = (path for path in out.glob("upload*") if path.stem == "upload" and path.is_file())
    return [path for path in found if path.suffix.lower() in _SUFFIXES]


def _mark(gradebook: Gradebook, total: float, out_of: float) -> str:
    maximum = gradebook.maximum
    if (most := number_in(maximum)) and out_of:
        total *= most / out_of
    semicolons = gradebook.sheet.delimiter == ";"
    has_comma = re.search(r",[^.]*$", maximum) or (semicolons and "." not in maximum)
    text = f"{total:.2f}".rstrip("0").rstrip(".")
    return text.replace(".", ",") if has_comma else text


def _comment(earlier: str, feedback: str) -> str:
    """Moodle shows a comment as HTML. What the instructor wrote above ours is kept."""
    escaped = html.escape(feedback.strip()).encode("ascii", "xmlcharrefreplace").decode()
    body = escaped.replace("\n", "<br>")
    return f"{_FROM_OUR_COMMENT.sub('', earlier)}<pre>{_OUR_COMMENT}<br>{body}</pre>"


def _put(row: Row, column: int, text: str) -> None:
    row += [""] * (column + 1 - len(row))
    row[column] = text


def _why_unchanged(grade: Grade) -> str:
    entry = grade.person.entry
    if entry is None:
        return f"{grade.person.why_no_entry}; enter that grade by hand"
    if entry.is_excused:
        return "is excused, and stays so"
    if entry.is_locked:
        return "has a grade that is locked in Moodle; the row is unchanged"
    return "has no total yet; the row is unchanged" if grade.total is None else ""


def filled(gradebook: Gradebook, title: str, grades: Sequence[Grade]) -> tuple[bytes, list[str]]:
    """The file, and what the instructor should know about it."""
    rows = [list(row) for row in gradebook.sheet.rows]
    comments = gradebook.sheet.column("feedback comments")
    remarks, changes, entered = [], [], 0
    for grade in grades:
        if grade.total is None and not grade.person.submitter:
            continue
        if why := _why_unchanged(grade):
            remarks.append(f"{grade.name} ({grade.id}) {why}.")
        elif (entry := grade.person.entry) and grade.total is not None:
            row, mark = rows[entry.number], _mark(gradebook, grade.total, grade.max_score)
            _put(row, gradebook.column, mark)
            if comments is not None:
                _put(row, comments, _comment(cell(row, comments), student_feedback(title, grade)))
            if number_in(entry.mark) not in (None, number_in(mark)):
                changes.append(f"{grade.name} from {entry.mark} to {mark}")
            if gradebook.system == "moodle" and grade.total > grade.max_score:
                remarks.append(f"{grade.name} ({grade.id}) is over the maximum; Moodle skips that.")
            entered += 1
    out_of = grades[0].max_score
    if most := number_in(gradebook.maximum):
        scaled = f", scaled to {most:g} points" if most != out_of else ""
    else:
        scaled = f", out of {out_of:g}: the file gives no maximum to scale to"
    remarks.append(f"Entered {entered} under {gradebook.heading!r}{scaled}.")
    changed = f"It changes {counted(len(changes), 'existing mark')}"
    remarks.append(f"{changed}: {listed(changes, '; ')}." if changes else f"{changed}.")
    return gradebook.sheet.saved_with(rows), remarks
