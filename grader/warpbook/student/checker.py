"""Checks an answer in the background on each save, for watch mode and for the browser."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from warpbook.base import process
from warpbook.base.errors import Cancelled, WarpbookError
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import Exercise
from warpbook.grading.programs import build_targets
from warpbook.grading.request import Update
from warpbook.grading.results import ExerciseResult, Finding, StageResult
from warpbook.student import progress, study
from warpbook.student.editor import write_editor_settings
from warpbook.student.live import Background
from warpbook.student.saves import SaveWatcher
from warpbook.toolchain.session import Session


@dataclass(frozen=True)
class Check:
    """One check at one moment. Whatever happens next replaces it."""

    exercise: Exercise
    number: int  # Counts the checks of this process.
    stages: tuple[StageResult, ...]
    by_save: bool = False
    findings: tuple[Finding, ...] = ()
    result: ExerciseResult | None = None
    trouble: str = ""  # Why there will be no result.
    cancel: threading.Event = field(default_factory=threading.Event)

    @property
    def running(self) -> bool:
        return self.result is None and not self.trouble

    def after(self, update: Update) -> Check:
        if isinstance(update, StageResult):
            stages = tuple(update if each.name == update.name else each for each in self.stages)
            return replace(self, stages=stages)
        if update.diagnostic.is_note:
            return self
        return replace(self, findings=(*self.findings, update))


def get_ready(session: Session, catalogue: Catalogue) -> None:
    """Writes the editor's settings, and rebuilds progress that was lost."""
    write_editor_settings(session.workspace, catalogue, session.toolchain)
    known = progress.load(session.workspace)
    # A single answer that was never checked is the one that the student is working on.
    if len(unrecorded := study.unrecorded(known, catalogue)) > 1 or known.rebuilding:
        study.catch_up(session, unrecorded)


class Checker:
    """Any thread may call it. A display follows it by looking at `current` now and then."""

    def __init__(self, session: Session, catalogue: Catalogue, exercise: Exercise) -> None:
        self.session = session
        self.catalogue = catalogue
        self.current = Check(exercise, 0, ())
        self._lock = threading.Lock()
        self._threads: list[threading.Thread] = []
        self._builds = Background()
        session.build.show = self._builds.show
        folder = session.workspace.work / "exercises"
        self._watcher = SaveWatcher(folder, catalogue.exercises, self._saved)

    def __enter__(self) -> Checker:
        self._watcher.__enter__()
        self.check(self.current.exercise)
        return self

    def __exit__(self, *_: object) -> None:
        process.shut_down()
        self._watcher.__exit__()
        for thread in self._threads:
            thread.join(timeout=3)

    @property
    def building(self) -> str:
        """What is being built of warpbook itself, if anything."""
        return next(map(str, self._builds.running[:1]), "")

    def check(self, exercise: Exercise, *, by_save: bool = False) -> None:
        """Makes `exercise` the current one and checks it, in place of any check under way."""
        stages = tuple(StageResult(name, "not-run") for name in ("builds", *exercise.weights))
        with self._lock:
            self.current.cancel.set()
            self.current = check = Check(exercise, self.current.number + 1, stages, by_save)
            self._threads = [thread for thread in self._threads if thread.is_alive()]
            self._threads.append(threading.Thread(target=self._run, args=[check], daemon=True))
            self._threads[-1].start()

    def wait(self) -> None:
        """Until the current check has its verdict, or the checker is closed."""
        while self.current.running and any(thread.is_alive() for thread in self._threads):
            time.sleep(0.05)

    def _saved(self, exercise: Exercise) -> None:
        """Saving another exercise's file moves there, unless that only put its stub back."""
        untouched = progress.load(self.session.workspace).status(exercise) == "not-started"
        if exercise == self.current.exercise or not untouched:
            self.check(exercise, by_save=True)

    def _run(self, check: Check) -> None:
        def change(changed: Callable[[Check], Check]) -> None:
            with self._lock:
                if self.current.number == check.number:
                    self.current = changed(self.current)

        session, exercise = replace(self.session, cancel=check.cancel), check.exercise
        try:
            session.build.forget()
            with self._lock:  # Or an overtaken check might have the last word.
                progress.set_current(session.workspace, self.current.exercise)
            result = study.check(
                session, exercise, listener=lambda update: change(lambda now: now.after(update))
            )
            change(
                lambda now: replace(
                    now, stages=result.stages, findings=result.findings, result=result
                )
            )
            if result.status == "not-started":  # The checks build while the student reads.
                session.build.ensure(*build_targets(session, exercise))
        except Cancelled:
            pass
        except (WarpbookError, OSError) as error:
            trouble = str(error)
            change(lambda now: replace(now, trouble=trouble))
