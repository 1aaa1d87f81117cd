"""Grading many answers at once."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from warpbook.base.activity import activity
from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.sources import read_text
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import Diagnostic
from warpbook.grading.answer import grade_answer
from warpbook.grading.answer_files import is_unstarted
from warpbook.grading.programs import build_targets
from warpbook.grading.request import Request
from warpbook.grading.results import ExerciseResult, Finding, with_paths
from warpbook.grading.submission import Submission
from warpbook.grading.unpacking import first_name_of
from warpbook.toolchain.build import BuildError
from warpbook.toolchain.session import Session

NOTES_ON_CHOICE = ("several-files", "missing-file")

Task = TypeVar("Task")
Result = TypeVar("Result")


def build_checks(session: Session, exercises: Iterable[Exercise]) -> None:
    """Builds them all at once, to use every core. `grade_answer` reports any failure."""
    targets = [target for exercise in exercises for target in build_targets(session, exercise)]
    with contextlib.suppress(BuildError):
        session.build.ensure(*targets)


def in_order(
    title: str, work: Callable[[Task, int], Result], tasks: Sequence[Task], jobs: int
) -> Iterator[Result]:
    """Runs `work(task, its share of the jobs)` in parallel, and yields in the tasks' order."""
    workers = max(1, min(jobs, len(tasks)))
    pool = ThreadPoolExecutor(workers)
    try:
        futures = [pool.submit(work, task, jobs // workers) for task in tasks]
        with activity(title) as shown:
            for future in futures:
                while not wait([future], timeout=0.2).done:
                    shown.update(sum(each.done() for each in futures), len(futures))
                shown.close()
                yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _is_started(exercise: Exercise, path: Path, submission: Submission | None) -> bool:
    try:
        more_files = submission.more_files(exercise, path) if submission else None
        return not is_unstarted(exercise, read_text(path), path, more_files)
    except (WarpbookError, OSError):
        return False


def _ranked_answers(exercise: Exercise, submission: Submission) -> list[Path]:
    """The likeliest first. A file that is still the stub counts only if there is nothing else."""
    candidates = submission.candidates(exercise)
    return [path for path in candidates if _is_started(exercise, path, submission)] or candidates[
        :1
    ]


def choose_answer(exercise: Exercise, submission: Submission) -> Path | None:
    """The file that `grade_submitted` grades."""
    return next(iter(_ranked_answers(exercise, submission)), None)


def _notes_on_choice(
    exercise: Exercise, submission: Submission, answers: Sequence[Path]
) -> Iterator[Diagnostic]:
    """Whatever was a guess in choosing the answer's files."""

    def passed_over(paths: Sequence[Path]) -> Diagnostic:
        graded, *others = (str(submission.shown(path)) for path in paths)
        message = f"graded {graded}, and not {', '.join(others)}"
        return Diagnostic("several-files", message, str(paths[0]), is_note=True)

    if answers[1:]:
        yield passed_over(answers)
    for name in exercise.more_files:
        parts = submission.part_candidates(exercise, answers[0], name)
        if parts[1:]:
            yield passed_over(parts)
        elif not parts:
            yield Diagnostic("missing-file", f"there is no {name}", str(answers[0]), is_note=True)
        elif (
            first_name_of(parts[0].name).lower() != name.lower()
            and parts[0] not in submission.chosen
        ):
            message = f"graded {submission.shown(parts[0])}, as there is no {name}"
            yield Diagnostic("missing-file", message, str(parts[0]), is_note=True)


def grade_submitted(
    session: Session, exercise: Exercise, submission: Submission, request: Request
) -> ExerciseResult:
    """Grades the likeliest file that is not just the stub, and notes any that it passed over."""
    if not (answers := _ranked_answers(exercise, submission)):
        return grade_answer(session, exercise, None, request)
    more_files = submission.more_files(exercise, answers[0])
    request = replace(request, within=submission.root, more_files=more_files)
    result = grade_answer(session, exercise, answers[0], request)
    notes = [Finding("builds", each) for each in _notes_on_choice(exercise, submission, answers)]
    return with_paths(replace(result, notes=(*notes, *result.notes)), submission.shown)


def grade_all(
    session: Session,
    exercises: Sequence[Exercise],
    seed: int,
    submission: Submission | None = None,
    *,
    solutions: bool = False,
    on_result: Callable[[Exercise, ExerciseResult], None] = lambda *_: None,
) -> Iterator[ExerciseResult]:
    """Grades a submission, the solutions, or else the student's own files.

    `on_result` is called as each one ends, which may be before its turn to be yielded.
    """

    def files(exercise: Exercise) -> list[Path]:
        if submission:
            return submission.candidates(exercise)
        return [exercise.solution if solutions else exercise.answer]

    def work(exercise: Exercise, jobs: int) -> ExerciseResult:
        request = Request(seed, jobs, consults_simulator=True)
        if submission:
            result = grade_submitted(session, exercise, submission, request)
            for note in (each.diagnostic for each in result.notes):
                if note.kind in NOTES_ON_CHOICE:
                    announce(f"{exercise.id}: {note.message}")
        else:
            result = grade_answer(session, exercise, files(exercise)[0], request)
        on_result(exercise, result)
        return result

    if len(exercises) > 1:  # A single exercise's checks are built while its answer compiles.
        started = [
            e for e in exercises if any(_is_started(e, path, submission) for path in files(e))
        ]
        build_checks(session, started)
    return in_order("Grading", work, exercises, session.jobs)
