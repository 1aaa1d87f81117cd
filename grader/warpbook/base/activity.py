"""Shows that long work is going on. It avoids Rich, which is slow to import."""

from __future__ import annotations

import os
import shutil
import sys
import time

_QUIET_SECONDS = 0.7


class Activity:
    """One piece of work. This base class shows nothing."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.count: tuple[int, int] | None = None

    def update(self, done: int | None = None, total: int = 0) -> None:
        if done is not None:
            self.count = (done, total)

    def close(self) -> None:
        pass

    def __enter__(self) -> Activity:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __str__(self) -> str:
        return self.title + (" [{}/{}]".format(*self.count) if self.count else "")


class _StderrActivity(Activity):
    """A line that rewrites itself on a terminal, or an occasional new line in a log."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._started = time.monotonic()
        self._due = self._started + _QUIET_SECONDS
        self._rewrites = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._drawn = False

    def update(self, done: int | None = None, total: int = 0) -> None:
        super().update(done, total)
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + (0.2 if self._rewrites else 20)
        line = f"{self} ... {now - self._started:.0f} s"
        if self._rewrites:
            self._drawn = True
            line = "\r\x1b[K" + line[: shutil.get_terminal_size().columns - 1]
        print(line, end="" if self._rewrites else "\n", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        self._drawn = False


def activity(title: str) -> Activity:
    return _StderrActivity(title)
