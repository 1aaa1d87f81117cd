"""Gathers a student's answers, with the headers that they include."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.base.includes import local_headers
from warpbook.base.sources import read_text
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import is_untouched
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
        if is_untouched(exercise, text):
            parcel.untouched.append(exercise)
            continue
        parcel.packed.append(exercise)
        parcel.files[os.path.relpath(exercise.answer, work)] = exercise.answer.read_bytes()
        for header, content in local_headers(text, exercise.answer.parent, ()).files.items():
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
