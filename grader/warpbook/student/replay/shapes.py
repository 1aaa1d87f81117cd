"""Works out the elements and the rows of an array, of which the simulator knows only the bytes.

A wrong guess changes only the drawing, and the page lets its reader give another row length.
"""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from warpbook.diagnostics import snippets
from warpbook.diagnostics.places import Place
from warpbook.diagnostics.symbols import short_name
from warpbook.records.recording import RecordedAccess, RecordedLaunch
from warpbook.student.replay.steps import Step

_MOST_SAMPLES = 400


@dataclass(frozen=True)
class Shape:
    name: str
    element_bytes: int
    type: str  # As PTX spells it.
    columns: int  # 0 for an array of one dimension.


@dataclass(frozen=True)
class _Use:
    step: Step
    access: RecordedAccess


def _element(name: str, uses: Sequence[_Use], place: Place | None, size: int) -> tuple[int, str]:
    if not uses:
        return 1 if size % 4 else 4, "u32"
    # Unoptimised code copies a float4 as four integers.
    typed = [use.access for use in uses if use.access.type] or [uses[0].access]
    narrowest = min(typed, key=lambda each: (each.element_bytes, each.type[:1] != "f"))
    declared_float = rf"\bfloat\d?\b[^;,()=]*\b{re.escape(name)}\b"
    if (
        narrowest.element_bytes == 4
        and place
        and re.search(declared_float, "\n".join(place.file.code))
    ):
        return 4, "f32"
    return narrowest.element_bytes, narrowest.type


def _declared_columns(name: str, place: Place | None, element_bytes: int) -> int | None:
    declared = snippets.declaration(place, name) if place else None
    if not declared or not declared.inner_extents or not declared.inner_extents[-1]:
        return None
    return declared.inner_extents[-1] * (declared.element_bytes or element_bytes) // element_bytes


def _possible_columns(cells: int, element_bytes: int, numbers: set[int]) -> set[int]:
    """Row lengths which, with one or two more of `numbers`, give the size. A pitch is in bytes."""
    heights = numbers | {a * b for a, b in itertools.combinations(numbers, 2)}
    widths = numbers | {each // element_bytes for each in numbers if each % element_bytes == 0}
    return {w for w in widths if 1 < w < cells and cells % w == 0 and cells // w in heights}


def _spread(groups: Iterable[set[int]], columns: int) -> int:
    """The area of the rectangles around the groups of cells, which the true shape makes small."""
    total = 0
    for cells in groups:
        xs = [cell % columns for cell in cells]
        total += (max(xs) - min(xs) + 1) * (max(cells) // columns - min(cells) // columns + 1)
    return total


def _likeliest(candidates: set[int], uses: Sequence[_Use], element_bytes: int) -> int:
    by_block: dict[int, set[int]] = defaultdict(set)
    by_access = []
    for use in uses[:_MOST_SAMPLES]:
        by_access.append({offset // element_bytes for offset in use.access.offsets})
        by_block[use.step.block] |= by_access[-1]
    return min(
        candidates,
        key=lambda each: (_spread(by_block.values(), each), _spread(by_access, each), -each),
        default=0,
    )


def shapes_of(launch: RecordedLaunch, steps: Sequence[Step], case: str) -> list[Shape]:
    """Extents come from an array's declaration, or the kernel's arguments and the case's name."""
    uses: dict[int, list[_Use]] = defaultdict(list)
    for step in steps:
        for access in (event.access for event in step.events if event.access):
            uses[access.array].append(_Use(step, access))
    named = (int(digits.replace(",", "")) for digits in re.findall(r"\d(?:,?\d)*", case))
    numbers = {each for each in (*launch.parameters, *named) if each > 1}

    shapes = []
    for index, array in enumerate(launch.arrays):
        name = short_name(array.name) or f"buffer {index + 1}"
        place = next((use.step.place for use in uses[index] if use.step.place), None)
        element_bytes, kind = _element(name, uses[index], place, array.bytes)
        columns = _declared_columns(name, place, element_bytes)
        if columns is None and array.space != "shared":
            candidates = _possible_columns(array.bytes // element_bytes, element_bytes, numbers)
            columns = _likeliest(candidates, uses[index], element_bytes)
        shapes.append(Shape(name, element_bytes, kind, columns or 0))
    return shapes
