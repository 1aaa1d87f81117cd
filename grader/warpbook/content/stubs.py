"""The stubs as they were handed out, which the files in exercises/ stop being once edited.

The stock book keeps them in one generated file. An exercise's own stub.cu takes precedence.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from pathlib import Path

import msgspec

from warpbook.base.errors import WarpbookError
from warpbook.base.files import write_atomically
from warpbook.base.json_files import read_json, write_json
from warpbook.base.sources import decode, read_text, same_text
from warpbook.content import workbook
from warpbook.content.manifest import Exercise

STUBS_FILE = Path("grader/checks/stubs.json")
OWN_STUB = "stub.cu"
MORE_STUBS = "stubs"  # A folder beside the checks, for the stubs of `more_files`.


class _Stubs(msgspec.Struct, kw_only=True):
    note: str = "Generated from exercises/ by `warpbook verify --record-stubs`. Do not edit."
    lines: dict[str, list[str]]  # By exercise id.


@functools.cache
def _read(path: Path, _modified: int) -> dict[str, list[str]]:
    return read_json(path, _Stubs).lines


def _recorded(book: Path) -> dict[str, list[str]]:
    path = book / STUBS_FILE
    return _read(path, path.stat().st_mtime_ns) if path.is_file() else {}


def recorded_stub(exercise: Exercise) -> bytes | None:
    """Never the file in exercises/, which may hold a student's answer."""
    if (own := exercise.checks_folder / OWN_STUB).is_file():
        return own.read_bytes()
    lines = _recorded(exercise.book).get(exercise.id)
    return None if lines is None else "\n".join(lines).encode()


def stub_of(exercise: Exercise) -> bytes:
    """In an instructor's own book, which nobody answers in, the file in exercises/ is the stub."""
    if not (exercise.book / "harness").is_dir() and recorded_stub(exercise) is None:
        return exercise.shipped_file.read_bytes()
    if (stub := recorded_stub(exercise)) is None:
        raise WarpbookError(
            f"the stub of {exercise.id} is not in {exercise.book / STUBS_FILE}.",
            f"Its author records it with `warpbook verify {exercise.id} --record-stubs`.",
        )
    return stub


def more_stubs(exercise: Exercise) -> dict[str, bytes]:
    """Those of the manifest's `more_files`, by name."""
    is_answered_in = (exercise.book / "harness").is_dir()
    folder = exercise.checks_folder / MORE_STUBS if is_answered_in else exercise.folder
    paths = (folder / name for name in exercise.more_files)
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def is_untouched(exercise: Exercise, text: str) -> bool:
    """Whether `text` is the stub, or the older one that the student's workbook was given."""
    stub = recorded_stub(exercise)
    if stub is not None and same_text(text, decode(stub)):
        return True
    work = exercise.answer.parents[3]
    handed_out = workbook.handed_out(work).get(str(exercise.answer.relative_to(work)))
    return handed_out == workbook.digest(text.encode())


def record_stubs(book: Path, exercises: Iterable[Exercise]) -> None:
    """Takes the files in exercises/ as the stubs of `exercises`, and drops those of none."""
    ids = {manifest.parent.name for manifest in book.glob("exercises/*/*/exercise.toml")}
    lines = {name: each for name, each in _recorded(book).items() if name in ids}
    for exercise in exercises:
        for name in exercise.more_files:
            stub = (exercise.folder / name).read_bytes()
            write_atomically(exercise.checks_folder / MORE_STUBS / name, stub)
        if (own := exercise.checks_folder / OWN_STUB).exists():
            write_atomically(own, exercise.shipped_file.read_bytes())
        else:
            lines[exercise.id] = read_text(exercise.shipped_file).split("\n")
    write_json(book / STUBS_FILE, _Stubs(lines=dict(sorted(lines.items()))))
