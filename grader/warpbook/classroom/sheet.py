"""A CSV file as a course system or a spreadsheet saved it, which can be saved again alike."""

from __future__ import annotations

import codecs
import csv
import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import best_reading

_MOST_BYTES = 64 << 20
_MOST_TITLE_LINES = 20
_MOST_SNIFFED = 2000

Row = list[str]


def plain(text: str) -> str:
    """`text` as it is compared: without regard to case, spacing or how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def cell(row: Row, column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",", line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def _tables(lines: Sequence[str]) -> Iterator[tuple[str, list[Row]]]:
    """Each way to read the lines as a table, with its delimiter. A title may precede the header."""
    for top, header in enumerate(lines[:_MOST_TITLE_LINES]):
        delimiters = ",;\t"
        with suppress(csv.Error):
            while delimiters:  # A comma in a heading can mislead the first guess.
                delimiter = csv.Sniffer().sniff(header[:_MOST_SNIFFED], delimiters).delimiter
                rows = csv.reader(lines[top:], delimiter=delimiter)
                yield delimiter, [row for row in rows if any(map(str.strip, row))]
                delimiters = delimiters.replace(delimiter, "") if delimiter in delimiters else ""


@dataclass(frozen=True)
class Sheet:
    header: Row
    rows: list[Row]
    delimiter: str
    line_end: str
    encoding: str
    has_bom: bool

    @classmethod
    def read(cls, path: Path, is_wanted: Callable[[Row, list[Row]], object]) -> Sheet | None:
        """None unless `is_wanted` accepts some header, given the rows below it."""
        if path.stat().st_size > _MOST_BYTES:
            raise WarpbookError(f"{path} is over the limit of {_MOST_BYTES >> 20} MiB.")
        data = path.read_bytes()
        reading = best_reading(data)
        text, encoding = str(reading).lstrip("\ufeff"), reading.encoding
        if encoding == "utf_16":
            encoding = "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
        line_end = "\r\n" if "\r" in text[:4096] else "\n"
        for delimiter, rows in _tables(io.StringIO(text, newline="").readlines()):
            if rows and len(rows[0]) > 1 and is_wanted(rows[0], rows[1:]):
                return cls(rows[0], rows[1:], delimiter, line_end, encoding, reading.bom)
        return None

    def columns(self, *headings: str) -> list[int]:
        """Those that have one of these plain headings, in the order of the headings."""
        own = [plain(each) for each in self.header]
        return [own.index(heading) for heading in headings if heading in own]

    def column(self, *headings: str) -> int | None:
        return next(iter(self.columns(*headings)), None)

    def saved_with(self, rows: Iterable[Row]) -> bytes:
        text = csv_text([self.header, *rows], self.delimiter, self.line_end)
        return ("\ufeff" * self.has_bom + text).encode(self.encoding)
