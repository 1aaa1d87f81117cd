"""Checks of the student's own files, whose verdicts count as progress."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from warpbook.base import process
from warpbook.base.errors import WarpbookError
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import Exercise
from warpbook.grading.answer import grade_answer
from warpbook.grading.batch import build_checks, grade_all, in_order
from warpbook.grading.request import Request, Update, fresh_seed
from warpbook.grading.results import ExerciseResult
from warpbook.student import progress
from warpbook.toolchain.session import Session


def check(
    session: Session,
    exercise: Exercise,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    listener: Callable[[Update], None] | None = None,
) -> ExerciseResult:
    request = Request(
        seed=fresh_seed() if seed is None else seed,
        jobs=jobs,
        pictures=session.workspace.state / "pictures" / exercise.id,
        listener=listener,
        times_limit=True,
        consults_simulator=True,
    )
    result = grade_answer(session, exercise, exercise.answer, request)
    process.raise_if_cancelled(session.cancel)  # A later save has overtaken this verdict.
    progress.record(session.workspace, exercise, result)
    return result


def check_all(
    session: Session, exercises: Sequence[Exercise], seed: int
) -> Iterator[ExerciseResult]:
    def record(exercise: Exercise, result: ExerciseResult) -> None:
        if result.status != "not-started":
            with suppress(OSError, WarpbookError):  # A read-only checkout can still be graded.
                progress.record(session.workspace, exercise, result)

    return grade_all(session, exercises, seed, on_result=record)


def unrecorded(known: progress.Progress, catalogue: Catalogue) -> list[Exercise]:
    """Answers that were written but never judged, as after a lost or damaged progress file."""
    return [e for e in catalogue if not known.entry(e).status and known.status(e) == "edited"]


def catch_up(session: Session, exercises: Sequence[Exercise]) -> None:
    build_checks(session, exercises)

    def work(exercise: Exercise, jobs: int) -> ExerciseResult:
        return check(session, exercise, jobs=jobs)

    list(in_order("Rebuilding your progress from your files", work, exercises, session.jobs))
    with progress.editing(session.workspace) as known:
        known.rebuilding = False
