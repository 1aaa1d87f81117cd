"""Writing and locking files so that a crash or a second copy of the program loses nothing."""

import fcntl
import os
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from warpbook.base.errors import WarpbookError

_REMOTE_FILE_SYSTEM = re.compile(
    r"9p|drvfs|v9fs|nfs\d?|cifs|smb\w*|fuse.*|virtiofs|vboxsf|afs|lustre|gpfs|ceph"
)


def is_plain(path: Path) -> bool:
    """Whether `path` survives nvcc and CMake, which pass paths through shells and comma lists."""
    return re.fullmatch(r"[A-Za-z0-9_./+-]+", str(path)) is not None


def is_on_remote_drive(folder: Path) -> bool:
    """Whether `folder` lies on a network drive, or on a Windows drive seen from WSL."""
    import psutil

    kinds = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}
    real = folder.resolve()
    kind = next((kinds[path] for path in (real, *real.parents) if path in kinds), "")
    return _REMOTE_FILE_SYSTEM.fullmatch(kind) is not None


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """Replaces `path` whole or not at all. Devices and pipes, like /dev/stdout, are written to."""
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes | Iterator[str | bytes]) -> None:
    """Content that comes in pieces is never in memory whole."""
    with _replacing(path) as stream:
        for piece in [content] if isinstance(content, str | bytes) else content:
            data = piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece
            stream.write(data)


def is_stdout(path: Path | None) -> bool:
    return str(path) in ("-", "/dev/stdout")


def check_writable(*reports: Path | None) -> None:
    """Refuses a bad destination before the work is done, rather than after."""
    for path in (path for path in reports if path and not is_stdout(path)):
        if path.is_dir():
            raise WarpbookError(f"{path} is a folder; name a file.")
        if path.suffix.lower() in (".cu", ".cuh", ".zip"):
            raise WarpbookError(f"the report would replace {path}; name another file.")
        nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
        if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
            raise WarpbookError(f"cannot write {path}.")


def check_page_path(page: Path | None) -> None:
    if page and (page.is_dir() or page.suffix in (".cu", ".cuh", ".cpp", ".c", ".h")):
        raise WarpbookError(f"--html {page} names a folder or a source file.", "Try page.html.")
    check_writable(page)


def write_report(path: Path, text: str) -> None:
    if is_stdout(path):
        print(text, end="", flush=True)
    else:
        write_atomically(path, text)


@contextmanager
def locked(path: Path, while_waiting: Callable[[], None] | None = None) -> Iterator[int]:
    """Holds the lock file `path` against other threads and processes, and yields its descriptor."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as stream:
        while True:
            try:
                fcntl.flock(stream, fcntl.LOCK_EX | (fcntl.LOCK_NB if while_waiting else 0))
                break
            except BlockingIOError:
                if while_waiting:
                    while_waiting()
                time.sleep(0.1)
        yield stream.fileno()
