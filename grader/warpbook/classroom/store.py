"""The output folder: each student's files and records, which outlive any run."""

from __future__ import annotations

import errno
import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from warpbook.base.cache import key_of
from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.files import locked, write_atomically
from warpbook.classroom.download import Student
from warpbook.classroom.record import Json, Record
from warpbook.classroom.staging import HandedIn, stage
from warpbook.grading.request import fresh_seed
from warpbook.reports.json_report import FORMAT, dump

T = TypeVar("T")

_DRAFT = "files.partial"
_FOLDERS_WRITTEN = ("", "feedback/", "review/", "students/*/", "students/*/history/")


def file_name_for(student_id: str) -> str:
    """The id itself if it is a safe name, even where letter case is ignored."""
    plain = re.sub(r"[^a-z0-9_-]", "_", student_id.lower())[:60].lstrip("-")
    return plain if plain == student_id else f"{plain}.{key_of([student_id])[:8]}"


class Damaged(Exception):
    pass


def _checksum(fields: Json) -> str:
    return key_of([json.dumps(fields, sort_keys=True)])


def write_checked(path: Path, content: msgspec.Struct) -> None:
    fields = msgspec.to_builtins(content)
    write_atomically(path, dump(**fields, checksum=_checksum(fields)))


def read_checked(path: Path, kind: type[T]) -> T | None:
    """None if there is no such file. Raises Damaged. Files of warpbook 0.1 have no checksum."""
    try:
        fields = msgspec.convert(json.loads(path.read_bytes()), Json)
        if msgspec.convert(fields.pop("format", None), int) > FORMAT:
            raise WarpbookError(f"{path} was written by a later warpbook.")
        if fields.pop("checksum", None) not in (None, _checksum(fields)):
            raise Damaged
        return msgspec.convert(fields, kind)
    except FileNotFoundError:
        return None
    except (ValueError, msgspec.ValidationError):
        raise Damaged from None


def _kept_name(folder: Path) -> str:
    """A folder of kept files is named for their digest."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    parts = (part for path in files for part in (str(path.relative_to(folder)), path.read_bytes()))
    return f"files-{key_of(parts)[:12]}"


def _flush(folder: Path) -> None:
    for path in (*folder.rglob("*"), folder):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class _ClassFile(msgspec.Struct):
    seed: int
    assignment: str = ""


@dataclass(frozen=True)
class Store:
    root: Path

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Also clears away what a killed run left half written."""

        def refuse() -> None:
            raise WarpbookError(f"another grade-class is writing to {self.root}.")

        try:
            with locked(self.root / ".lock", refuse):
                for draft in self.root.glob(f"students/*/{_DRAFT}"):
                    shutil.rmtree(draft)
                for draft in (p for at in _FOLDERS_WRITTEN for p in self.root.glob(f"{at}.*.tmp")):
                    draft.unlink()
                yield
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise WarpbookError(
                f"the disk is full, or your quota is, at {error.filename or self.root}.",
                "Make room and run the same command again; it goes on where it stopped.",
            ) from None

    def open_class(self, assignment_id: str, seed: int | None) -> int:
        """Returns the seed. The whole class gets the same inputs, and so does a later run."""
        path, kept = self.root / "class.json", None
        try:
            kept = read_checked(path, _ClassFile)
        except Damaged:
            announce(f"{path} is damaged, so it is made again from the students' records.")
        if kept and assignment_id and kept.assignment not in ("", assignment_id):
            raise WarpbookError(
                f"{self.root} holds the grades and overrides of {kept.assignment}.",
                f"Give {assignment_id} an --out of its own, or delete {path} if you renamed it.",
            )
        if seed is None:
            seed = kept.seed if kept else self._seed_on_record()
        write_checked(path, _ClassFile(seed, assignment_id or (kept.assignment if kept else "")))
        return seed

    def _seed_on_record(self) -> int:
        seeds: Counter[int] = Counter()
        for path in self.root.glob("students/*/*.json"):
            with suppress(Damaged):
                if record := read_checked(path, Record):
                    seeds[record.verdict.seed] += 1
        return seeds.most_common(1)[0][0] if seeds else fresh_seed()

    def home(self, student_id: str) -> Path:
        return self.root / "students" / file_name_for(student_id)

    def keep_files(self, student: Student, written: Collection[str]) -> HandedIn:
        """Takes the files from the download each time, which also mends a damaged copy."""
        draft = self.home(student.id) / _DRAFT
        draft.mkdir(parents=True)
        receipt = stage(student, draft, written)
        folder = draft.with_name(_kept_name(draft))
        if folder.exists() and _kept_name(folder) != folder.name:
            announce(f"{folder} is damaged, so it is taken from the download again.")
            shutil.rmtree(folder)
        if folder.exists():
            shutil.rmtree(draft)
        else:
            _flush(draft)
            draft.rename(folder)
        return HandedIn.at(folder, receipt)

    def record(self, student_id: str, exercise_id: str) -> Record | None:
        """A damaged record is put aside, so that its answer is graded again."""
        path = self.home(student_id) / f"{exercise_id}.json"
        try:
            return read_checked(path, Record)
        except Damaged:
            announce(f"{path} is damaged, so that answer is graded again.")
            path.replace(path.with_suffix(".damaged"))
            return None

    def save(self, student_id: str, exercise_id: str, record: Record) -> None:
        """The record that it replaces goes to history/."""
        home = self.home(student_id)
        if earlier := self.record(student_id, exercise_id):
            write_checked(home / "history" / f"{exercise_id}-{earlier.run}.json", earlier)
        write_checked(home / f"{exercise_id}.json", record)
