"""A workbook's record of the files that `init` wrote into it, kept in .warpbook.json."""

from pathlib import Path

import msgspec

from warpbook import __version__
from warpbook.base.cache import key_of
from warpbook.base.json_files import DamagedFile, read_json, write_json
from warpbook.base.workspace import WORKBOOK_FILE


class _Record(msgspec.Struct):
    files: dict[str, str]
    version: str = __version__


def digest(content: bytes) -> str:
    """Git on Windows changes line ends, which is no edit of the student's."""
    return key_of([content.replace(b"\r\n", b"\n")])


def handed_out(folder: Path) -> dict[str, str]:
    """The digest of each file, by its path. Without a record, every file counts as edited."""
    try:
        return read_json(folder / WORKBOOK_FILE, _Record).files
    except (FileNotFoundError, DamagedFile):
        return {}


def record_handed_out(folder: Path, digests: dict[str, str]) -> None:
    write_json(folder / WORKBOOK_FILE, _Record(digests))
