"""The interactive loop. Only this thread draws; checks and the file watcher post to its inbox."""

from __future__ import annotations

import os
import queue
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from rich.console import Console, Group
from rich.text import Text

from warpbook.base import process
from warpbook.base.console import printable
from warpbook.base.errors import Cancelled, WarpbookError
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import Exercise
from warpbook.grading.programs import build_targets
from warpbook.grading.request import Update
from warpbook.grading.results import ExerciseResult
from warpbook.reports.text import Narrator
from warpbook.student import progress, study
from warpbook.student.hints import give_hint
from warpbook.student.listing import print_listing
from warpbook.student.live import Background, live_footer
from warpbook.student.watch import screen
from warpbook.student.watch.keyboard import END_OF_INPUT, Keyboard
from warpbook.student.watch.saves import SaveWatcher
from warpbook.toolchain.session import Session

_KEY_NAMES = {
    "h": "hint",
    "n": "next",
    "b": "back",
    "r": "read",
    "c": "check",
    "l": "list",
    "p": "profile",
    "q": "quit",
}


@dataclass
class _Check:
    narrator: Narrator
    cancel: threading.Event = field(default_factory=threading.Event)
    running: bool = True


class Watch:
    def __init__(
        self, console: Console, session: Session, catalogue: Catalogue, exercise: Exercise
    ) -> None:
        self._console = console
        self._session = session
        self._workspace = session.workspace
        self._catalogue = catalogue
        self._exercise = exercise
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._check = _Check(Narrator(console, exercise), running=False)
        self._hint_waits = False
        self._bar = Text()
        self._background = Background()
        session.build.show = self._background.show
        self._footer = live_footer(console, self._draw_footer)

    def run(self) -> None:
        actions = {
            "h": self._hint,
            "n": self._next,
            "b": self._back,
            "r": self._read,
            "c": lambda: self._open(self._exercise),
            "l": self._list,
            "p": self._profile,
        }
        folder = self._workspace.work / "exercises"
        watcher = SaveWatcher(folder, self._catalogue.exercises, self._post_save)
        try:
            with Keyboard() as keyboard, watcher, self._footer:
                self._open(self._exercise)
                while True:
                    for key in keyboard.read(0.03):
                        if key in ("q", END_OF_INPUT):
                            return
                        actions.get(key, lambda: None)()
                    while not self._inbox.empty():
                        self._inbox.get()()
        finally:
            process.shut_down()
            for thread in self._threads:
                thread.join(timeout=3)

    def _draw_footer(self) -> Group:
        stages = [self._check.narrator.stages] if self._check.running else []
        return Group(*self._background.lines(), *stages, "", self._bar, screen.key_line(_KEY_NAMES))

    def _update_bar(self) -> None:
        known = progress.load(self._workspace)
        self._bar = screen.progress_bar(self._catalogue, known, self._console.width)

    def _in_background(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                work()
            except Cancelled:
                pass
            except (WarpbookError, OSError) as error:
                self._inbox.put(partial(self._console.print, printable(str(error)), style="red"))

        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._threads.append(threading.Thread(target=guarded, daemon=True))
        self._threads[-1].start()

    def _post_save(self, exercise: Exercise) -> None:
        self._inbox.put(partial(self._saved, exercise))

    def _saved(self, exercise: Exercise) -> None:
        """Saving another exercise's file moves there, unless that only put its stub back."""
        untouched = progress.load(self._workspace).status(exercise) == "not-started"
        if exercise == self._exercise or not untouched:
            self._open(exercise)

    def _open(self, exercise: Exercise) -> None:
        """Shows `exercise` and checks it, in place of any check under way."""
        self._check.cancel.set()
        self._check = check = _Check(Narrator(self._console, exercise))
        self._exercise = exercise
        self._hint_waits = False
        self._session.build.forget()
        progress.set_current(self._workspace, exercise)
        self._update_bar()
        self._console.clear()
        self._footer.refresh()  # Drawn first while the lesson renders, it would not be erased.
        if progress.load(self._workspace).status(exercise) == "not-started":
            screen.print_lesson(self._console, self._catalogue, exercise)
            # The checks build while the student reads.
            targets = build_targets(self._session, exercise)
            self._in_background(lambda: self._session.build.ensure(*targets))
        screen.print_place(self._console, exercise)

        def on_update(update: Update) -> None:
            self._inbox.put(partial(self._updated, check, update))

        def work() -> None:
            session = replace(self._session, cancel=check.cancel)
            result = study.check(session, exercise, listener=on_update)
            self._inbox.put(partial(self._finished, check, result))

        self._in_background(work)

    def _updated(self, check: _Check, update: Update) -> None:
        if check is self._check:
            check.narrator.on_event(update)

    def _finished(self, check: _Check, result: ExerciseResult) -> None:
        if check is not self._check:
            return
        check.running = False
        self._update_bar()
        check.narrator.conclude(result)
        if result.status in progress.DONE:
            self._console.print(self._what_now())
        if self._hint_waits:
            self._hint()

    def _what_now(self) -> str:
        known = progress.load(self._workspace)
        following = known.next_exercise(self._catalogue, after=self._exercise)
        words = f"Press n for {following.id}." if following else "That was the last one to do."
        if self._exercise.solution.exists() and known.entry(self._exercise).ever_passed:
            words += f" To compare with ours: warpbook solution {self._exercise.id}"
        return words

    def _hint(self) -> None:
        # A hint starts from what the check finds, so it waits for one that is under way.
        self._hint_waits = self._check.running
        if not self._hint_waits:
            self._console.print()
            give_hint(self._console, self._workspace, self._exercise)

    def _next(self) -> None:
        known = progress.load(self._workspace)
        if following := known.next_exercise(self._catalogue, after=self._exercise):
            self._open(following)
        else:
            self._console.print("\nNo other exercise is left to do.")

    def _back(self) -> None:
        exercises = self._catalogue.exercises
        self._open(exercises[exercises.index(self._exercise) - 1])

    def _read(self) -> None:
        self._console.print()
        screen.print_lesson(self._console, self._catalogue, self._exercise)

    def _list(self) -> None:
        self._console.print()
        known = progress.load(self._workspace)
        print_listing(self._console, self._catalogue, known, self._exercise)
        self._console.print("Save any exercise's file to move to it.", style="dim")

    def _profile(self) -> None:
        self._footer.stop()
        self._console.print()
        arguments = ["profile", self._exercise.id, "--backend", self._session.backend.name]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        process.run([sys.executable, "-m", "warpbook", *arguments], env=environment, capture=False)
        self._footer.start(refresh=True)
