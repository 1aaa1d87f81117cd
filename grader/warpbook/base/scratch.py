"""Temporary folders that are safe to hand to nvcc. Those of a killed run are swept later."""

import contextlib
import fcntl
import functools
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from warpbook.base.files import is_plain
from warpbook.base.workspace import private_folder

_PREFIX = "warpbook-scratch-"
_SECONDS_TO_LOCK = 60  # A younger folder may be waiting for its maker's lock.


@contextlib.contextmanager
def _opened(folder: Path | str) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@functools.cache
def _sweep(parent: Path) -> None:
    """Deletes this user's folders whose lock nobody holds any more."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError), _opened(folder) as descriptor:
            status = os.fstat(descriptor)
            if status.st_uid == os.getuid() and status.st_mtime < time.time() - _SECONDS_TO_LOCK:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    parent = Path(tempfile.gettempdir())
    parent = parent if is_plain(parent) else private_folder()
    _sweep(parent)
    made = tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent, ignore_cleanup_errors=True)
    with made as name, _opened(name) as descriptor:
        with contextlib.suppress(OSError):  # Where folders cannot be locked, none is swept.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield Path(name)
