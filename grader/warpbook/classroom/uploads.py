"""The entries of a folder, a zip or a tar, seen alike."""

from __future__ import annotations

import contextlib
import os
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from warpbook.grading.submission import IGNORED_FOLDERS, MAX_DEPTH, safe_path

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.IGNORECASE)
_UTF8_NAME = 0x800


@dataclass(frozen=True, slots=True)
class Upload:
    """Kept small, as there is one for each file of a whole class."""

    parts: tuple[str, ...]
    size: int = 0
    reader: Callable[[Any], IO[bytes]] | None = None  # None for a folder, or if there is a problem.
    member: object = None  # What `reader` knows it by.
    problem: str = ""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(*self.parts)

    @property
    def is_file(self) -> bool:
        return self.reader is not None

    def open(self) -> IO[bytes]:
        assert self.reader is not None
        return self.reader(self.member)


def is_archive(name: str) -> bool:
    return _ARCHIVE.search(name) is not None


def archive_stem(name: str) -> str:
    return _ARCHIVE.sub("", name)


def is_litter(path: PurePosixPath) -> bool:
    return path.name.startswith("._") or not IGNORED_FOLDERS.isdisjoint(path.parts)


def in_folder(root: Path, apart_from: Path) -> Iterator[Upload]:
    def content(parts: tuple[str, ...]) -> IO[bytes]:
        return root.joinpath(*parts).open("rb")

    for folder, folders, names in os.walk(root):
        here = Path(folder)
        folders[:] = sorted(
            n for n in folders if n not in IGNORED_FOLDERS and here / n != apart_from
        )
        for name in [*folders, *sorted(names)]:
            parts = (here / name).relative_to(root).parts
            status = (here / name).lstat()
            if stat.S_ISREG(status.st_mode):
                yield Upload(parts, status.st_size, content, parts)
            elif not stat.S_ISDIR(status.st_mode):
                yield Upload(parts, problem="it is a link or a device")
            elif len(parts) > MAX_DEPTH:
                folders.remove(name)
                yield Upload(parts, problem=f"it nests folders over {MAX_DEPTH} deep")
            else:
                yield Upload(parts)


def in_zip(archive: zipfile.ZipFile) -> Iterator[Upload]:
    content = archive.open
    for entry in archive.infolist():
        name = entry.filename
        if not entry.flag_bits & _UTF8_NAME and not name.isascii():
            with contextlib.suppress(UnicodeError):  # Many programs write UTF-8 without saying so.
                name = name.encode("cp437").decode("utf-8")
        parts = PurePosixPath(name.replace("\\", "/")).parts
        try:
            safe_path(entry)
        except ValueError as problem:
            yield Upload(parts, problem=str(problem))
        else:
            is_folder = name.endswith(("/", "\\"))
            yield Upload(parts, entry.file_size, None if is_folder else content, entry)


def in_tar(archive: tarfile.TarFile) -> Iterator[Upload]:
    def content(member: tarfile.TarInfo) -> IO[bytes]:
        stream = archive.extractfile(member)
        assert stream is not None
        return stream

    for member in archive:
        parts = PurePosixPath(member.name).parts
        try:
            safe_path(zipfile.ZipInfo(member.name))
            if not (member.isfile() or member.isdir()):
                raise ValueError(f"{member.name!r} is a link or a device")
        except ValueError as problem:
            yield Upload(parts, problem=str(problem))
        else:
            yield Upload(parts, member.size, content if member.isfile() else None, member)
