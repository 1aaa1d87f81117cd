"""A scrolling part of the screen, filled by the same functions that print to a terminal."""

from __future__ import annotations

import functools
import io
from collections.abc import Callable
from typing import ClassVar

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

Draw = Callable[[Console], None]


class _Printout:
    """Prints afresh at each width, so that a resized window gets whole lines."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        self.text = functools.lru_cache(maxsize=2)(self._text)

    def _text(self, width: int) -> Text:
        output = io.StringIO()
        console = Console(
            file=output,
            width=width,
            height=1,
            force_terminal=True,
            color_system="standard",
            markup=False,
            highlight=False,
            emoji=False,
        )
        self._draw(console)
        return Text.from_ansi(output.getvalue().rstrip("\n"), overflow="fold")

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text(options.max_width)


class Pane(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "page_down"),
        Binding("j", "scroll_down"),
        Binding("k", "scroll_up"),
    ]

    def __init__(self) -> None:
        self._body = Static()
        super().__init__(self._body)

    def show(self, draw: Draw) -> None:
        """Keeps the place to which it was scrolled."""
        self._body.update(_Printout(draw))

    def open(self, draw: Draw, line: int = 0) -> None:
        """Starts at the top, or with `line` in view."""
        self.show(draw)
        top = max(0, line - self.size.height // 2)
        self.call_after_refresh(self.scroll_to, y=top, animate=False)
