"""The class page: one HTML file that needs no script and no network."""

from __future__ import annotations

import statistics
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence

import jinja2

from warpbook.base.console import printable
from warpbook.classroom.grades import Grade
from warpbook.classroom.record import Json
from warpbook.classroom.store import file_name_for
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import KINDS
from warpbook.reports.text import backend_name, times

_MOST_KINDS = 5
_STATUSES = ("passed", "failed", "not-started", "error", "skipped")


class Summary:
    """How the class did on one exercise."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.speedups = array("d")
        self.bases: set[str] = set()
        self._scores = array("d")
        self._statuses: Counter[str] = Counter()
        self._kinds: Counter[str] = Counter()

    def add(self, result: Json) -> None:
        self._statuses[result["status"]] += 1
        self._kinds.update(sorted({finding["kind"] for finding in result["findings"]}))
        if result["score"] is not None:
            self._scores.append(result["score"])
        if speed := result["speed"]:
            self.speedups.append(speed["speedup"])
            self.bases.add(speed["basis"])

    @property
    def statuses(self) -> list[tuple[str, int]]:
        return [(status, self._statuses[status]) for status in _STATUSES if self._statuses[status]]

    @property
    def mean(self) -> float | None:
        return statistics.fmean(self._scores) if self._scores else None

    @property
    def findings(self) -> list[tuple[str, str, int]]:
        """The commonest kinds, what each means, and how many students had it."""
        return [
            (kind, KINDS[kind].summary if kind in KINDS else "", count)
            for kind, count in self._kinds.most_common(_MOST_KINDS)
        ]


def class_page(
    title: str, backend: str, seed: int, exercises: Sequence[Exercise], grades: Sequence[Grade]
) -> Iterator[str]:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("warpbook", "classroom"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        points=lambda value: "–" if value is None else f"{round(value, 2):g}",
        times=times,
        median=statistics.median,
        file_name=file_name_for,
    )
    summaries = [Summary(exercise) for exercise in exercises]
    for grade in grades:
        for summary, result in zip(summaries, grade.exercises, strict=True):
            summary.add(result)
    pieces = environment.get_template("page.html").generate(
        title=title,
        backend=backend_name(backend),
        seed=seed,
        summaries=summaries,
        grades=grades,
        needs_attention=any(grade.attention for grade in grades),
    )
    return map(printable, pieces)
