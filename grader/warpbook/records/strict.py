"""The base of every record, and its decoding."""

from typing import TypeVar

import msgspec

from warpbook.base.errors import WarpbookError

T = TypeVar("T")

Dim3 = tuple[int, int, int]


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A field has a default only if the other side may leave it out."""


def decode(decoder: msgspec.json.Decoder[T], text: bytes, what: str) -> T:
    """A record that does not fit is our own fault, never the answer's."""
    try:
        return decoder.decode(text)
    except msgspec.DecodeError as error:
        raise WarpbookError(f"{what} cannot be read: {error}") from None


def encode(record: Record) -> str:
    return msgspec.json.encode(record).decode()
