"""Reading source files however an editor saved them."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING

from warpbook.base.errors import WarpbookError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_SOURCE_BYTES = 8 << 20

_BYTE_ENCODINGS = ["ascii", "utf_8", "gb18030", "cp1252", "latin_1"]  # Latin-1 fits any bytes.
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


class UnreadableSource(WarpbookError):
    """The file is there, but is not text that could be compiled."""


def best_reading(data: bytes) -> CharsetMatch:
    """Its `str` is the text, and its `encoding` and `bom` say how the text was saved."""
    from charset_normalizer import from_bytes

    return from_bytes(
        data,
        cp_isolation=_BYTE_ENCODINGS + _WIDE_ENCODINGS * (b"\0" in data),
        steps=1,
        chunk_size=MAX_SOURCE_BYTES,  # Samples would miss a file's one comment in Chinese.
        threshold=math.inf,  # Code looks like noise to a detector that expects prose.
        preemptive_behaviour=False,
    )[0]


def decode(data: bytes) -> str:
    """Returns the text with Unix line ends, a final newline and no byte-order mark."""
    reading = best_reading(data)
    text = str(reading).lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    if reading.encoding in ("cp1252", "latin_1"):
        # Half of a Chinese or Japanese character can read as a backslash. At the end of a
        # comment, the compiler would take the next line of code for more of the comment.
        text = re.sub(r"(?m)(?<=[^\0-\x7f])\\$", "", text)
    return text if text.endswith("\n") else text + "\n"


def read_text(path: Path) -> str:
    if not path.is_file():
        raise WarpbookError(f"{path} is not a file." if path.exists() else f"{path} is missing.")
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise UnreadableSource(f"{path.name} is over the limit of {MAX_SOURCE_BYTES >> 20} MiB.")
    text = decode(path.read_bytes())
    if "\0" in text or text.startswith("{\\rtf"):
        raise UnreadableSource(f"{path.name} is not plain text.", "Save it from a code editor.")
    return text


def same_text(one: str, other: str) -> bool:
    """Whether two files differ only in white space."""
    return one.split() == other.split()


_COMMENT_OR_LITERAL = re.compile(
    r"""(//(?:\\\n|[^\n])*|/\*.*?\*/)|R"(\w*)\(.*?\)\2"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'""",
    re.DOTALL,
)


def without_comments(text: str, *, keep_literals: bool = True) -> str:
    """Blanks comments out, leaving everything else on its line and in its column."""

    def blank(match: re.Match[str]) -> str:
        return match[0] if keep_literals and not match[1] else re.sub(r".", " ", match[0])

    return _COMMENT_OR_LITERAL.sub(blank, text)
