"""A profile as one HTML page that needs no other file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from warpbook.diagnostics import Diagnostic
from warpbook.diagnostics.gpu_parts import PARTS
from warpbook.diagnostics.places import File
from warpbook.pages import rendering
from warpbook.pages.code import highlighted_lines
from warpbook.profile import lanes, roofline, timeline, wording
from warpbook.profile.records import Kernel, Profile

_CONTEXT_LINES = 12
_MOST_PARTS = 5
_MOST_MISTAKES = 3
_MOST_RATES = 8


@dataclass(frozen=True)
class SourceRow:
    number: int
    text: str
    after_gap: bool
    share: float = 0
    notes: Sequence[str] = ()
    pictures: Sequence[lanes.Picture] = ()
    unfolded: bool = False


def render(profile: Profile, mistakes: Sequence[Diagnostic] = (), **frame: Any) -> str:
    """`frame` is for a page that is part of the served book."""
    runs = [("Yours" if profile.baseline else "", profile.run)]
    if profile.baseline:
        runs.append(("Baseline", profile.baseline))
    # One axis shows the gain at a glance, unless it would squeeze a run to a sliver.
    longest, shortest = max(run.seconds for _, run in runs), min(run.seconds for _, run in runs)
    one_axis = longest <= 10 * shortest
    return rendering.render(
        "profile/page.html",
        mistakes=mistakes[:_MOST_MISTAKES],
        rates=roofline.rates_of(profile)[:_MOST_RATES],
        roofline=roofline,
        profile=profile,
        wording=wording,
        timeline=timeline,
        timelines=[(name, run, longest if one_axis else run.seconds) for name, run in runs],
        one_axis=one_axis,
        listings=_listings,
        parts=_parts,
        picture_width=lanes.WIDTH,
        **frame,
    )


def _parts(kernel: Kernel) -> list[tuple[str, float, float]]:
    """The busiest parts of the GPU: words, seconds, and share of the launch's time."""
    launch = kernel.slowest
    busiest = sorted((launch.limits or {}).items(), key=lambda limit: -limit[1])[:_MOST_PARTS]
    return [(PARTS[part], seconds, seconds / launch.modelled_seconds) for part, seconds in busiest]


def _with_context(file: File, number: int) -> range:
    """The line, those that lead up to it within its function, and the braces that close it."""
    first = last = number
    while first > max(1, number - _CONTEXT_LINES) and file.lines[first - 1][:1] in ("", " ", "\t"):
        first -= 1
    while last < len(file.lines) and file.lines[last].strip() == "}":
        last += 1
    return range(first, last + 1)


def _listings(kernel: Kernel) -> dict[File, list[SourceRow]]:
    shown: dict[File, set[int]] = defaultdict(set)
    for file, number in kernel.lines:
        shown[file].update(_with_context(file, number))
    with_pictures = [line for line in kernel.costliest_lines() if line.patterns]
    listings: dict[File, list[SourceRow]] = defaultdict(list)
    for file, numbers in shown.items():
        highlighted = highlighted_lines("\n".join(file.lines))
        for number in sorted(numbers):
            text = highlighted[number - 1]
            after_gap = bool(listings[file]) and number - 1 not in numbers
            line = kernel.lines.get((file, number))
            if line is None:
                listings[file].append(SourceRow(number, text, after_gap))
                continue
            pictures = [lanes.draw(pattern) for pattern in line.patterns.values()]
            unfolded = bool(pictures) and line is with_pictures[0]
            notes = wording.line_notes(line)
            listings[file].append(
                SourceRow(number, text, after_gap, kernel.share(line), notes, pictures, unfolded)
            )
    return listings
