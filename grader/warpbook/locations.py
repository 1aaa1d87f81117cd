"""Where the book is, and the lock files that it holds."""

import zlib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INSTALLED_BOOK = PACKAGE / "book"  # Only a wheel has it.
BOOK = INSTALLED_BOOK if INSTALLED_BOOK.is_dir() else PACKAGE.parents[1]


def lock_file(group: str) -> Path:
    return BOOK / "requirements" / f"{group}.txt"


def stamp(folder: Path, group: str) -> Path:
    """Written last, so it exists only if `folder` holds all of today's `group`."""
    return folder / f"{group}-{zlib.crc32(lock_file(group).read_bytes()):08x}"


class SetUpError(Exception):
    """What a lock file names could not be fetched. The text says what, and what to do."""
