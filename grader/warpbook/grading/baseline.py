"""Works out the baseline's modelled time on a spare core, while the answer still compiles."""

from __future__ import annotations

import contextlib
import os
import socket
from concurrent.futures import Future, wait
from dataclasses import replace
from threading import Event, Thread

from warpbook.base.errors import Cancelled, WarpbookError
from warpbook.content.manifest import Exercise
from warpbook.grading.judge import Judge
from warpbook.grading.programs import Programs
from warpbook.grading.request import Request
from warpbook.toolchain.session import Session


class BaselineAhead:
    """If this is not started or gives no time, the judge runs the baseline itself."""

    def __init__(
        self, session: Session, exercise: Exercise, request: Request, built: Future[None]
    ) -> None:
        self.descriptor: int | None = None  # From which the judge reads the time.
        self._built = built
        self._unwanted = Event()
        self._thread: Thread | None = None
        no_answer = Programs(None, (), None, "")
        self._judge = Judge(replace(session, cancel=self._unwanted), exercise, no_answer, request)
        self._is_worthwhile = (
            exercise.speed is not None
            and session.backend.gpu is None
            and (request.jobs or session.jobs) > 1
            and not (request.test_filter or request.only_case or request.keep_reports)
        )

    def start(self) -> None:
        if self._is_worthwhile:
            self.descriptor, sending_end = (end.detach() for end in socket.socketpair())
            self._thread = Thread(target=self._work, args=[sending_end], daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._unwanted.set()
        if self._thread and self.descriptor is not None:
            self._thread.join()
            os.close(self.descriptor)

    def _work(self, sending_end: int) -> None:
        with (
            os.fdopen(sending_end, "wb"),
            contextlib.suppress(Cancelled, WarpbookError, OSError),
        ):
            while not wait([self._built], timeout=0.02).done:
                if self._unwanted.is_set():
                    return
            self._built.result()
            self._judge.time_baseline(sending_end)
