"""Copies one student's files into a folder, and ranks those that could be an answer."""

from __future__ import annotations

import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from warpbook.base.cache import key_of
from warpbook.classroom.download import Student
from warpbook.grading.submission import Submission
from warpbook.grading.unpacking import (
    HEADER_SUFFIXES,
    Unpacker,
    first_name_of,
    is_archive,
    may_be_answer,
)

_EARLIER = "earlier-"
_MOST_REFUSALS = 10


@dataclass(frozen=True)
class Receipt:
    """What a student handed in."""

    names: tuple[str, ...] = ()  # Of every file, whether it was kept or not.
    refusals: tuple[str, ...] = ()
    ranks: Mapping[Path, int] = field(default_factory=dict)  # Of each upload; 0 is the newest.
    digests: Mapping[Path, str] = field(default_factory=dict)  # Of each kept file, as it came.


@dataclass(frozen=True)
class HandedIn(Submission):
    """A student's kept files. Of two that could be an answer, the newer upload comes first."""

    receipt: Receipt = Receipt()

    @classmethod
    def at(cls, root: Path, receipt: Receipt) -> HandedIn:
        files = (path for path in root.rglob("*") if may_be_answer(path.name) and path.is_file())
        return cls(root, tuple(sorted(files)), receipt=receipt)

    def shown(self, path: Path) -> Path:
        return path.relative_to(self.root) if path.is_relative_to(self.root) else path

    def age(self, path: Path) -> int:
        kept, ranks = self.shown(path), self.receipt.ranks
        return next((ranks[each] for each in (kept, *kept.parents) if each in ranks), 0)

    def is_intact(self) -> bool:
        kept = ((self.root / name, digest) for name, digest in self.receipt.digests.items())
        return all(
            path.is_file() and key_of([path.read_bytes()]) == digest for path, digest in kept
        )

    def written_answer(self, name: str) -> Path | None:
        """The newest file of that name, or else the only one of its type."""
        alike = sorted(p for p in self.root.rglob("*") if p.is_file() and _has_type_of(p, name))
        named = (
            p for p in alike if name.lower() in (p.name.lower(), first_name_of(p.name).lower())
        )
        return min(named, key=self.age, default=alike[0] if len(alike) == 1 else None)


def _has_type_of(path: Path, name: str) -> bool:
    return path.suffix.lower() == Path(name).suffix.lower()


def _restore_header_names(folder: Path) -> None:
    """An answer includes util.h, though Canvas called the second upload util-1.h."""
    for path in sorted(folder.iterdir()):
        first = path.with_name(first_name_of(path.name))
        if path.is_file() and path.suffix.lower() in HEADER_SUFFIXES and not first.exists():
            shutil.copyfile(path, first)


def stage(student: Student, folder: Path, written: Collection[str]) -> Receipt:
    """Keeps the sources, and files of the types in `written`. A fault of the machine is raised."""
    unpacker = Unpacker(folder, {Path(name).suffix for name in written})
    refusals, ranks = [], {}
    # Archives come last, so that one which uses up the limits costs only itself.
    for each in sorted(student.deliveries, key=lambda each: is_archive(each.upload.path.name)):
        place = Path(f"{_EARLIER}{each.replaced}" if each.replaced else "")
        if reason := unpacker.place(each.upload, folder / place):
            refusals.append(f"{each.upload.path} is refused: {reason}"[:400])
        elif each.upload.is_file:
            ranks[place / each.upload.path] = each.rank
    if student.system == "canvas":
        _restore_header_names(folder)
    names = tuple(dict.fromkeys(unpacker.seen))
    digests = {path.relative_to(folder): digest for path, digest in unpacker.digests.items()}
    return Receipt(names, tuple(refusals[:_MOST_REFUSALS]), ranks, digests)
