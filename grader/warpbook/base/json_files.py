"""Reads and writes the JSON files in which warpbook keeps a typed record."""

from pathlib import Path
from typing import TypeVar

import msgspec

from warpbook.base.errors import WarpbookError
from warpbook.base.files import write_atomically

T = TypeVar("T")


class DamagedFile(WarpbookError):
    pass


class _Versioned(msgspec.Struct):
    format: int


def read_json(path: Path, kind: type[T], *, format: int = 1) -> T:
    """Raises DamagedFile. A later format raises another error, as it must not be overwritten."""
    data = path.read_bytes()
    try:
        if msgspec.json.decode(data, type=_Versioned).format > format:
            raise WarpbookError(f"{path} was written by a newer warpbook.", "Update this one.")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DamagedFile(f"{path} is damaged: {error}.") from None


def json_bytes(record: object, *, format: int = 1) -> bytes:
    encoded = msgspec.json.encode({"format": format, **msgspec.to_builtins(record)})
    return msgspec.json.format(encoded, indent=1) + b"\n"


def write_json(path: Path, record: object, *, format: int = 1) -> None:
    write_atomically(path, json_bytes(record, format=format))
