"""Finds the moments of a replay that are worth going to: its findings, and its worst accesses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from warpbook.diagnostics.places import Locator
from warpbook.diagnostics.symbols import short_name
from warpbook.profile.wording import SECTOR_BYTES
from warpbook.records.findings import FindingRecord, SiteRecord
from warpbook.records.recording import RecordedAccess, RecordedLaunch
from warpbook.records.strict import Dim3
from warpbook.student.replay.shapes import Shape
from warpbook.student.replay.steps import Step, offsets_by_lane

_KINDS_BY_ROLE = {"read": "load", "write": "store", "atomic": "atomic"}


@dataclass(frozen=True)
class Played:
    """One launch, ready to be shown."""

    recorded: RecordedLaunch
    steps: Sequence[Step]
    shapes: Sequence[Shape]


@dataclass(frozen=True)
class Party:
    """A thread that a finding names, at the step that it means."""

    step: int
    lane: int
    kind: str = ""  # Of its access, if it made one.
    array: int | None = None
    offset: int = 0


@dataclass(frozen=True)
class Sight:
    launch: int
    step: int
    parties: Sequence[Party] = ()
    array: int | None = None  # With `offset`, the cell at which it happens.
    offset: int = 0
    words: str = ""  # For a sight that is no finding.


def _number(position: Dim3, extents: Dim3) -> int:
    return position[0] + extents[0] * (position[1] + extents[1] * position[2])


def _party(
    played: Played, site: SiteRecord, record: FindingRecord, locator: Locator
) -> Party | None:
    place = next(iter(locator.places(site.lines)), None)
    if not (site.block and site.thread and place):
        return None
    block = _number(site.block, played.recorded.grid)
    warp, lane = divmod(_number(site.thread, played.recorded.block), 32)
    wanted, buffer = record.facts.get("offset"), str(record.facts.get("buffer", ""))
    found = None
    for index, step in enumerate(played.steps):
        if (step.kind, step.block, step.warp) != ("line", block, warp):
            continue
        if not (step.lanes >> lane & 1 and place.same_line(step.place)):
            continue
        found = Party(index, lane)
        for event in step.events:
            access = event.access
            if not (access and isinstance(wanted, int)):
                continue
            own = (offset for each, offset in offsets_by_lane(event) if each == lane)
            if (
                event.kind == _KINDS_BY_ROLE.get(site.role, event.kind)
                and any(offset <= wanted < offset + access.bytes_per_lane for offset in own)
                and short_name(buffer) in ("", played.shapes[access.array].name)
            ):
                return Party(index, lane, event.kind, access.array, wanted)
    # A line that names a cell which this launch never reached is another launch's finding.
    return None if wanted is not None and site.role in _KINDS_BY_ROLE else found


def _wrong_element(launches: Sequence[Played], record: FindingRecord) -> Sight | None:
    index, name = record.facts.get("index"), record.facts.get("buffer")
    for number, played in reversed(list(enumerate(launches))):
        for array, shape in enumerate(played.shapes):
            if shape.name == name and isinstance(index, int) and played.steps:
                return Sight(number, len(played.steps) - 1, (), array, index * shape.element_bytes)
    return None


def sight_of(launches: Sequence[Played], record: FindingRecord, locator: Locator) -> Sight | None:
    """None if the finding is not about a moment of these launches."""
    if record.kind == "wrong-result":
        return _wrong_element(launches, record)
    for number, played in enumerate(launches):
        parties = [p for site in record.sites if (p := _party(played, site, record, locator))]
        if parties:
            cell = next((each for each in parties if each.array is not None), parties[0])
            return Sight(number, cell.step, parties, cell.array, cell.offset)
    return None


def _accesses(launches: Sequence[Played]) -> Iterator[tuple[int, int, str, RecordedAccess]]:
    """Each with its launch, its step and its memory space. Blocks at an edge come last."""
    for number, played in enumerate(launches):
        for index, step in sorted(enumerate(played.steps), key=lambda each: each[1].block):
            for access in (event.access for event in step.events):
                if access and access.values is not None and not access.issuers:
                    yield number, index, played.recorded.arrays[access.array].space, access


def worst_accesses(launches: Sequence[Played]) -> list[Sight]:
    """The worst bank conflict and the most scattered global access, where there are any."""
    conflicts, scatters = [], []
    for number, index, space, access in _accesses(launches):
        if access.passes and access.least_passes and access.passes > access.least_passes:
            words = f"A bank conflict: {access.passes} passes where {access.least_passes} would do"
            conflicts.append((access.passes / access.least_passes, number, index, words))
        elif space == "global":
            sectors = len({offset // SECTOR_BYTES for offset in access.offsets})
            least = -(-len(set(access.offsets)) * access.bytes_per_lane // SECTOR_BYTES)
            if sectors > 2 * least + 1:
                words = f"A scattered access: {sectors} sectors where {least} would do"
                scatters.append((sectors / least, number, index, words))
    worst = (max(each, key=lambda found: found[0]) for each in (conflicts, scatters) if each)
    return [Sight(number, index, words=words) for _, number, index, words in worst]
