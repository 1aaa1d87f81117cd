"""The output folder: each student's files and records, which outlive any run."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from warpbook.base.cache import key_of
from warpbook.base.errors import WarpbookError
from warpbook.base.files import locked, write_atomically
from warpbook.classroom.download import Student
from warpbook.classroom.record import Json, Record
from warpbook.classroom.staging import stage
from warpbook.grading.request import fresh_seed
from warpbook.reports.json_report import FORMAT, dump


def file_name_for(student_id: str) -> str:
    """The id itself if it is a safe name, even where letter case is ignored."""
    plain = re.sub(r"[^a-z0-9_-]", "_", student_id.lower())[:60].lstrip("-")
    return plain if plain == student_id else f"{plain}.{key_of([student_id])[:8]}"


def digest_of_files(root: Path, files: list[Path]) -> str:
    def parts() -> Iterator[str | bytes]:
        for path in sorted(path for path in files if path.is_file()):
            yield str(path.relative_to(root))
            yield path.read_bytes()

    return key_of(parts())


def _read(path: Path) -> Json | None:
    try:
        record: Json = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if record.get("format") != FORMAT:
        raise WarpbookError(f"{path} was written by a later warpbook.")
    return record


@dataclass(frozen=True)
class Store:
    root: Path

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        def refuse() -> None:
            raise WarpbookError(f"another grade-class is writing to {self.root}.")

        with locked(self.root / ".lock", refuse):
            yield

    def seed(self, wanted: int | None) -> int:
        """The whole class gets the same inputs, and so does a later run."""
        if wanted is None:
            kept = _read(self.root / "class.json")
            wanted = kept["seed"] if kept else fresh_seed()
        write_atomically(self.root / "class.json", dump(seed=wanted))
        return wanted

    def home(self, student_id: str) -> Path:
        return self.root / "students" / file_name_for(student_id)

    def keep_files(self, student: Student) -> tuple[Path, list[str]]:
        """Returns the folder, named for its content, and what was refused."""
        draft = self.home(student.id) / "files.partial"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        refusals = stage(student, draft)
        folder = draft.with_name(f"files-{digest_of_files(draft, list(draft.rglob('*')))[:12]}")
        if folder.exists():
            shutil.rmtree(draft)
        else:
            draft.rename(folder)
        return folder, refusals

    def record(self, student_id: str, exercise_id: str) -> Record | None:
        fields = _read(self.home(student_id) / f"{exercise_id}.json")
        return msgspec.convert(fields, Record) if fields else None

    def save(self, student_id: str, exercise_id: str, record: Record) -> None:
        """The record that it replaces goes to history/."""
        home = self.home(student_id)
        if earlier := self.record(student_id, exercise_id):
            name = f"{exercise_id}-{earlier.run}.json"
            write_atomically(home / "history" / name, dump(**msgspec.to_builtins(earlier)))
        write_atomically(home / f"{exercise_id}.json", dump(**msgspec.to_builtins(record)))
