"""Turns the judge's PPM pictures into PNGs, which any viewer opens."""

import io
from pathlib import Path

from warpbook.base.files import write_atomically

_ROLES = ("result", "expected", "difference")


def _as_png(ppm: Path) -> bytes:
    from PIL import Image  # Most checks draw nothing, and need not wait for this import.

    png = io.BytesIO()
    with Image.open(ppm, formats=["PPM"]) as picture:
        picture.save(png, "PNG")
    return png.getvalue()


def publish(drawn: dict[str, Path], folder: Path) -> dict[str, Path]:
    """Writes <role>.png for each picture, and removes those left from an earlier run."""
    published = {role: folder / f"{role}.png" for role in _ROLES if role in drawn}
    for role in _ROLES:
        if role in drawn:
            write_atomically(published[role], _as_png(drawn[role]))
        else:
            (folder / f"{role}.png").unlink(missing_ok=True)
    return published
