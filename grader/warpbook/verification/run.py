"""Verifies exercises, with all their variants in one pool of jobs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from warpbook.base.errors import WarpbookError
from warpbook.content.manifest import Exercise
from warpbook.grading.batch import build_checks, in_order
from warpbook.grading.programs import missing_libraries, why_it_cannot_run
from warpbook.toolchain.session import Session
from warpbook.verification.cache import try_variant_cached
from warpbook.verification.static import static_problems
from warpbook.verification.trial import Outcome, try_variant
from warpbook.verification.variants import Variant, solutions_of, variants_of


@dataclass(frozen=True)
class Verification:
    id: str
    problems: Sequence[str]  # With the exercise's files.
    outcomes: Sequence[tuple[Variant, Outcome]] = ()
    skipped_because: str = ""

    @property
    def status(self) -> str:
        if any(outcome.result["status"] == "error" for _, outcome in self.outcomes):
            return "error"
        if self.problems or any(outcome.problem for _, outcome in self.outcomes):
            return "failed"
        return "skipped" if self.skipped_because else "passed"


def _plan(
    session: Session, exercise: Exercise, solutions_only: bool, only: str
) -> tuple[list[str], list[Variant]]:
    problems: list[str] = []
    try:
        problems += static_problems(exercise)
        # Checks that cannot run on this machine must still compile.
        if why_it_cannot_run(session, exercise) and not missing_libraries(session, exercise):
            session.build.ensure(f"checks_{exercise.id}")
        variants = solutions_of(exercise) if solutions_only else variants_of(exercise)
    except WarpbookError as error:
        return [*problems, str(error)], []
    chosen = [variant for variant in variants if only in variant.label]
    return problems + ([] if chosen else [f"no variant's name holds '{only}'"]), chosen


def verify(
    session: Session,
    exercises: Sequence[Exercise],
    *,
    seed: int,
    solutions_only: bool = False,
    only: str = "",
    use_cache: bool = True,
) -> Iterator[Verification]:
    plans = [(exercise, *_plan(session, exercise, solutions_only, only)) for exercise in exercises]
    tasks = [(exercise, variant) for exercise, _, variants in plans for variant in variants]
    build_checks(session, [exercise for exercise, _, variants in plans if variants])

    def work(task: tuple[Exercise, Variant], jobs: int) -> Outcome:
        return (try_variant_cached if use_cache else try_variant)(session, *task, seed, jobs)

    outcomes = in_order("Verifying", work, tasks, session.jobs)
    for exercise, problems, variants in plans:
        own = list(zip(variants, itertools.islice(outcomes, len(variants)), strict=True))
        yield Verification(exercise.id, problems, own, why_it_cannot_run(session, exercise))
