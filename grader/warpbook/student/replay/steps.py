"""Joins a launch's events into steps: one warp, on one of the student's own lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from warpbook.diagnostics.places import Place
from warpbook.records.recording import RecordedEvent, RecordedLaunch

# These move a tensor core's fragment, in several accesses that belong together.
_FRAGMENT_MOVES = ("wmma.", "ldmatrix", "stmatrix")


@dataclass
class Step:
    kind: str  # "line", "barrier" or "end", which is the block's last.
    block: int
    warp: int
    lanes: int
    place: Place | None
    events: list[RecordedEvent] = field(default_factory=list)  # What it did, besides entering.

    def can_take(self, event: RecordedEvent, place: Place | None) -> bool:
        """A cell shows one thread, so a step uses each array only once in each way."""
        if (self.kind, self.block, self.warp) != ("line", event.block, event.warp):
            return False
        if place and not place.same_line(self.place):
            return False
        if event.kind == "line":
            return event.lanes == self.lanes
        if moves_fragment(event):
            return not self.events or _continues_fragment(self.events[-1], event)
        return all(_use(event) != _use(each) for each in self.events)


def moves_fragment(event: RecordedEvent) -> bool:
    return event.instruction.startswith(_FRAGMENT_MOVES)


def _continues_fragment(last: RecordedEvent, event: RecordedEvent) -> bool:
    """The lanes meet before and after each move, so two meetings in a row part two fragments."""
    return last.instruction == event.instruction and bool(last.access or event.access)


def _use(event: RecordedEvent) -> object:
    """One instruction makes two events if some of its lanes are refused."""
    access = event.access
    return event.kind, access and (access.array, access.values is None)


def offsets_by_lane(event: RecordedEvent) -> list[tuple[int, int]]:
    if not event.access:
        return []
    lanes = event.access.issuers or [lane for lane in range(32) if event.lanes >> lane & 1]
    return list(zip(lanes, event.access.offsets, strict=True))


def steps_of(launch: RecordedLaunch, places: Sequence[Place | None], *, is_cut: bool) -> list[Step]:
    """`places` has the student's line for each site. Where `is_cut`, the last block has no end."""
    last_events = {event.block: event for event in launch.events}
    steps: list[Step] = []
    for event in launch.events:
        place = places[event.site]
        if event.kind == "barrier":
            steps.append(Step("barrier", event.block, 0, 0, place))
        elif steps and steps[-1].can_take(event, place):
            steps[-1].events += [event] if event.kind != "line" else []
        elif place or event.kind != "line":
            events = [event] if event.kind != "line" else []
            steps.append(Step("line", event.block, event.warp, event.lanes, place, events))
        if event is last_events[event.block] and not (is_cut and event is launch.events[-1]):
            steps.append(Step("end", event.block, 0, 0, None))
    return steps
