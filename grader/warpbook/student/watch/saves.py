"""Notices saved answers, however the editor writes them and wherever they lie."""

from __future__ import annotations

import contextlib
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from warpbook.content.manifest import Exercise

_POLL_SECONDS = 0.25
# Changes made from the other side of these never reach inotify.
_REMOTE = re.compile(
    r"9p|drvfs|v9fs|nfs\d?|cifs|smb\w*|fuse.*|virtiofs|vboxsf|afs|lustre|gpfs|ceph"
)

Snapshot = tuple[tuple[str, int, int, int, int], ...]


def needs_polling(folder: Path, mounts: Path = Path("/proc/self/mounts")) -> bool:
    try:
        rows = [line.split() for line in mounts.read_text(errors="surrogateescape").split("\n")]
    except OSError:
        return True
    kinds = {
        re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), row[1]): row[2]
        for row in rows
        if len(row) > 2
    }
    real = folder.resolve()
    kind = next((kinds[str(path)] for path in (real, *real.parents) if str(path) in kinds), "")
    return _REMOTE.fullmatch(kind) is not None


def _snapshot(exercise: Exercise) -> Snapshot | None:
    """The answer and the headers beside it. None while an editor is swapping files."""
    try:
        files = [
            (entry.name, entry.stat())
            for entry in os.scandir(exercise.answer.parent)
            if entry.name == exercise.file_name or re.fullmatch(r"[^.].*\.(cuh|h|hpp)", entry.name)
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

    def _moments(self) -> Iterator[object]:
        if not (os.environ.get("WARPBOOK_POLL") or needs_polling(self._folder)):
            # Without the library, or with no inotify watches left, polling takes over.
            with contextlib.suppress(ImportError, OSError, RuntimeError):
                import watchfiles

                yield from watchfiles.watch(
                    self._folder,
                    watch_filter=None,
                    debounce=300,
                    step=30,
                    stop_event=self._stop,
                    rust_timeout=2000,
                    yield_on_timeout=True,
                    force_polling=False,
                )
        while not self._stop.wait(_POLL_SECONDS):
            yield None

    def _watch(self) -> None:
        for _ in self._moments():
            for exercise in self._exercises:
                snapshot = _snapshot(exercise)
                if snapshot and snapshot != self._seen[exercise.id]:
                    self._seen[exercise.id] = snapshot
                    self._on_save(exercise)
