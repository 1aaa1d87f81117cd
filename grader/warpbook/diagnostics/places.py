"""Finds the user's own line behind a recorded site, through headers and host call stacks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import Source, read_text, without_comments
from warpbook.diagnostics.symbols import host_lines
from warpbook.records.findings import Frame, SiteRecord, SourceLine

_LIBRARY = re.compile(r"/lib(c|stdc\+\+|warpbook_sim)\.so[.\d]*$")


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

    def prepare(self, sites: Iterable[SiteRecord]) -> None:
        """Looks up all host frames at once: each start of addr2line reads the whole program."""
        wanted: dict[str, set[int]] = {}
        for site in sites:
            for frame in _own_frames(site.frames):
                wanted.setdefault(frame.module, set()).add(frame.offset)
        for module, offsets in wanted.items():
            self._host[module] = host_lines(module, sorted(offsets))

    def places(self, lines: Sequence[SourceLine], frames: Sequence[Frame] = ()) -> list[Place]:
        """The user's lines in a call chain, innermost first."""
        chain = [(at.file, at.line, at.column) for at in lines]
        for frame in _own_frames(frames):
            inlined = self._host.get(frame.module, {}).get(frame.offset, ())
            chain += [(file, line, 0) for file, line in inlined]
        return [place for at in chain if (place := self._place(*at))]

    def _place(self, compiled_path: str, line: int, column: int) -> Place | None:
        file = self._file(compiled_path)
        if file is None or not 0 < line <= len(file.lines):
            return None
        start = _start_of_asm(file, line)
        return Place(file, start) if start else Place(file, line, column)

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


def _start_of_asm(file: File, line: int) -> int | None:
    """nvcc puts an asm statement on its last line, but the first says what it does."""
    for start in range(line - 1, 0, -1):
        if ";" in file.code[start - 1] or file.code[start - 1].lstrip().startswith("#"):
            break
        if re.search(r"\b(asm|__asm__)\b", file.code[start - 1]):
            return start
    return None


def _own_frames(frames: Sequence[Frame]) -> Iterator[Frame]:
    return (frame for frame in frames if not _LIBRARY.search(frame.module))
