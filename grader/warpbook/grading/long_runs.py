"""Tells the user how a long simulation is getting on."""

from __future__ import annotations

import time
from pathlib import Path

from warpbook.base.console import announce
from warpbook.diagnostics.symbols import short_name
from warpbook.records.progress import decode_progress

SECONDS_BETWEEN_LINES = 10.0


class ProgressLines:
    """Silent while the simulator writes nothing, as when the program waits for its input."""

    def __init__(self, path: Path) -> None:
        path.touch()
        self._path = path
        self._started = self._last_look = time.monotonic()
        self._lines_seen = 0

    def tick(self) -> None:
        now = time.monotonic()
        if now - self._last_look < SECONDS_BETWEEN_LINES:
            return
        self._last_look = now
        lines = self._path.read_bytes().split(b"\n")[:-1]
        if len(lines) == self._lines_seen:
            return
        self._lines_seen = len(lines)
        latest = decode_progress(lines[-1])
        done = "" if latest.percent is None else f", about {latest.percent}% done"
        announce(
            f"Still simulating after {now - self._started:.0f} s: "
            f"launch {latest.launch:,}, {short_name(latest.kernel)}{done}."
        )
