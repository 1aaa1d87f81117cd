"""Watch mode on a terminal: the whole screen, with one view at a time."""

from __future__ import annotations

import os
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.console import Console
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from warpbook.base import process
from warpbook.base.console import printable
from warpbook.base.errors import EXIT_INTERRUPTED, Cancelled, WarpbookError
from warpbook.content.lessons import chapter_page
from warpbook.content.manifest import Exercise
from warpbook.student import progress
from warpbook.student.checker import Check, Checker
from warpbook.student.hints import print_hints, take_hint
from warpbook.student.listing import line_in_listing, print_listing
from warpbook.student.watch import screen
from warpbook.student.watch.pane import Draw, Pane

_KEYS = {
    "h": "hint",
    "n": "next",
    "b": "before",
    "r": "read",
    "v": "verdict",
    "c": "check",
    "l": "list",
    "p": "profile",
    "q": "quit",
}
_LOOK_SECONDS = 0.05


class Watch(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Static { height: auto; }
    Pane {
        height: 1fr;
        border-top: solid ansi_default;
        border-bottom: solid ansi_default;
        border-title-style: bold;
        scrollbar-size-vertical: 1;
        scrollbar-gutter: stable;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(f"{key},{key.upper()}", action) for key, action in _KEYS.items()),
        Binding("o,O", "opening"),
        Binding("ctrl+d", "quit"),
        Binding("ctrl+c", "interrupt", priority=True),
        Binding("ctrl+z", "suspend_process"),
    ]

    def __init__(self, checker: Checker, course_file: Path | None) -> None:
        super().__init__(ansi_color=True)
        self.animation_level = "none"
        self._checker = checker
        self._course_file = course_file
        self._catalogue = checker.catalogue
        self._workspace = checker.session.workspace
        self._known = progress.load(self._workspace)
        self._check = Check(checker.current.exercise, 0, ())  # The one on the screen.
        self._building = ""
        self._hint_waits = False
        self._profiling = threading.Event()
        self._place, self._pane, self._state = Static(), Pane(), Static()

    def compose(self) -> ComposeResult:
        yield from (self._place, self._pane, self._state, Static(screen.key_line(_KEYS)))

    def on_mount(self) -> None:
        self.theme = "ansi-dark"  # It keeps the terminal's own colours, whether dark or light.
        self._pane.focus()
        self._follow()
        self.set_interval(_LOOK_SECONDS, self._follow)

    @property
    def _exercise(self) -> Exercise:
        return self._check.exercise

    def _follow(self) -> None:
        """Brings the screen up to date with the checker."""
        pane = self._pane
        more = "more below: arrows, PgDn, space" if pane.scroll_y < pane.max_scroll_y else ""
        if more != (pane.border_subtitle or ""):
            pane.border_subtitle = more
        before, check, building = self._check, self._checker.current, self._checker.building
        if check is before and building == self._building:
            return
        self._check, self._building = check, building
        if check.number != before.number or check.running != before.running:
            self._known = progress.load(self._workspace)
        if check.number != before.number:
            self._begin()
        elif check is not before and pane.border_title == "Verdict":
            pane.show(self._draw_verdict())
        self._state.update(screen.state_lines(check, building, self._catalogue, self._known))
        if self._hint_waits:
            self.action_hint()

    def _begin(self) -> None:
        self._hint_waits = False
        self._place.update(screen.place_lines(self._exercise))
        if self._known.status(self._exercise) == "not-started":
            self.action_read()
        else:
            self.action_verdict()

    def _open(self, title: str, draw: Draw, line: int = 0) -> None:
        self._profiling.set()
        self._pane.border_title = title
        self._pane.open(draw, line)

    def _draw_verdict(self) -> Draw:
        return partial(
            screen.print_check, check=self._check, catalogue=self._catalogue, known=self._known
        )

    def action_verdict(self) -> None:
        self._open("Verdict", self._draw_verdict())

    def action_read(self) -> None:
        draw = partial(screen.print_lesson, catalogue=self._catalogue, exercise=self._exercise)
        self._open("Lesson", draw)

    def action_opening(self) -> None:
        self._open("Chapter", partial(screen.print_page, page=chapter_page(self._exercise)))

    def action_check(self) -> None:
        self._move_to(self._exercise)

    def action_next(self) -> None:
        known = progress.load(self._workspace)
        if following := known.next_exercise(self._catalogue, after=self._exercise):
            self._move_to(following)
        else:
            self._open("Next", lambda console: console.print("No other exercise is left to do."))

    def action_before(self) -> None:
        exercises = self._catalogue.exercises
        self._move_to(exercises[exercises.index(self._exercise) - 1])

    def _move_to(self, exercise: Exercise) -> None:
        self._checker.check(exercise)
        self._follow()

    def action_hint(self) -> None:
        # A hint starts from what the check finds, so it waits for one that is under way.
        self._hint_waits = self._check.running
        if self._hint_waits:
            return
        try:
            draw = partial(print_hints, hints=take_hint(self._workspace, self._exercise))
        except OSError as error:
            draw = partial(screen.print_trouble, trouble=str(error))
        self._open("Hints", draw)

    def action_list(self) -> None:
        known, current = progress.load(self._workspace), self._exercise

        def draw(console: Console) -> None:
            print_listing(console, self._catalogue, known, current)
            console.print("Save any exercise's file to move to it.", style="dim")

        self._open("The book", draw, line_in_listing(self._catalogue, current))

    def action_profile(self) -> None:
        self._open("Profile", lambda console: console.print("Profiling ...", style="cyan"))
        self._profiling = threading.Event()  # Opening any view cancels it.
        arguments = (self._exercise, self._profiling)
        threading.Thread(target=self._profile, args=arguments, daemon=True).start()

    def _profile(self, exercise: Exercise, cancel: threading.Event) -> None:
        argv = [sys.executable, "-m", "warpbook", "profile", exercise.id]
        argv += ["--backend", self._checker.session.backend.name]
        argv += [f"--course={self._course_file}"] if self._course_file else []
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "FORCE_COLOR": "1"}
        with suppress(Cancelled):
            try:
                text = Text.from_ansi(process.run(argv, env=environment, cancel=cancel).output)
            except WarpbookError as error:
                text = Text(printable(str(error)), "red")
            self.call_from_thread(self._pane.show, lambda console: console.print(text))

    def action_interrupt(self) -> None:
        self.exit(return_code=EXIT_INTERRUPTED)
