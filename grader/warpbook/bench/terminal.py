"""A comparison as a table with bars."""

from __future__ import annotations

from rich.console import Console
from rich.text import Text

from warpbook.base.console import printable
from warpbook.bench import wording
from warpbook.bench.records import Comparison

_LONGEST_BAR = 24
_STYLES = {"yours": "green", "library": "magenta", "limit": "dim", "duplex": "dim"}


def print_comparison(console: Console, comparison: Comparison) -> None:
    lines = wording.lines(comparison)
    label_width = max(len(line.label) for line in lines)
    rate_width = max(len(line.rate) for line in lines)
    figures_width = label_width + rate_width + 21
    room = _LONGEST_BAR if console.soft_wrap else min(_LONGEST_BAR, console.width - figures_width)
    block = "█" if "utf" in console.encoding else "#"

    console.print(printable(wording.heading(comparison)), style="bold")
    console.print(wording.share_heading(comparison).rjust(figures_width - 2), style="dim")
    for line in lines:
        figures = line.reason or f"{line.time:>8}  {line.rate:>{rate_width}} {line.share:>5}"
        text = Text.assemble(
            printable(f"  {line.label:<{label_width}} {figures}  "),
            (block * round(line.length * room), _STYLES.get(line.name, "cyan")),
        )
        text.rstrip()
        console.print(text)
    if words := wording.target_words(comparison):
        console.print(printable(words))
    if words := wording.doubt_words(comparison):
        console.print(printable(words), style="yellow")
    console.print()
