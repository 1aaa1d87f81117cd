"""Notices saved answers, however the editor writes them and wherever they lie."""

from __future__ import annotations

import contextlib
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from warpbook.content.manifest import Exercise

# Windows and network drives send no events, so the files are also compared this often.
_POLL_MILLISECONDS = 250

Snapshot = tuple[tuple[str, int, int, int, int], ...]


def _snapshot(exercise: Exercise) -> Snapshot | None:
    """The answer and the headers beside it. None while an editor is swapping files."""
    try:
        files = [
            (entry.name, entry.stat())
            for entry in os.scandir(exercise.answer.parent)
            if entry.name in (exercise.file_name, *exercise.more_files)
            or re.fullmatch(r"[^.].*\.(cuh|h|hpp)", entry.name)
        ]
    except OSError:
        return None
    if all(name != exercise.file_name for name, _ in files):
        return None
    return tuple(sorted((n, s.st_mtime_ns, s.st_ctime_ns, s.st_size, s.st_ino) for n, s in files))


class SaveWatcher:
    """Events only say when to look. What changed is always decided by comparing the files."""

    def __init__(
        self, folder: Path, exercises: Sequence[Exercise], on_save: Callable[[Exercise], None]
    ) -> None:
        self._folder = folder
        self._exercises = exercises
        self._on_save = on_save
        self._seen = {exercise.id: _snapshot(exercise) for exercise in exercises}
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> SaveWatcher:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join(timeout=2)

    def _wake_ups(self) -> Iterator[object]:
        import watchfiles

        self._folder.mkdir(parents=True, exist_ok=True)
        for polling in (bool(os.environ.get("WARPBOOK_POLL")), True):
            with contextlib.suppress(OSError, RuntimeError):  # No inotify watches are left.
                yield from watchfiles.watch(
                    self._folder,
                    watch_filter=None,
                    debounce=300,
                    step=30,
                    stop_event=self._stop,
                    rust_timeout=_POLL_MILLISECONDS,
                    yield_on_timeout=True,
                    force_polling=polling,
                    poll_delay_ms=60_000,  # Our own comparison does the polling, and does less.
                    ignore_permission_denied=True,
                )

    def _watch(self) -> None:
        for _ in self._wake_ups():
            for exercise in self._exercises:
                snapshot = _snapshot(exercise)
                if snapshot and snapshot != self._seen[exercise.id]:
                    self._seen[exercise.id] = snapshot
                    self._on_save(exercise)
