"""Turns the judge's PPM pictures into PNGs, which any viewer opens."""

import re
import struct
import zlib
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.base.files import write_atomically

_ROLES = ("result", "expected", "difference")


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_from_ppm(ppm: bytes) -> bytes:
    header = re.match(rb"P6\s+(\d+)\s+(\d+)\s+255\s", ppm)
    if header is None:
        raise WarpbookError("the checks wrote a picture that cannot be read")
    width, height, pixels = int(header[1]), int(header[2]), ppm[header.end() :]
    rows = (b"\0" + pixels[3 * width * row : 3 * width * (row + 1)] for row in range(height))
    return (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + _chunk(b"IDAT", zlib.compress(b"".join(rows)))
        + _chunk(b"IEND", b"")
    )


def publish(drawn: dict[str, Path], folder: Path) -> dict[str, Path]:
    """Writes <role>.png for each picture, and removes those left from an earlier run."""
    published = {role: folder / f"{role}.png" for role in _ROLES if role in drawn}
    for role in _ROLES:
        if role in drawn:
            write_atomically(published[role], png_from_ppm(drawn[role].read_bytes()))
        else:
            (folder / f"{role}.png").unlink(missing_ok=True)
    return published
