"""A class's grades, kept on disk so that each report reads them one at a time."""

from __future__ import annotations

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from warpbook.classroom.grades import Grade


class Grades:
    """Can be gone through any number of times, and is the same each time."""

    def __init__(self, grades: Iterable[Grade], spool: IO[bytes]) -> None:
        self._spool = spool
        self._count = 0
        for grade in grades:
            pickle.dump(grade, spool)
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Grade]:
        position = 0
        for _ in range(self._count):
            self._spool.seek(position)
            grade = pickle.load(self._spool)
            position = self._spool.tell()
            yield grade


@contextmanager
def spooled(grades: Iterable[Grade], folder: Path) -> Iterator[Grades]:
    """The file has no name, so nobody else can write it. It avoids /tmp, which may be memory."""
    with tempfile.TemporaryFile(dir=folder) as spool:
        yield Grades(grades, spool)
