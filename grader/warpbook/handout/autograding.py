"""Grades one submission before a deadline, which the exercises share."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from warpbook.base import process
from warpbook.base.errors import Cancelled
from warpbook.content.manifest import Exercise
from warpbook.grading.answer import grade_answer
from warpbook.grading.batch import grade_submitted
from warpbook.grading.request import Request
from warpbook.grading.results import ExerciseResult
from warpbook.grading.submission import Submission
from warpbook.toolchain.session import Session


def grade_in_time(
    session: Session,
    exercises: Sequence[Exercise],
    submission: Submission,
    seed: int,
    deadline: float,
) -> Iterator[ExerciseResult]:
    """Each but the last may take twice an equal share of what is left, but never all of it."""
    for done, exercise in enumerate(exercises):
        seconds = max(0, deadline - time.monotonic()) * 2 / (len(exercises) - done + 1)
        cancel = threading.Event()
        timer = threading.Timer(seconds, cancel.set)
        timer.start()
        try:
            timed = replace(session, cancel=cancel)
            result = grade_submitted(timed, exercise, submission, Request(seed))
        except Cancelled:
            process.raise_if_cancelled()
            blank = grade_answer(session, exercise, None, Request(seed))
            reason = f"the checks ran out of time after {seconds:.0f} seconds"
            result = replace(blank, status="error", reason=reason, seconds=seconds)
        finally:
            timer.cancel()
        yield result
