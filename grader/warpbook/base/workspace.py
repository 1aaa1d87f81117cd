"""Where things are: the book, the student's files, and what warpbook makes for itself."""

from __future__ import annotations

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from warpbook import __version__
from warpbook.base.errors import WarpbookError
from warpbook.base.files import is_plain
from warpbook.locations import BOOK, INSTALLED_BOOK

WORKBOOK_FILE = ".warpbook.json"  # Marks a folder that `init` made.


def private_folder() -> Path:
    """A folder of this user's whose path is safe to hand to nvcc and CMake."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "warpbook"
    if not is_plain(folder):
        folder = Path(f"/var/tmp/warpbook-{os.getuid()}")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise WarpbookError(
            f"{folder} belongs to another user.",
            "Set XDG_CACHE_HOME to a folder of yours whose path is only letters and digits.",
        )
    return folder


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).absolute() if value else None


@dataclass(frozen=True)
class Overlay:
    stock_book: Path
    name: str
    own_ids: frozenset[str]  # The exercises whose checks are not the stock ones.


@dataclass(frozen=True)
class Workspace:
    book: Path  # CMakeLists.txt, harness/, exercises/, solutions/ and grader/checks/. Only read.
    work: Path  # Holds the student's exercises/ folder. In a checkout it is the book itself.
    build: Path
    tools: Path  # What set-up downloaded.
    cache: Path  # Compiled answers, by content.
    overlay: Overlay | None = None  # If `book` is a merged copy; see content/overlay.py.

    @property
    def stock_book(self) -> Path:
        """The book with the simulator's sources, which an overlay's copy does not have."""
        return self.overlay.stock_book if self.overlay else self.book

    def build_name(self, exercise_id: str) -> str:
        """What the build calls an exercise: its id, with a suffix if it is an overlay's own."""
        overlay = self.overlay
        if overlay and exercise_id in overlay.own_ids:
            return f"{exercise_id}-{overlay.name}"
        return exercise_id

    @property
    def state(self) -> Path:
        """Progress, backups and pages. Outside a workbook, they stay out of the install."""
        return private_folder() if self.work == INSTALLED_BOOK else self.work / ".warpbook"

    @classmethod
    def find(cls) -> Workspace:
        return cls.at(BOOK, _from_environment("WARPBOOK_WORK_DIR") or _workbook_here(BOOK))

    @classmethod
    def at(cls, book: Path, work: Path) -> Workspace:
        home = book if is_plain(book) else private_folder() / _digest(book)
        tools = home / ".warpbook" / "tools"
        if book == INSTALLED_BOOK:
            # An install is only read. Machines with unlike processors may share one home folder.
            home = private_folder() / _digest(book / __version__ / processor_features())
            tools = shared_tools() if shared_tools().is_dir() else private_folder() / "tools"
        return cls(
            book=book,
            work=work,
            build=_from_environment("WARPBOOK_BUILD_DIR") or home / "build",
            tools=_from_environment("WARPBOOK_TOOLS_DIR") or tools,
            cache=_from_environment("WARPBOOK_CACHE_DIR") or home / ".warpbook" / "cache",
        )

    def plain_book(self) -> Path:
        """The stock book under a path that CMake can take: itself, or a link to it."""
        if is_plain(self.stock_book):
            return self.stock_book
        link = private_folder() / _digest(self.stock_book) / "book"
        if not link.is_symlink():
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(self.stock_book)
        return link


def shared_tools() -> Path:
    """Where `prepare --shared` puts the tools for all users of an install."""
    return INSTALLED_BOOK / ".warpbook" / "tools"


def _workbook_here(book: Path) -> Path:
    """The workbook that holds the current folder, or else the book itself."""
    folders = (Path.cwd(), *Path.cwd().parents)
    return next((at for at in folders if at == book or (at / WORKBOOK_FILE).is_file()), book)


def processor_features() -> str:
    with Path("/proc/cpuinfo").open(encoding="utf-8", errors="replace") as lines:
        return next((line for line in lines if re.match(r"flags|Features", line)), "")


def _digest(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def shown(path: Path) -> str:
    """`path` as a person would type it from the current folder."""
    try:
        return str(path.relative_to(Path.cwd()))
    except ValueError:
        return str(path)
