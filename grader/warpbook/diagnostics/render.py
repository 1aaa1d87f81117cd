"""Lays a diagnostic out as labelled source lines, for a terminal or as plain text."""

from __future__ import annotations

import itertools
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from warpbook.base.console import printable
from warpbook.base.workspace import shown
from warpbook.diagnostics.record import Diagnostic, Label

if TYPE_CHECKING:
    from rich.text import Text

Row = list[tuple[str, str]]  # Pieces of text, each with its style.

_FRAME = "bold blue"
_NARROWEST = 24
_LONGEST_SOURCE = 200  # Even where lines are not wrapped.
_CUT = "..."


def render_text(diagnostic: Diagnostic, width: int | None = None) -> str:
    """Without a `width`, sentences stay on one line each."""
    return "\n".join("".join(text for text, _ in row) for row in _rows(diagnostic, width))


def render_rich(diagnostic: Diagnostic, width: int | None = None) -> Text:
    from rich.text import Text

    return Text("\n").join(Text.assemble(*row) for row in _rows(diagnostic, width))


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def _clean(text: str) -> str:
    return printable(text).replace("\t", "    ")


def _wrap(text: str, width: int | None) -> list[str]:
    lines = _clean(text).split("\n")
    if width is None:
        return lines
    return [
        part
        for line in lines
        for part in textwrap.wrap(line, max(width, 12), break_on_hyphens=False) or [""]
    ]


def _rows(diagnostic: Diagnostic, width: int | None) -> Iterator[Row]:
    width = max(width, _NARROWEST) if width else None
    colour = "bold yellow" if diagnostic.is_note else "bold red"
    title = _clean(f"{'note' if diagnostic.is_note else 'error'}[{diagnostic.kind}]")
    first, *rest = _wrap(f"{title}: {diagnostic.message}", width)
    yield [(first[: len(title)], colour), (first[len(title) :], "bold")]
    yield from ([(line, "bold")] for line in rest)

    labels = diagnostic.labels
    margin = " " * max([2, *(len(str(label.line)) for label in labels)])
    if diagnostic.file and not labels:
        yield _heading(margin, "-->", diagnostic.file, diagnostic.line)
    for index, file in enumerate(dict.fromkeys(label.file for label in labels)):
        own = [label for label in labels if label.file == file]
        yield _heading(margin, ":::" if index else "-->", file, own[0].line, _span(own[0])[0] + 1)
        yield [(f"{margin} |", _FRAME)]
        yield from _excerpt(own, labels[0], margin, colour, width)
        yield [(f"{margin} |", _FRAME)]

    for remark in diagnostic.remarks:
        indent = f"{margin} = "
        first, *rest = _wrap(f"{remark.title}: {remark.text}", width and width - len(indent) - 2)
        split = len(remark.title) + 1
        yield [(indent, _FRAME), (first[:split], "bold"), (first[split:], "")]
        yield from ([(f"{' ' * len(indent)}  {line}".rstrip(), "")] for line in rest)


def _heading(margin: str, arrow: str, file: str, *position: int | None) -> Row:
    place = ":".join([str(shown(Path(file))), *(str(number) for number in position if number)])
    return [(f"{margin}{arrow} ", _FRAME), (_clean(place).replace("\n", "\\n"), "")]


def _span(label: Label) -> tuple[int, int]:
    if label.start < label.end:
        return label.start, label.end
    return len(label.source) - len(label.source.lstrip()), len(label.source.rstrip())


def _excerpt(
    labels: Sequence[Label], primary: Label, margin: str, colour: str, width: int | None
) -> Iterator[Row]:
    room = width - len(margin) - 3 if width else None
    previous = None
    ordered = sorted(labels, key=lambda label: label.line)
    for line, group in itertools.groupby(ordered, key=lambda label: label.line):
        if previous is not None and line > previous + 1:
            yield [(_CUT, _FRAME)]
        previous = line
        drawn = None
        for label in group:
            source, start, length = _window(label, min(room or _LONGEST_SOURCE, _LONGEST_SOURCE))
            if source != drawn:
                yield [(f"{line:>{len(margin)}} | ", _FRAME), (source, "")]
            drawn = source
            mark, style = ("^", colour) if label is primary else ("-", _FRAME)
            for text in _underline(" " * start + mark * length, label.text, room):
                yield [(f"{margin} | ", _FRAME), (text, style)]


def _underline(marks: str, text: str, room: int | None) -> list[str]:
    beside = f"{marks} {_clean(text)}".rstrip()
    if room is None or _cells(beside) <= room:
        return [beside]
    indent = max(0, min(len(marks) - len(marks.lstrip()), room - _cells(text)))
    return [marks, *(" " * indent + line for line in _wrap(text, room - indent))]


def _window(label: Label, room: int) -> tuple[str, int, int]:
    """What fits of the line in `room` cells, with the start and length of its underline."""
    start, end = _span(label)
    pieces = label.source[:start], label.source[start:end], label.source[end:].rstrip()
    before, marked, after = (_clean(piece) for piece in pieces)
    if _cells(before + marked + after) > room:
        spare = room - 2 * len(_CUT)
        if _cells(before + marked) > room - len(_CUT):
            keep = max(0, spare - _cells(marked)) // 2
            before = before.lstrip()
            if _cells(before) > keep + len(_CUT):
                before = _CUT + _leading(before[::-1], keep)[::-1]
        if _cells(before + marked + after) > room:
            rest = _leading(marked + after, room - _cells(before) - len(_CUT))
            marked, after = rest[: len(marked)], rest[len(marked) :] + _CUT
    return before + marked + after, _cells(before), max(1, _cells(marked))


def _leading(text: str, cells: int) -> str:
    widths = itertools.accumulate(_cells(char) for char in text)
    return text[: sum(1 for _ in itertools.takewhile(lambda total: total <= cells, widths))]
