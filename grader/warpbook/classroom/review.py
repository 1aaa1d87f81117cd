"""A student's page for the instructor: the feedback, and the code with findings on their lines."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import read_text
from warpbook.classroom.grades import Grade, Mark
from warpbook.classroom.letter import mark_feedback
from warpbook.classroom.pages import render
from warpbook.classroom.record import Verdict
from warpbook.classroom.staging import HandedIn, Receipt
from warpbook.grading.answer_files import other_files

_MOST_LINES = 3000
_MOST_FILES = 20


@dataclass(frozen=True)
class Listing:
    name: str
    kept_file: str  # Below the output folder.
    lines: Sequence[str]
    is_cut: bool
    remarks: Mapping[int, Sequence[str]]  # By line number.


def _remarks(verdict: Verdict, folder: Path) -> dict[Path, dict[int, list[str]]]:
    remarks: dict[Path, dict[int, list[str]]] = {}
    for finding in (*verdict.findings, *verdict.notes):
        said = [(finding.file, finding.line, f"{finding.kind}: {finding.message}")]
        said += [(each.file, each.line, each.text) for each in finding.labels]
        for file, line, text in said:
            if file and line and text:
                remarks.setdefault((folder / file).resolve(), {}).setdefault(line, []).append(text)
    return remarks


def _listings(mark: Mark, out: Path) -> Iterator[Listing]:
    """The answer, what it includes, and any other file of the student's that has a finding."""
    verdict = mark.record.verdict
    if not (verdict.file and verdict.evidence and verdict.evidence.kept_file):
        return
    answer = out / verdict.evidence.kept_file
    folder = answer.parents[len(Path(verdict.file).parts) - 1]
    remarks = _remarks(verdict, folder)
    with suppress(WarpbookError, OSError):  # The feedback says why a file cannot be read.
        more_files = HandedIn.at(folder, Receipt()).more_files(mark.exercise, answer)
        headers = other_files(mark.exercise, read_text(answer), answer, more_files).files
        own = [p for p in dict.fromkeys([answer, *remarks, *headers]) if p.is_relative_to(folder)]
        for path in own[:_MOST_FILES]:
            lines = read_text(path).split("\n")[:-1]
            names = (str(path.relative_to(each)) for each in (folder, out))
            is_cut = len(lines) > _MOST_LINES
            yield Listing(
                next(names), next(names), lines[:_MOST_LINES], is_cut, remarks.get(path, {})
            )


def review_page(assignment: str, grade: Grade, out: Path) -> str:
    sections = [
        (mark, mark_feedback(grade, mark), list(_listings(mark, out))) for mark in grade.marks
    ]
    title = f"{grade.name}: {assignment}"
    return render("review.html", title=title, assignment=assignment, grade=grade, sections=sections)
