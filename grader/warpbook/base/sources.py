"""Reading source files however an editor saved them."""

import codecs
import re
from pathlib import Path

from warpbook.base.errors import WarpbookError

MAX_SOURCE_BYTES = 8 << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


class UnreadableSource(WarpbookError):
    """The file is there, but is not text that could be compiled."""


def _marked_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Source is mostly ASCII, so unmarked UTF-16 has a zero in every other byte.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 4 and min(even, odd) <= len(data) // 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_line(line: bytes) -> str:
    """A wrong guess only changes how a comment or a string looks."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        pass
    try:
        text = line.decode("gbk")
        # Chinese has runs of high bytes. A lone one, as in "é*/" or "é]", is a Western accent.
        # The second byte of a character may also look like a backslash that joins two lines.
        hides_backslash = line.rstrip().endswith(b"\\") and not text.rstrip().endswith("\\")
        if hides_backslash or any(min(char.encode("gbk")) >= 0xA1 for char in text):
            return text
    except UnicodeDecodeError:
        pass
    return line.decode("cp1252", errors="replace")


def decode(data: bytes) -> str:
    """Returns the text with Unix line ends, a final newline and no byte-order mark."""
    if encoding := _marked_encoding(data):
        text = data.decode(encoding, errors="replace")
    else:
        text = "".join(_decode_line(line) for line in data.splitlines(keepends=True))
    text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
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
