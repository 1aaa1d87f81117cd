"""Draws the lessons' figures as SVG. Lengths are pixels, and y grows downwards.

A tone is one character: b(lue), g(reen), o(range), p(urple), r(ed), n(eutral), e(mpty), or a
space for nothing at all. A tone never carries a meaning alone: a label or a shape says it too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape

Point = tuple[float, float]
Bar = tuple[float, float, str, str]  # Start, length, label and tone.

WIDTH = 640
_MARGIN = 14

# Each tone's fill and outline, in light and in dark.
_TONES = {
    "b": ("#dbe9fc", "#2160b5", "#1d3557", "#7db1f5"),
    "g": ("#cdeedf", "#177250", "#1c4a39", "#63cfa3"),
    "o": ("#fde3c6", "#a84c06", "#55340f", "#f2a65f"),
    "p": ("#e9ddf8", "#7a4bb5", "#3b2a57", "#bd9bec"),
    "r": ("#fde0e2", "#c0202e", "#451f25", "#ff8f98"),
    "n": ("#eef1f5", "#6b7686", "#252c38", "#9aa6b6"),
    "e": ("none", "#8a94a3", "none", "#7b8696"),
}


def _style() -> str:
    def colours(first: int, page: str, ink: str) -> str:
        tones = (f".{t}{{fill:{c[first]};stroke:{c[first + 1]}}}" for t, c in _TONES.items())
        return f".page{{fill:{page}}}text,marker{{fill:{ink}}}{''.join(tones)}"

    return (
        f"text{{font:13px system-ui,sans-serif}}.bold{{font-weight:600}}.small{{font-size:11px}}"
        f"{colours(0, '#fff', '#1c2330')}\n"
        f"@media(prefers-color-scheme:dark){{{colours(2, '#14181f', '#e3e8ef')}}}\n"
        ".e{stroke-dasharray:3 2}polyline,.frame{fill:none!important;stroke-width:1.5}"
    )


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @property
    def top(self) -> Point:
        return self.x + self.width / 2, self.y

    @property
    def bottom(self) -> Point:
        return self.x + self.width / 2, self.y + self.height

    @property
    def left(self) -> Point:
        return self.x, self.y + self.height / 2

    @property
    def right(self) -> Point:
        return self.x + self.width, self.y + self.height / 2


class Figure:
    def __init__(self, description: str) -> None:
        self.description = description
        self._parts: list[str] = []
        self._bottom = 0.0

    def _add(self, part: str, bottom: float) -> None:
        self._parts.append(part)
        self._bottom = max(self._bottom, bottom)

    def text(self, x: float, y: float, words: str, anchor: str = "start", style: str = "") -> None:
        """`y` is the middle of the first line."""
        for number, line in enumerate(words.splitlines()):
            at = y + 4.5 + 17 * number
            attributes = f'x="{x:g}" y="{at:g}" text-anchor="{anchor}" class="{style}"'
            self._add(f"<text {attributes}>{escape(line)}</text>".replace(' class=""', ""), at)

    def title(self, x: float, y: float, words: str) -> None:
        self.text(x, y, words, style="bold")

    def box(self, x: float, y: float, w: float, h: float, label: str = "", tone: str = "n") -> Box:
        if tone != " ":
            shape = f'x="{x:g}" y="{y:g}" width="{w:g}" height="{h:g}" rx="2"'
            self._add(f'<rect {shape} class="{tone}"/>', y + h)
        if label:
            middle = y + h / 2 - 8.5 * label.count("\n")
            is_tight = 7.5 * max(map(len, label.split("\n"))) > w
            self.text(x + w / 2, middle, label, "middle", "small" if is_tight else "")
        return Box(x, y, w, h)

    def frame(self, first: Box, last: Box, tone: str = "n") -> None:
        """Around the rectangle from one cell to another."""
        width, height = last.x + last.width - first.x, last.y + last.height - first.y
        self.box(first.x - 2, first.y - 2, width + 4, height + 4, tone=f"{tone} frame")

    def row(
        self,
        x: float,
        y: float,
        labels: Iterable[object],
        tones: str = "n",
        *,
        name: str = "",
        size: float = 32,
        group: int = 0,
    ) -> list[Box]:
        """Cells side by side, with a gap after each `group`. `tones` repeats as often as needed."""
        if name:
            self.text(x - 8, y + 12, name, "end")
        return [
            self.box(
                x + k * size + (k // group * 12 if group else 0),
                y,
                size - 3,
                24,
                str(label).strip(),
                tones[k % len(tones)],
            )
            for k, label in enumerate(labels)
        ]

    def grid(
        self,
        origin: Point,
        columns: int,
        rows: int,
        cell: Callable[[int, int], tuple[object, str]],
        size: float = 28,
    ) -> list[list[Box]]:
        """`cell` gives the label and the tone for a column and a row."""

        def draw(x: int, y: int) -> Box:
            label, tone = cell(x, y)
            left, top = origin[0] + x * size, origin[1] + y * size
            return self.box(left, top, size - 4, size - 4, str(label), tone)

        return [[draw(x, y) for x in range(columns)] for y in range(rows)]

    def line(self, *points: Point, tone: str = "n", marker: str = "") -> None:
        path = " ".join(f"{x:g},{y:g}" for x, y in points)
        self._add(f'<polyline points="{path}" class="{tone}"{marker}/>', max(y for _, y in points))

    def arrow(self, *points: Point, tone: str = "n") -> None:
        self.line(*points, tone=tone, marker=' marker-end="url(#head)"')

    def span(self, first: Box, last: Box, words: str, *, above: bool = False) -> None:
        """A labelled bracket along the cells from `first` to `last`."""
        edge, away = (first.y, -1) if above else (first.y + first.height, 1)
        near, far, right = edge + 4 * away, edge + 9 * away, last.x + last.width
        self.line((first.x, near), (first.x, far), (right, far), (right, near))
        self.text((first.x + right) / 2, edge + 21 * away, words, "middle")

    def barrier(self, left: float, right: float, y: float, words: str) -> None:
        self.box(left, y, right - left, 20, words, "r")

    def track(self, y: float, name: str, bars: Sequence[Bar]) -> list[Box]:
        """One line of a timeline, which is 520 long."""
        self.text(96, y + 12, name, "end")
        return [self.box(105 + at, y, length - 2, 24, label, t) for at, length, label, t in bars]

    def time_axis(self) -> None:
        y = self._bottom + 14
        self.arrow((105, y), (585, y))
        self.text(592, y, "time")

    def svg(self) -> str:
        size = f'width="{WIDTH}" height="{self._bottom + _MARGIN:g}"'
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
            f'viewBox="0 0 {WIDTH} {self._bottom + _MARGIN:g}" role="img">',
            "<!-- Made by scripts/draw-figures from docs/figures. -->",
            f"<title>{escape(self.description)}</title>",
            f"<style>{_style()}</style>",
            '<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" '
            'markerHeight="5" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>',
            f'<rect {size} rx="6" class="page"/>',
            *self._parts,
            "</svg>\n",
        ]
        return "\n".join(lines)


FIGURES: dict[str, Callable[[], Figure]] = {}


def figure(draw: Callable[[Figure], None]) -> None:
    """Registers a function. Its name is its exercise's id, and its docstring the description."""

    def make() -> Figure:
        made = Figure(" ".join((draw.__doc__ or "").split()))
        draw(made)
        return made

    FIGURES[draw.__name__] = make
