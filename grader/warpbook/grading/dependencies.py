"""What a verdict depends on, apart from the answer and the seed."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

from warpbook.base.cache import key_of
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import recorded_stub
from warpbook.grading.programs import why_it_cannot_run
from warpbook.locations import PACKAGE
from warpbook.toolchain.session import Session

# These list what does not count, so that a new package, file or key counts until it is listed.
_OTHER_PACKAGES = (
    "book",
    "commands",
    "student",
    "profile",
    "pages",
    "bench",
    "handout",
    "classroom",
)
_OTHER_FILES = ("README.md", "figure.svg", "exercise.toml", "answers.toml")
_OTHER_FIELDS = ("title", "order", "hints", "finding_hints")


def _digest(root: Path, paths: Iterable[Path]) -> str:
    """Leaves out what editors and Python drop beside the files."""
    names = sorted(path.relative_to(root) for path in paths if path.is_file())
    return key_of(
        part
        for name in names
        if not (name.name.startswith(".") or name.name.endswith(("~", ".pyc")))
        for part in (str(name), (root / name).read_bytes())
    )


@functools.cache
def _warpbook_digest(book: Path) -> str:
    packages = [each for each in PACKAGE.iterdir() if each.name not in _OTHER_PACKAGES]
    python = [*packages, *(path for package in packages for path in package.rglob("*"))]
    native = [book / "CMakeLists.txt", *book.glob("cmake/*"), *book.glob("harness/**/*")]
    return _digest(PACKAGE, python) + _digest(book, native)


def checks_digest(session: Session, exercise: Exercise) -> str:
    """The same on every machine that has the same files, back end and version of CUDA."""
    ignored = (*_OTHER_FILES, exercise.file_name)
    folders = (exercise.folder, exercise.checks_folder)
    values = [getattr(exercise, f.name) for f in fields(exercise) if f.name not in _OTHER_FIELDS]
    return key_of(
        [
            _warpbook_digest(session.workspace.stock_book),
            *(_digest(at, (p for p in at.rglob("*") if p.name not in ignored)) for at in folders),
            recorded_stub(exercise) or b"",
            repr([value for value in values if not isinstance(value, Path)]),
            session.backend.name,
            session.toolchain.cuda_version,
            why_it_cannot_run(session, exercise),
            "confined" if session.runner_sandbox else "",
        ]
    )
