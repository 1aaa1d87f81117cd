"""What an exported copy of the book knows about its assignment, kept in edition.json."""

from pathlib import Path

import msgspec

from warpbook.base.errors import WarpbookError
from warpbook.base.json_files import DamagedFile, read_json

EDITION_FILE = "edition.json"


class Edition(msgspec.Struct, frozen=True):
    assignment: str
    backend: str
    version: str  # Of the warpbook that made it.
    late: dict[str, float]  # The course's late policy.
    written: tuple[str, ...] = ()  # The names of the written answers.


def read_edition(book: Path) -> Edition | None:
    try:
        return read_json(book / EDITION_FILE, Edition)
    except FileNotFoundError:
        return None
    except DamagedFile as error:
        raise WarpbookError(error.message, "Copy it from the assignment again.") from None
