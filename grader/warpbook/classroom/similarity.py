"""Shows answers that look alike, side by side. copydetect compares them; no mark depends on it."""

from __future__ import annotations

import functools
import importlib
import io
import itertools
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warpbook import environment
from warpbook.base.errors import WarpbookError
from warpbook.base.sources import decode, read_text
from warpbook.classroom.grades import Grade
from warpbook.classroom.pages import render
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import more_stubs, stub_of
from warpbook.grading.answer_files import other_files

_SHORTEST_MATCH = 25  # In characters, once each name is one letter; copydetect's own default.
_LEAST_PERCENT = 60
_MOST_PAIRS = 30
_MOST_CHARACTERS = 200_000


@dataclass(frozen=True)
class Side:
    owner: str
    percent: int
    pieces: Sequence[str]  # The whole text; every second piece is also in the other side.


@functools.cache
def load_copydetect() -> Any:
    if environment.is_entered():
        environment.provide(Path(sys.prefix).parent, "similarity")
        importlib.invalidate_caches()
    try:
        return importlib.import_module("copydetect")
    except ImportError:
        remedy = "pip install 'warpbook[similarity]'"
        raise WarpbookError("--similarity needs copydetect.", remedy) from None


def _whole_answer(exercise: Exercise, path: Path) -> str:
    text = read_text(path)
    headers = other_files(exercise, text, path).files
    own = (decode(content) for at, content in headers.items() if at.is_relative_to(path.parent))
    return "\n".join([text, *own])[:_MOST_CHARACTERS]


def _answers(place: int, grades: Sequence[Grade], out: Path) -> Iterator[tuple[str, str]]:
    """A group's answer comes once."""
    owners = {}
    for grade in grades:
        verdict = grade.marks[place].record.verdict
        if verdict.status != "not-started" and verdict.evidence and verdict.evidence.kept_file:
            named = grade.name if grade.name == grade.id else f"{grade.name}, {grade.id}"
            owners[out / verdict.evidence.kept_file] = grade.person.group or named
    for path, owner in owners.items():
        with suppress(WarpbookError):  # It is no text, so it is like nothing.
            yield owner, _whole_answer(grades[0].marks[place].exercise, path)


def _side(owner: str, text: str, share: float, slices: Any) -> Side:
    cuts = [0, *(int(cut) for pair in zip(*slices, strict=True) for cut in pair), len(text)]
    pieces = [text[start:end] for start, end in itertools.pairwise(itertools.accumulate(cuts, max))]
    return Side(owner, min(100, round(100 * share)), pieces)


def _pairs(
    exercise: Exercise, answers: Sequence[tuple[str, str]], solutions: Sequence[tuple[str, str]]
) -> tuple[list[list[Side]], int]:
    """The pairs with the most in common, and how many are alike in all."""
    copydetect = load_copydetect()

    def fingerprint(text: str, given: Any = None) -> Any:
        return copydetect.CodeFingerprint(
            exercise.file_name, _SHORTEST_MATCH, 1, given, language="cuda", fp=io.StringIO(text)
        )

    stubs = [stub_of(exercise), *more_stubs(exercise).values()]
    stubs += other_files(exercise, decode(stubs[0]), exercise.shipped_file).contents
    stub = [each for text in stubs for each in fingerprint(decode(text)).hashes]
    students, sources = (
        [(owner, fingerprint(text, stub)) for owner, text in each] for each in (answers, solutions)
    )

    def compared(one: Any, other: Any) -> Any:
        return (*copydetect.compare_files(one[1], other[1]), (one, other))

    def overlap(comparison: Any) -> int:
        return int(comparison[0])

    nearest = (
        max((compared(s, each) for each in sources), key=overlap) for s in students if sources
    )
    among = (compared(*pair) for pair in itertools.combinations(students, 2))
    alike = [
        each for each in itertools.chain(among, nearest) if 100 * max(each[1]) >= _LEAST_PERCENT
    ]
    alike.sort(key=overlap, reverse=True)
    shown = [
        [_side(pair[n][0], pair[n][1].raw_code, shares[n], slices[n]) for n in (0, 1)]
        for _, shares, slices, pair in alike[:_MOST_PAIRS]
    ]
    return shown, len(alike)


def _solutions(exercise: Exercise, stock_book: Path) -> list[tuple[str, str]]:
    public = stock_book / "solutions" / exercise.chapter / exercise.id
    owners = {
        read_text(path): f"{whose} {path.name}"
        for whose, folder in (("your", exercise.solution.parent), ("the public solution", public))
        for path in sorted(folder.glob("*.cu"))
    }
    return [(owner, text) for text, owner in owners.items()]


def similarity_page(assignment: str, grades: Sequence[Grade], out: Path, stock_book: Path) -> str:
    exercises = []
    for place, exercise in enumerate(mark.exercise for mark in grades[0].marks):
        answers = list(_answers(place, grades, out))
        exercises.append((exercise, *_pairs(exercise, answers, _solutions(exercise, stock_book))))
    return render(
        "similarity.html",
        title=f"{assignment}: answers that look alike",
        assignment=assignment,
        exercises=exercises,
        least_percent=_LEAST_PERCENT,
    )
