"""The terms of docs/glossary.md, for `explain` and for the book's pages."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from warpbook.base.sources import read_text
from warpbook.locations import BOOK

GLOSSARY = BOOK / "docs" / "glossary.md"

# A paragraph that starts with its names in bold: `**SM**, **streaming multiprocessor**: ...`.
_ENTRY = re.compile(r"(?P<names>\*\*[^*]+\*\*(?:,\s\*\*[^*]+\*\*)*):\s(?P<meaning>.+)", re.DOTALL)
_LINK = re.compile(r"\[([^\]]+)\]\([^)]*\)")


@dataclass(frozen=True)
class Term:
    names: tuple[str, ...]
    markdown: str  # The meaning.

    @property
    def anchor(self) -> str:
        return _key(self.names[0])

    @property
    def meaning(self) -> str:
        return " ".join(_LINK.sub(r"\1", self.markdown).split())


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")


def read_terms() -> list[Term]:
    entries = (_ENTRY.fullmatch(each.strip()) for each in read_text(GLOSSARY).split("\n\n"))
    return [
        Term(tuple(" ".join(entry["names"].split())[2:-2].split("**, **")), entry["meaning"])
        for entry in entries
        if entry
    ]


def look_up(terms: Iterable[Term], words: str) -> Term | None:
    """Case, punctuation and a plural's ending do not matter."""
    by_key = {_key(name): term for term in terms for name in term.names}
    key = _key(words)
    return (
        by_key.get(key) or by_key.get(key.removesuffix("s")) or by_key.get(key.removesuffix("es"))
    )
