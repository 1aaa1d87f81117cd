"""What every warp of a region did, step by step. harness/protocol/recording.h has the details."""

from typing import Literal

from warpbook.records.findings import SourceLine
from warpbook.records.strict import Dim3, Record


class RecordedArray(Record, frozen=True):
    name: str
    space: Literal["global", "shared", "constant"]
    bytes: int
    shared_offset: int
    unset: tuple[int, ...]  # Starts and ends of the bytes that nobody had written.


class RecordedAccess(Record, frozen=True):
    array: int
    bytes_per_lane: int
    element_bytes: int
    type: str
    offsets: tuple[int, ...]  # For each active lane in turn.
    values: str | None = None  # In hexadecimal. None if the access was refused.
    passes: int | None = None
    least_passes: int | None = None
    issuers: tuple[int, ...] | None = None  # Only asynchronous work has these: each offset's lane.
    done_by: int | None = None  # The index of the wait that showed it to be done.


class RecordedEvent(Record, frozen=True):
    kind: Literal["line", "load", "store", "atomic", "warp-sync", "wait", "barrier"]
    block: int
    warp: int
    lanes: int
    site: int
    instruction: str = ""
    access: RecordedAccess | None = None


class RecordedLaunch(Record, frozen=True):
    kernel: str
    grid: Dim3
    block: Dim3
    parameters: tuple[int, ...]
    arrays: tuple[RecordedArray, ...]
    events: tuple[RecordedEvent, ...]


class Recording(Record, frozen=True):
    sites: tuple[tuple[SourceLine, ...], ...]
    launches: tuple[RecordedLaunch, ...]
    size: int
    cut: bool
