"""Copies the source files out of folders, zips and tars, within limits."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path, PurePosixPath
from typing import IO, Any

from warpbook.base.cache import key_of

MAX_ENTRIES = 20_000
MAX_UNPACKED_BYTES = 256 << 20
MAX_DEPTH = 32
MAX_NESTING = 3

# Only these are unpacked: what may be an answer, and the headers that it may include.
HEADER_SUFFIXES = {".cuh", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl"}
SOURCE_SUFFIXES = {".cu", *HEADER_SUFFIXES}
_ANSWER_ENDINGS = (".cu", ".cu.txt", ".cpp", ".cc", ".c")
IGNORED_FOLDERS = {"__MACOSX", ".git", ".venv", ".warpbook", ".ipynb_checkpoints", "CMakeFiles"}

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.IGNORECASE)
_COPY_MARK = re.compile(
    r"(?:-(\d{1,2})|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\((\d{1,9})\))(?=\.)"
)
_OTHER_ARCHIVES = (".rar", ".7z", ".xz", ".bz2", ".gz", ".zst")
_ZIP_ENCRYPTED, _ZIP_UTF8_NAME = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, NotImplementedError)
_BAD_NAMES = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR)


@dataclass(frozen=True, slots=True)
class Upload:
    """An entry of a folder, a zip or a tar. Kept small: a class has one for each of its files."""

    parts: tuple[str, ...]
    size: int = 0
    reader: Callable[[Any], IO[bytes]] | None = None  # None for a folder, or if there is a problem.
    member: object = None  # The argument of `reader`.
    problem: str = ""
    modified: datetime | None = None  # A zip's has no time zone.

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(*self.parts)

    @property
    def is_file(self) -> bool:
        return self.reader is not None

    def open(self) -> IO[bytes]:
        assert self.reader is not None
        return self.reader(self.member)


def first_name_of(file_name: str) -> str:
    """The name before Canvas or a browser made it unique: a.cu for a-2.cu and for a (1).cu."""
    return _COPY_MARK.sub("", file_name)


def copy_number(file_name: str) -> int:
    """2 for a-2.cu and for a (2).cu; 0 for a.cu."""
    mark = _COPY_MARK.search(file_name)
    return int(mark[1] or mark[2] or 0) if mark else 0


def may_be_answer(file_name: str) -> bool:
    """Editors and upload forms turn a.cu into a.cu.txt or a.cpp."""
    return first_name_of(file_name).lower().endswith(_ANSWER_ENDINGS)


def is_archive(name: str) -> bool:
    return _ARCHIVE.search(name) is not None


def archive_stem(name: str) -> str:
    return _ARCHIVE.sub("", name)


def is_litter(path: PurePosixPath) -> bool:
    """Whether an operating system or a tool made this file, and not the student."""
    return path.name.startswith("._") or not IGNORED_FOLDERS.isdisjoint(path.parts)


def _utc(seconds: float) -> datetime | None:
    with contextlib.suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(seconds, timezone.utc)
    return None


def _name_problem(name: str) -> str:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", str(path)):
        return f"{name!r} would land outside its folder"
    return f"it nests folders over {MAX_DEPTH} deep" if len(path.parts) > MAX_DEPTH else ""


def _zip_problem(entry: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(entry.external_attr >> 16):
        return f"{entry.filename!r} is a link"
    if entry.flag_bits & _ZIP_ENCRYPTED:
        return "it needs a password"
    # zipfile expands the other methods without bound, whatever size the entry declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is not compressed with Deflate, the usual method"
    return _name_problem(entry.filename)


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
                yield Upload(parts, status.st_size, content, parts, modified=_utc(status.st_mtime))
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
        name, modified = entry.filename, None
        if not entry.flag_bits & _ZIP_UTF8_NAME and not name.isascii():
            with contextlib.suppress(UnicodeError):  # Many programs write UTF-8 without saying so.
                name = name.encode("cp437").decode("utf-8")
        with contextlib.suppress(ValueError):
            modified = datetime(*entry.date_time)
        parts = PurePosixPath(name.replace("\\", "/")).parts
        if problem := _zip_problem(entry):
            yield Upload(parts, problem=problem)
        else:
            reader = None if name.endswith(("/", "\\")) else content
            yield Upload(parts, entry.file_size, reader, entry, modified=modified)


def in_tar(archive: tarfile.TarFile) -> Iterator[Upload]:
    def content(member: tarfile.TarInfo) -> IO[bytes]:
        stream = archive.extractfile(member)
        assert stream is not None
        return stream

    for member in archive:
        parts = PurePosixPath(member.name).parts
        if problem := _name_problem(member.name):
            yield Upload(parts, problem=problem)
        elif not (member.isfile() or member.isdir()):
            yield Upload(parts, problem=f"{member.name!r} is a link or a device")
        else:
            reader = content if member.isfile() else None
            yield Upload(parts, member.size, reader, member, modified=_utc(member.mtime))


@contextlib.contextmanager
def _entries_of(packed: IO[bytes], name: str) -> Iterator[Iterator[Upload]]:
    if is_archive(name) and not name.lower().endswith(".zip"):
        with tarfile.open(fileobj=packed) as tar:
            yield in_tar(tar)
    else:
        with zipfile.ZipFile(packed) as archive:
            yield in_zip(archive)


class _Refusal(Exception):
    pass


def _why_refused(unpack: Callable[[], None]) -> str:
    """Empty if all went well. Trouble with the machine, such as a full disk, is raised."""
    try:
        unpack()
    except _Refusal as refusal:
        return str(refusal)
    except (*_DAMAGE, ValueError):
        return "it is damaged"
    except OSError as error:
        if error.errno in _BAD_NAMES:
            return "a name is too long or used twice"
        if error.errno in (errno.EINVAL, None):  # A seek to a bad offset, or a bad gzip header.
            return "it is damaged"
        raise
    return ""


class Unpacker:
    """One for each student: the limits hold for all of their files together."""

    def __init__(
        self, root: Path, keep_suffixes: Collection[str] = (), *, opens_nested: bool = True
    ) -> None:
        """Files with one of `keep_suffixes`, in any letter case, are copied beside the sources."""
        self.seen: list[str] = []  # The name of every file, copied or not.
        self.digests: dict[Path, str] = {}  # Of what was read for each copy, by its path.
        self._root = root
        self._suffixes = HEADER_SUFFIXES | {suffix.lower() for suffix in keep_suffixes}
        self._opens_nested = opens_nested
        self._entries = 0
        self._bytes = 0

    def place(self, upload: Upload, folder: Path) -> str:
        """Returns why `upload` is refused, if it is. An archive becomes a folder of its name."""
        return _why_refused(lambda: self._place(upload, folder, 0))

    def unpack(self, archive: Path) -> str:
        """Unpacks into the root itself. Returns why `archive` is refused, if it is."""
        if archive.stat().st_size > MAX_UNPACKED_BYTES:
            return f"it is over {MAX_UNPACKED_BYTES >> 20} MiB"
        with archive.open("rb") as packed:
            return _why_refused(lambda: self._unpack(packed, archive.name, self._root, 1))

    def _count(self, upload: Upload) -> None:
        if self._entries >= MAX_ENTRIES:
            raise _Refusal(f"there are over {MAX_ENTRIES:,} entries")
        if self._bytes + upload.size > MAX_UNPACKED_BYTES:
            raise _Refusal(f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB")
        self._entries += 1
        self._bytes += upload.size

    def _place(self, upload: Upload, folder: Path, nesting: int) -> None:
        if upload.problem:
            raise _Refusal(upload.problem)
        name, suffix, target = upload.path.name, upload.path.suffix.lower(), folder / upload.path
        opens = is_archive(name) and self._opens_nested
        wanted = opens or may_be_answer(name) or suffix in self._suffixes
        if wanted or nesting:
            self._count(upload)
        if not upload.is_file or is_litter(upload.path):
            return
        self.seen.append(name)
        if not wanted:
            if not nesting and suffix in _OTHER_ARCHIVES:
                raise _Refusal("only zip, tar and tar.gz archives are opened")
            return
        if len(target.relative_to(self._root).parts) > MAX_DEPTH:
            raise _Refusal(f"it nests folders over {MAX_DEPTH} deep")
        target.parent.mkdir(parents=True, exist_ok=True)
        with upload.open() as content:
            if opens:
                self._place_archive(content, target, nesting + 1)
            else:
                data = content.read(upload.size)
                with target.open("xb") as copy:
                    copy.write(data)
                self.digests[target] = key_of([data])

    def _place_archive(self, content: IO[bytes], folder: Path, nesting: int) -> None:
        """Leaves nothing behind of an archive that is refused."""
        if nesting > MAX_NESTING:
            raise _Refusal(f"it nests archives over {MAX_NESTING} deep")
        folder.mkdir()
        try:
            with tempfile.TemporaryFile() as packed:  # Seeking in a compressed stream is slow.
                shutil.copyfileobj(content, packed)
                packed.seek(0)
                self._unpack(packed, folder.name, folder, nesting)
        except BaseException:
            shutil.rmtree(folder)
            self.digests = {p: d for p, d in self.digests.items() if folder not in p.parents}
            raise

    def _unpack(self, packed: IO[bytes], name: str, folder: Path, nesting: int) -> None:
        with _entries_of(packed, name) as entries:
            for entry in entries:
                self._place(entry, folder, nesting)
