"""Finds the user's own line behind a recorded site, through headers and host call stacks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import read_text, without_comments
from warpbook.diagnostics.symbols import host_lines
from warpbook.toolchain.compiler import Source

Record = Mapping[str, Any]


@dataclass(frozen=True)
class File:
    path: Path
    lines: tuple[str, ...]
    code: tuple[str, ...]  # The same lines, with blanks for comments and strings.

    @classmethod
    def of(cls, path: Path, text: str) -> File:
        blanked = without_comments(text, keep_literals=False)
        return cls(path, tuple(text.split("\n")), tuple(blanked.split("\n")))


@dataclass(frozen=True)
class Place:
    file: File
    line: int
    column: int = 0

    @property
    def source(self) -> str:
        return self.file.lines[self.line - 1]

    @property
    def code(self) -> str:
        return self.file.code[self.line - 1]

    def same_line(self, other: Place | None) -> bool:
        return other is not None and (self.file.path, self.line) == (other.file.path, other.line)


class Locator:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.files = {source.path: File.of(source.path, source.text) for source in sources}
        self._host: dict[str, dict[int, list[tuple[str, int]]]] = {}

    def prepare(self, findings: Sequence[Record]) -> None:
        """Looks up all host frames at once: each start of addr2line reads the whole program."""
        wanted: dict[str, set[int]] = {}
        for finding in findings:
            for site in finding.get("sites") or ():
                for module, offset in _frames(site):
                    wanted.setdefault(module, set()).add(offset)
        for module, offsets in wanted.items():
            self._host[module] = host_lines(module, sorted(offsets))

    def places(self, site: Record) -> list[Place]:
        """The user's lines in the site's call chain, innermost first."""
        found = (self._place(*at) for at in self._chain(site))
        return [place for place in found if place is not None]

    def _chain(self, site: Record) -> Iterator[tuple[str, int, int]]:
        for at in site.get("lines") or ():
            yield str(at.get("file", "")), int(at.get("line", 0)), int(at.get("column", 0))
        for module, offset in _frames(site):
            for file, line in self._host.get(module, {}).get(offset, ()):
                yield file, line, 0

    def _place(self, compiled_path: str, line: int, column: int) -> Place | None:
        file = self._file(compiled_path)
        return Place(file, line, column) if file and 0 < line <= len(file.lines) else None

    def _file(self, compiled_path: str) -> File | None:
        for source in self.sources:
            path = source.original(compiled_path)
            if path is None and compiled_path == str(source.path):
                path = source.path
            if path is None:
                continue
            if path not in self.files:
                try:
                    self.files[path] = File.of(path, read_text(path))
                except (WarpbookError, OSError):
                    continue
            return self.files[path]
        return None


def _frames(site: Record) -> Iterator[tuple[str, int]]:
    for frame in site.get("frames") or ():
        module = str(frame.get("module") or "")
        if module and not re.search(r"/lib(c|stdc\+\+|warpbook_sim)\.so[.\d]*$", module):
            yield module, int(frame["offset"])
