"""A submission: a file, a folder or an archive that holds <id>.cu at any depth."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from warpbook.base.errors import AnswerError, WarpbookError
from warpbook.base.scratch import scratch_folder
from warpbook.base.sources import read_text, without_comments
from warpbook.content.manifest import Exercise
from warpbook.grading.unpacking import (
    IGNORED_FOLDERS,
    MAX_ENTRIES,
    Unpacker,
    copy_number,
    first_name_of,
    may_be_answer,
)

_BOOK_FOLDERS = ("solutions", "grader", "harness", "tests", "benchmarks", "build")
_NEARLY = 0.9  # Takes kernel for kernels, but not kernel_a for kernel_b.
_DEFINITION = re.compile(r"\b(\w+)\s*\([^;{}]{0,2000}\)\s*\{")


def letters_of(file_name: str) -> str:
    """The same for vector_add.cu.txt, VectorAdd.cu and vector-add (1).cpp."""
    return re.sub(r"[^a-z0-9]", "", first_name_of(file_name).lower().partition(".")[0])


def part_named(exercise: Exercise, file_name: str) -> str | None:
    """The one of the exercise's `more_files` that has this name, or nearly."""
    names = {letters_of(each): each for each in exercise.more_files}
    nearest = difflib.get_close_matches(
        letters_of(file_name), [*names, letters_of(exercise.id)], 1, _NEARLY
    )
    return names.get(nearest[0]) if nearest else None


def _defined_in(path: Path) -> set[str]:
    try:
        return set(_DEFINITION.findall(without_comments(read_text(path), keep_literals=False)))
    except (WarpbookError, OSError):
        return set()


class RefusedSubmission(AnswerError):
    pass


@dataclass(frozen=True)
class Submission:
    root: Path
    files: tuple[Path, ...]  # Every file that may be an answer.
    archive: Path | None = None  # What `root` was unpacked from.
    chosen: tuple[Path, ...] = ()  # Files that an instructor chose, in place of the likeliest.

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

    def age(self, path: Path) -> int:
        """0 for the newest upload, where that is known."""
        return 0

    def _is_elsewhere_in_a_book(self, exercise: Exercise, path: Path) -> bool:
        """Baselines, tests and other exercises' files may define the same functions."""
        for folder in (each for each in path.parents if each.is_relative_to(self.root)):
            if folder.name == "exercises" and path.stem == path.parent.name != exercise.id:
                return True
            if folder != self.root and folder.name in _BOOK_FOLDERS:
                return (folder.parent / "exercises").is_dir()
        return False

    @cached_property
    def _definitions(self) -> dict[Path, set[str]]:
        return {}

    def _is_near_miss(self, exercise: Exercise, path: Path) -> bool:
        """Whether it has nearly the exercise's name, or defines all of its functions."""
        if self._is_elsewhere_in_a_book(exercise, path) or part_named(exercise, path.name):
            return False
        if letters_of(path.name) == letters_of(exercise.id):
            return True
        if path not in self._definitions:
            self._definitions[path] = _defined_in(path)
        wanted = {
            re.split(r"\W", each.partition("(")[0].strip())[-1] for each in exercise.signatures
        }
        return wanted <= self._definitions[path]

    def candidates(self, exercise: Exercise) -> list[Path]:
        """The files that could be the answer, the likeliest first. Near misses come last."""
        chosen = [path for path in self.chosen if not part_named(exercise, path.name)]
        return chosen or self._answers(exercise)

    def _answers(self, exercise: Exercise) -> list[Path]:

        def rank(path: Path) -> tuple[bool, bool, int, Path]:
            folders = path.relative_to(self.root).parts[:-1]
            in_its_place = folders[-3:] == ("exercises", exercise.chapter, exercise.id)
            return (not in_its_place, path.name != exercise.file_name, len(folders), path)

        named = [path for path in self.files if path.name.lower() == exercise.file_name]
        own = sorted((path for path in named if not self._is_the_books(exercise, path)), key=rank)
        alike = (p for p in self.files if first_name_of(p.name.lower()) == exercise.file_name)
        copies = [path for path in alike if path not in named][::-1]
        others = (path for path in self.files if path not in (*named, *copies))
        near = sorted((path for path in others if self._is_near_miss(exercise, path)), key=rank)
        return sorted(own + copies, key=self.age) + sorted(near, key=self.age)

    def part_candidates(self, exercise: Exercise, answer: Path, name: str) -> list[Path]:
        """The files that could be `name`, one of the `more_files` of `answer`, likeliest first."""
        other_versions = {path.parent for path in self._answers(exercise)} - {answer.parent}

        def rank(path: Path) -> tuple[bool, bool, int, bool, int, Path]:
            is_misnamed = first_name_of(path.name).lower() != name.lower()
            is_apart = path.parent != answer.parent
            newness = (self.age(path), is_apart, -copy_number(path.name))
            return (is_misnamed, path.parent in other_versions, *newness, path)

        def named(paths: Iterable[Path]) -> set[Path]:
            return {path for path in paths if part_named(exercise, path.name) == name} - {answer}

        # A submission of one file lists no other, but its parts lie beside it.
        beside = (path for path in answer.parent.iterdir() if may_be_answer(path.name))
        found = named(self.chosen) or named((*self.files, *filter(Path.is_file, beside)))
        return sorted((path for path in found if not self._is_the_books(exercise, path)), key=rank)

    def more_files(self, exercise: Exercise, answer: Path) -> dict[str, Path]:
        """The further files to compile with `answer`. One that was not handed in is left out."""
        found = {name: self.part_candidates(exercise, answer, name) for name in exercise.more_files}
        return {name: paths[0] for name, paths in found.items() if paths}


def _scan(root: Path) -> Submission:
    found: list[Path] = []
    real_root = root.resolve()
    entries = 0
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in IGNORED_FOLDERS]
        entries += len(folders) + len(names)
        if entries > MAX_ENTRIES:
            raise RefusedSubmission(f"{root} holds over {MAX_ENTRIES:,} files and folders.")
        for path in (Path(folder, name) for name in names if may_be_answer(name)):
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
    if may_be_answer(path.name):
        yield Submission(path.absolute().parent, (path.absolute(),))
        return
    with scratch_folder() as folder:
        if reason := Unpacker(folder, opens_nested=False).unpack(path):
            raise RefusedSubmission(f"{path} is refused: {reason}.")
        yield replace(_scan(folder), archive=path.absolute())
