"""Shows a check while it runs."""

from __future__ import annotations

import sys
from collections.abc import Callable

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text

from warpbook.base.activity import Activity
from warpbook.base.console import printable
from warpbook.content.manifest import Exercise
from warpbook.grading.results import ExerciseResult
from warpbook.reports.text import Narrator
from warpbook.student import study
from warpbook.toolchain.session import Session


class Background:
    """Holds the build's progress for a live display to draw: only one can own the last line."""

    def __init__(self) -> None:
        self.running: list[Activity] = []

    def show(self, title: str) -> Activity:
        return _HeldActivity(title, self.running)

    def lines(self) -> list[Text]:
        return [Text(f"{each} ...", "cyan") for each in self.running[:1]]


class _HeldActivity(Activity):
    def __init__(self, title: str, running: list[Activity]) -> None:
        super().__init__(title)
        self._running = running

    def update(self, done: int | None = None, total: int = 0) -> None:
        super().update(done, total)
        if self not in self._running:
            self._running.append(self)

    def close(self) -> None:
        if self in self._running:
            self._running.remove(self)


def live_footer(console: Console, draw: Callable[[], RenderableType]) -> Live:
    return Live(
        console=console,
        get_renderable=draw,
        transient=True,
        refresh_per_second=8,
        redirect_stdout=False,
        redirect_stderr=False,
    )


def print_heading(console: Console, exercise: Exercise) -> None:
    console.print(Text.assemble((exercise.id, "bold"), f": {printable(exercise.title)}\n"))


def check_aloud(
    console: Console, session: Session, exercise: Exercise, seed: int | None = None
) -> ExerciseResult:
    narrator = Narrator(console, exercise)
    if sys.stdout.isatty() and not console.is_dumb_terminal:
        background = Background()
        session.build.show = background.show
        with live_footer(console, lambda: Group(*background.lines(), narrator.stages)):
            result = study.check(session, exercise, seed=seed, listener=narrator.on_event)
    else:
        result = study.check(session, exercise, seed=seed, listener=narrator.on_event)
    narrator.conclude(result)
    return result
