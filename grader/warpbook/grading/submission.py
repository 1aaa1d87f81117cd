"""A submission: a file, a folder or an archive that holds <id>.cu at any depth."""

from __future__ import annotations

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from warpbook.base.errors import AnswerError
from warpbook.base.scratch import scratch_folder
from warpbook.content.manifest import Exercise
from warpbook.grading import unpacking  # OLD
from warpbook.grading.unpacking import Unpacker

_COPY_MARK = re.compile(
    r"(?:-\d{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d+\))(?=\.)"
)


def first_name_of(file_name: str) -> str:
    """The name before Canvas or a browser made it unique: a.cu for a-2.cu and for a (1).cu."""
    return _COPY_MARK.sub("", file_name)


class RefusedSubmission(AnswerError):
    pass


@dataclass(frozen=True)
class Submission:
    root: Path
    files: tuple[Path, ...]  # Every .cu file.
    archive: Path | None = None  # What `root` was unpacked from.

    def shown(self, path: Path) -> Path:
        """An unpacked file goes by its place in the archive."""
        if self.archive and path.is_relative_to(self.root):
            return self.archive / path.relative_to(self.root)
        return path

    def _is_the_books(self, exercise: Exercise, path: Path) -> bool:
        """A whole checkout also holds the solutions, and the copies that ctest compiled."""
        folders = path.relative_to(self.root).parts[:-1]
        if folders[-3:] == ("solutions", exercise.chapter, exercise.id):
            return (path.parents[3] / "exercises").is_dir()
        in_a_build = any("build" in folder for folder in folders[-3:-2])
        return in_a_build and folders[-2:] == ("exercises", exercise.id)

    def candidates(self, exercise: Exercise) -> list[Path]:
        """The files that could be the answer, the likeliest first."""

        def rank(path: Path) -> tuple[bool, bool, int, Path]:
            folders = path.relative_to(self.root).parts[:-1]
            in_its_place = folders[-3:] == ("exercises", exercise.chapter, exercise.id)
            return (not in_its_place, path.name != exercise.file_name, len(folders), path)

        named = [path for path in self.files if path.name.lower() == exercise.file_name]
        own = sorted((path for path in named if not self._is_the_books(exercise, path)), key=rank)
        alike = (p for p in self.files if first_name_of(p.name.lower()) == exercise.file_name)
        return own + [path for path in alike if path not in named][::-1]


def _scan(root: Path) -> Submission:
    found: list[Path] = []
    real_root = root.resolve()
    entries = 0
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in IGNORED_FOLDERS]
        entries += len(folders) + len(names)
        if entries > MAX_ENTRIES:
            raise RefusedSubmission(f"{root} holds over {MAX_ENTRIES:,} files and folders.")
        for path in (Path(folder, name) for name in names if name.lower().endswith(".cu")):
            if not Path(os.path.realpath(path)).is_relative_to(real_root):
                raise RefusedSubmission(f"{path} is a link that leads out of the submission.")
            if path.is_file():
                found.append(path)
    return Submission(root, tuple(sorted(found)))


@contextmanager
def open_submission(path: Path) -> Iterator[Submission]:
    if path.is_dir():
        yield _scan(path.absolute())
        return
    if not path.is_file():
        raise RefusedSubmission(f"the submission {path} is not a folder or a file.")
    if path.suffix.lower() == ".cu":
        yield Submission(path.absolute().parent, (path.absolute(),))
        return
    with scratch_folder() as folder:
        if reason := Unpacker(folder, opens_nested=False).unpack(path):
            raise RefusedSubmission(f"{path} is refused: {reason}.")
        yield replace(_scan(folder), archive=path.absolute())


# OLD
MAX_DEPTH, MAX_UNPACKED_BYTES = unpacking.MAX_DEPTH, unpacking.MAX_UNPACKED_BYTES
SOURCE_SUFFIXES = unpacking.SOURCE_SUFFIXES
IGNORED_FOLDERS, MAX_ENTRIES = unpacking.IGNORED_FOLDERS, unpacking.MAX_ENTRIES


def safe_path(entry: zipfile.ZipInfo) -> None:
    if problem := unpacking._zip_problem(entry):
        raise ValueError(problem)
