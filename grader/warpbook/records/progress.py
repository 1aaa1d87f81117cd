"""A line of the file that the simulator's option `progress` names."""

import msgspec

from warpbook.records.strict import Record, decode


class Progress(Record, frozen=True):
    launch: int  # From 1.
    kernel: str
    percent: int | None = None  # Of this launch, if that can be told.


_DECODER = msgspec.json.Decoder(Progress)


def decode_progress(line: bytes) -> Progress:
    return decode(_DECODER, line, "the simulator's progress")
