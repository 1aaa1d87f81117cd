"""The answers that an exercise is tried with, and what must become of each."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from warpbook.base.sources import read_text
from warpbook.content.manifest import SCORED_STAGES, Exercise, Table
from warpbook.toolchain.compiler import Source

Role = Literal["solution", "right", "stub", "baseline", "mistake"]


@dataclass(frozen=True)
class Variant:
    role: Role
    name: str
    source: Source
    stage: str = ""  # Where it must fail,
    kinds: tuple[str, ...] = ()  # with any one of these findings.

    @property
    def label(self) -> str:
        return self.role if self.name == self.role else f"{self.role} '{self.name}'"


def solution_of(exercise: Exercise) -> Variant:
    return Variant("solution", "solution", Source.read(exercise.solution))


def solutions_of(exercise: Exercise) -> list[Variant]:
    solutions = [solution_of(exercise)]
    if exercise.tuned_solution.is_file():
        solutions.append(Variant("solution", "tuned", Source.read(exercise.tuned_solution)))
    return solutions


def _edited(table: Table, text: str) -> str:
    for edit in table.tables("edits"):
        edit.allow_only(("old", "new"))
        old = edit.get("old", str)
        if (count := text.count(old)) != 1:
            edit.refuse(f"`old` must match exactly once, but matches {count} times: {old!r}")
        text = text.replace(old, edit.get("new", str))
    return text


def _source(table: Table, exercise: Exercise) -> Source:
    """The named file or else the solution, with any edits made."""
    path: Path = exercise.solution
    if "file" in table:
        path = exercise.checks_folder / table.get("file", str)
    text = _edited(table, read_text(path))
    if text == read_text(exercise.solution):
        table.refuse("it needs `edits` or a `file` that makes it differ from the solution")
    return Source(path, text)


def _mistake(table: Table, exercise: Exercise) -> Variant:
    table.allow_only(("name", "why", "stage", "kind", "edits", "file"))
    table.get("why", str)
    stage = table.get("stage", str)
    if stage not in exercise.weights:
        table.refuse(f"`stage` must be one of {', '.join(exercise.weights)}")
    kinds = (table.raw("kind"),) if isinstance(table.raw("kind"), str) else table.texts("kind")
    return Variant("mistake", table.get("name", str), _source(table, exercise), stage, kinds)


def _right(table: Table, exercise: Exercise) -> Variant:
    table.allow_only(("name", "why", "edits", "file"))
    return Variant("right", table.get("name", str), _source(table, exercise))


def variants_of(exercise: Exercise) -> list[Variant]:
    answers = Table.read(exercise.checks_folder / "answers.toml")
    answers.allow_only(("format", "mistake", "right"))
    mistakes = [_mistake(table, exercise) for table in answers.tables("mistake")]
    rights = [_right(table, exercise) for table in answers.tables("right")]
    if len(mistakes) < 2:
        answers.refuse("an exercise needs at least two known mistakes")
    if not rights and exercise.weights.keys() & set(SCORED_STAGES[2:]):
        answers.refuse("an exercise with a technique or speed stage needs another right answer")
    if len({variant.label for variant in mistakes + rights}) < len(mistakes + rights):
        answers.refuse("two answers have the same name")

    edited_stub = Source(exercise.stub, read_text(exercise.stub) + "// Only a comment is new.\n")
    variants = [*solutions_of(exercise), *rights, Variant("stub", "stub", edited_stub)]
    if exercise.speed:
        baseline = Source.read(exercise.checks_folder / "baseline.cu")
        variants.append(Variant("baseline", "baseline", baseline, "fast", ("too-slow",)))
    return variants + mistakes
