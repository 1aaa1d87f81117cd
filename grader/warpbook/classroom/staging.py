"""Copies one student's source files into a folder, unpacking archives within limits."""

from __future__ import annotations

import errno
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from warpbook.classroom.download import Student
from warpbook.classroom.uploads import Upload, in_tar, in_zip, is_archive, is_litter
from warpbook.content.manifest import Exercise
from warpbook.grading.submission import (
    MAX_DEPTH,
    MAX_ENTRIES,
    MAX_UNPACKED_BYTES,
    SOURCE_SUFFIXES,
    Submission,
    first_name_of,
)

MAX_NESTING = 3

_EARLIER = "earlier-"
_OTHER_ARCHIVES = (".rar", ".7z", ".xz", ".bz2", ".gz", ".zst")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, NotImplementedError)
_BAD_NAMES = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR)


@dataclass(frozen=True)
class HandedIn(Submission):
    """Puts a resubmission before what it replaced."""

    @classmethod
    def at(cls, root: Path) -> HandedIn:
        files = (path for path in root.rglob("*") if path.suffix.lower() == ".cu")
        return cls(root, tuple(sorted(path for path in files if path.is_file())))

    def shown(self, path: Path) -> Path:
        return path.relative_to(self.root) if path.is_relative_to(self.root) else path

    def candidates(self, exercise: Exercise) -> list[Path]:
        def age(path: Path) -> int:
            top = self.shown(path).parts[0]
            number = top.removeprefix(_EARLIER)
            return int(number) if top.startswith(_EARLIER) and number.isdecimal() else 0

        return sorted(super().candidates(exercise), key=age)


@contextmanager
def _entries_of(packed: IO[bytes], name: str) -> Iterator[Iterator[Upload]]:
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(packed) as archive:
            yield in_zip(archive)
    else:
        with tarfile.open(fileobj=packed) as tar:
            yield in_tar(tar)


class _Unpacker:
    """The limits hold for all of a student's files together."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._entries = 0
        self._bytes = 0

    def _count(self, upload: Upload) -> None:
        if self._entries >= MAX_ENTRIES:
            raise ValueError(f"there are over {MAX_ENTRIES:,} entries")
        if self._bytes + upload.size > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB")
        self._entries += 1
        self._bytes += upload.size

    def place(self, upload: Upload, folder: Path, nesting: int = 0) -> None:
        """An archive becomes a folder of the same name. Raises ValueError to refuse."""
        if upload.problem:
            raise ValueError(upload.problem)
        name, target = upload.path.name, folder / upload.path
        wanted = is_archive(name) or upload.path.suffix.lower() in SOURCE_SUFFIXES
        if wanted or nesting:
            self._count(upload)
        if not upload.is_file or is_litter(upload.path):
            return
        if not wanted:
            if not nesting and upload.path.suffix.lower() in _OTHER_ARCHIVES:
                raise ValueError("only zip, tar and tar.gz archives are opened")
            return
        if len(target.relative_to(self._root).parts) > MAX_DEPTH:
            raise ValueError(f"it nests folders over {MAX_DEPTH} deep")
        target.parent.mkdir(parents=True, exist_ok=True)
        with upload.open() as content:
            if is_archive(name):
                self._unpack(content, target, nesting + 1)
            else:
                with target.open("xb") as copy:
                    shutil.copyfileobj(content, copy)

    def _unpack(self, content: IO[bytes], folder: Path, nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise ValueError(f"it nests archives over {MAX_NESTING} deep")
        folder.mkdir()
        try:
            with tempfile.TemporaryFile() as packed:
                shutil.copyfileobj(content, packed)
                packed.seek(0)
                with _entries_of(packed, folder.name) as entries:
                    for entry in entries:
                        self.place(entry, folder, nesting)
        except BaseException:
            shutil.rmtree(folder)
            raise


def _restore_header_names(folder: Path) -> None:
    """An answer includes util.h, though Canvas called the second upload util-1.h."""
    for path in sorted(folder.iterdir()):
        first = path.with_name(first_name_of(path.name))
        if path.is_file() and path.suffix.lower() != ".cu" and not first.exists():
            shutil.copyfile(path, first)


def stage(student: Student, folder: Path) -> list[str]:
    """Fills `folder`, and returns what was refused and why. Other trouble is ours, and raises."""
    unpacker = _Unpacker(folder)
    refusals = []
    # Archives come last, so that one which uses up the limits costs only itself.
    for age, upload in sorted(student.uploads, key=lambda each: is_archive(each[1].path.name)):
        try:
            unpacker.place(upload, folder / f"{_EARLIER}{age}" if age else folder)
            continue
        except _DAMAGE:
            reason = "it is damaged"
        except ValueError as refusal:
            reason = str(refusal)
        except OSError as error:
            if error.errno not in (*_BAD_NAMES, errno.EINVAL, None):
                raise
            bad_name = error.errno in _BAD_NAMES
            reason = "a name is too long or used twice" if bad_name else "it is damaged"
        refusals.append(f"{upload.path} is refused: {reason}"[:400])
    if student.system == "canvas":
        _restore_header_names(folder)
    return refusals[:10]
