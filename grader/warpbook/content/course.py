"""A course file: which exercises make up each assignment, and how they are graded."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from warpbook import __version__
from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import LEAST_THRESHOLD, SCORED_STAGES, Exercise, ManifestError, Table
from warpbook.content.overlay import BOOK_FOLDERS, overlaid


@dataclass(frozen=True)
class LatePolicy:
    percent_per_day: float = 0
    grace_minutes: float = 0
    most_percent: float = 100

    def days_late(self, due: datetime, submitted: datetime) -> int:
        """A day that has begun counts in full."""
        overdue = submitted - due - timedelta(minutes=self.grace_minutes)
        return max(0, math.ceil(overdue / timedelta(days=1)))

    def percent_off(self, days_late: int) -> float:
        return min(self.most_percent, 100, days_late * self.percent_per_day)


@dataclass(frozen=True)
class Assignment:
    id: str
    title: str
    exercises: tuple[str, ...]  # Ids and chapters.
    due: datetime | None = None  # With its offset from UTC.
    late: LatePolicy = LatePolicy()


@dataclass(frozen=True)
class Adjustment:
    """What a course changes about one exercise."""

    weights: Mapping[str, float] = field(default_factory=dict)
    points: float | None = None  # The weights are scaled to this sum.
    threshold: float | None = None


@dataclass(frozen=True)
class Course:
    path: Path
    title: str
    version: str  # Of warpbook; empty if any will do.
    backend: str  # "sim" or "gpu".
    books: tuple[Path, ...]  # The instructor's own files, laid over the stock book in this order.
    assignments: tuple[Assignment, ...]
    adjustments: Mapping[str, Adjustment]

    @classmethod
    def read(cls, path: Path) -> Course:
        """Raises unless the file is sound and pins no later warpbook than this one."""
        table = Table.read(path)
        table.allow_only(
            ("format", "title", "version", "backend", "books", "late", "assignment", "exercise")
        )
        late = _late_policy(table.table("late"), LatePolicy())
        adjusted = table.table("exercise")
        course = cls(
            path=path.absolute(),
            title=table.get("title", str, path.stem),
            version=table.get("version", str, ""),
            backend=table.get("backend", str, "sim"),
            books=tuple(_book(table, path.parent / name) for name in table.texts("books")),
            assignments=tuple(_assignment(each, late) for each in table.tables("assignment")),
            adjustments={name: _adjustment(adjusted.table(name)) for name in adjusted.values},
        )
        if course.backend not in ("sim", "gpu"):
            table.refuse('`backend` must be "sim" or "gpu", so that all are graded alike')
        ids = [assignment.id for assignment in course.assignments]
        if not ids:
            table.refuse("it has no [[assignment]]")
        if twice := [each for each in ids if ids.count(each) > 1]:
            table.refuse(f"two assignments have the id `{twice[0]}`")
        _check_pin(path, course.version or __version__)
        return course

    def assignment(self, name: str | None) -> Assignment:
        """A course's only assignment need not be named."""
        if name is None and len(self.assignments) == 1:
            return self.assignments[0]
        for assignment in self.assignments:
            if assignment.id == name:
                return assignment
        problem = f"has no assignment `{name}`" if name else "has several assignments; name one"
        ids = ", ".join(assignment.id for assignment in self.assignments)
        raise WarpbookError(f"{self.path} {problem}.", f"It has {ids}.")

    def workspace(self, stock: Workspace) -> Workspace:
        """`stock`, or a copy of its book with the instructor's files and a build of its own."""
        return overlaid(stock, self.books) if self.books else stock

    def exercises(self, assignment: Assignment, catalogue: Catalogue) -> list[Exercise]:
        """An assignment's exercises, with the course's weights and thresholds."""
        try:
            adjusted = {
                name: _adjusted(catalogue.get(name), adjustment)
                for name, adjustment in self.adjustments.items()
            }
            _refuse_broken_chapters(assignment, catalogue)
            chosen = catalogue.select(assignment.exercises)
        except WarpbookError as error:
            raise ManifestError(f"{self.path}: {error.message}", error.remedy) from None
        return [adjusted.get(exercise.id, exercise) for exercise in chosen]


def _check_pin(path: Path, pinned: str) -> None:
    def numbers(version: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", version)]

    difference = f"{path} pins warpbook {pinned}, and this is {__version__}."
    if not numbers(pinned) or numbers(pinned) > numbers(__version__):
        raise WarpbookError(difference, "Install that version, or change `version`.")
    if pinned != __version__:
        announce(f"{difference} Its checks may differ from those that you handed out.")


def _refuse_broken_chapters(assignment: Assignment, catalogue: Catalogue) -> None:
    """A slip in a manifest must not take its exercise out of the assignment unnoticed."""
    for name, problem in catalogue.broken.items():
        if any(f"/exercises/{Path(each).name}/{name}/" in problem for each in assignment.exercises):
            raise WarpbookError(problem)


def moment(table: Table, key: str) -> datetime:
    value = table.raw(key)
    if not isinstance(value, datetime) or value.tzinfo is None:
        table.refuse(
            f"`{key}` needs a date, a time and the offset from UTC, without quotes: "
            "2027-02-05T23:59:00-05:00"
        )
    return value


def _book(table: Table, folder: Path) -> Path:
    if not any((folder / name).is_dir() for name in BOOK_FOLDERS):
        table.refuse(f"the book {folder} holds none of the folders {', '.join(BOOK_FOLDERS)}")
    return folder.resolve()


def _late_policy(table: Table, inherited: LatePolicy) -> LatePolicy:
    table.allow_only(("percent_per_day", "grace_minutes", "most_percent"))
    return replace(inherited, **{key: table.number(key) for key in table.values})


def _assignment(table: Table, late: LatePolicy) -> Assignment:
    table.allow_only(("id", "title", "exercises", "due", "late"))
    name = table.get("id", str)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", name):
        table.refuse("`id` may hold only letters, digits, and _ . -")
    if not (exercises := table.texts("exercises")):
        table.refuse("`exercises` must name at least one exercise or chapter")
    due = moment(table, "due") if "due" in table else None
    title = table.get("title", str, name)
    return Assignment(name, title, exercises, due, _late_policy(table.table("late"), late))


def _adjustment(table: Table) -> Adjustment:
    table.allow_only(("weights", "points", "threshold"))
    weights = table.table("weights")
    weights.allow_only(SCORED_STAGES)
    return Adjustment(
        {stage: weights.number(stage) for stage in weights.values},
        table.number("points") if "points" in table else None,
        table.number("threshold", LEAST_THRESHOLD) if "threshold" in table else None,
    )


def _adjusted(exercise: Exercise, adjustment: Adjustment) -> Exercise:
    for stage in adjustment.weights.keys() - exercise.weights.keys():
        raise WarpbookError(f"{exercise.id} has no `{stage}` stage to weigh.")
    weights = {**exercise.weights, **adjustment.weights}
    if not (total := sum(weights.values())):
        raise WarpbookError(f"the weights of {exercise.id} are all 0; set `points = 0` instead.")
    if adjustment.points is not None:
        weights = {stage: weight * adjustment.points / total for stage, weight in weights.items()}
    speed = exercise.speed
    if adjustment.threshold is not None:
        if speed is None:
            raise WarpbookError(f"{exercise.id} has no speed stage, so it takes no `threshold`.")
        speed = replace(speed, threshold=adjustment.threshold)
    return replace(exercise, weights=weights, speed=speed)
