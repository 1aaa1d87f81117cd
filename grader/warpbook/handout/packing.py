"""Gathers a student's answers, with the headers that they include."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import read_text
from warpbook.content.manifest import Exercise
from warpbook.grading.answer_files import is_unstarted, other_files
from warpbook.grading.unpacking import SOURCE_SUFFIXES
from warpbook.handout.files import Files


@dataclass
class Parcel:
    files: Files = field(default_factory=dict)
    packed: list[Exercise] = field(default_factory=list)
    untouched: list[Exercise] = field(default_factory=list)
    missing: list[Exercise] = field(default_factory=list)


def gather(work: Path, exercises: Sequence[Exercise]) -> Parcel:
    parcel, root = Parcel(), work.resolve()
    for exercise in exercises:
        if not exercise.answer.exists():
            parcel.missing.append(exercise)
            continue
        text = read_text(exercise.answer)
        if is_unstarted(exercise, text, exercise.answer):
            parcel.untouched.append(exercise)
            continue
        parcel.packed.append(exercise)
        parcel.files[os.path.relpath(exercise.answer, work)] = exercise.answer.read_bytes()
        for header, content in other_files(exercise, text, exercise.answer).files.items():
            if not header.is_relative_to(root):
                raise WarpbookError(
                    f"{exercise.file_name} includes {header}, which the grader will not have.",
                    f"Move it beside {exercise.file_name}.",
                )
            if header.suffix.lower() not in SOURCE_SUFFIXES:
                raise WarpbookError(
                    f"{exercise.file_name} includes {header.name}, which graders do not unpack.",
                    "Give it a name that ends in .cuh or .h.",
                )
            parcel.files[str(header.relative_to(root))] = content
    return parcel


def find_written(work: Path, exercises: Sequence[Exercise], name: str) -> Path | None:
    """A written answer lies in the top folder or beside an exercise, in any letter case."""
    folders = (work, *(exercise.answer.parent for exercise in exercises))
    found = (p for at in folders for p in at.glob("*") if p.name.lower() == name.lower())
    return max(filter(Path.is_file, found), key=lambda path: path.stat().st_mtime, default=None)
