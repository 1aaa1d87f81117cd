from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warpbook.base.errors import EXIT_FAILED, EXIT_PASSED, WarpbookError

if TYPE_CHECKING:
    from warpbook.content.manifest import Exercise
    from warpbook.toolchain.session import Session

HIDDEN = True
_EXIT_SKIPPED = 77  # The tests' SKIP_RETURN_CODE.


def command(
    step: Annotated[str, typer.Argument(help="list, builds or checks.")],
    name: Annotated[str, typer.Argument(metavar="[ID]")] = "",
    source: Path = Path(),
    build: Path = Path("build"),
    backend: str = "auto",
    gpu_arch: int = 0,
    answers: Path | None = None,
    book: list[Path] | None = None,
) -> None:
    """What cmake/Exercises.cmake and its tests call. Not for use by hand."""
    from dataclasses import replace

    from warpbook.base.files import write_atomically
    from warpbook.base.workspace import Workspace
    from warpbook.content.catalogue import Catalogue
    from warpbook.content.overlay import overlaid
    from warpbook.toolchain.backend import choose_backend
    from warpbook.toolchain.build import Build
    from warpbook.toolchain.exercise_list import exercise_list
    from warpbook.toolchain.session import Session

    work = Path(os.environ.get("WARPBOOK_WORK_DIR") or source).absolute()
    stock, books = replace(Workspace.at(source, work), build=build), book or []
    workspace = overlaid(stock, books, whole_exercises=True) if books else stock
    if step == "list":
        toolchain = Build(stock, prebuilt=True).toolchain()
        gpu = None if gpu_arch else choose_backend(backend, toolchain).gpu
        lines = exercise_list(stock, workspace, toolchain, gpu.arch if gpu else gpu_arch)
        write_atomically(build / "exercises.cmake", lines)
        return
    exercise = Catalogue.load(workspace).get(name)
    answer = _only_file(answers, exercise) if answers else _in_place([stock.work, *books], exercise)
    session = Session.open(backend, workspace=workspace, prebuilt=True)
    raise typer.Exit({"builds": _builds, "checks": _checks}[step](session, exercise, answer))


def _only_file(folder: Path, exercise: Exercise) -> Path:
    found = sorted(folder.rglob(exercise.file_name))
    if len(found) != 1:
        raise WarpbookError(
            f"{folder} holds {len(found)} files named {exercise.file_name}, not one.",
            " and ".join(map(str, found)),
        )
    return found[0]


def _in_place(books: Sequence[Path], exercise: Exercise) -> Path:
    paths = [book / exercise.shipped_file.relative_to(exercise.book) for book in books]
    return next((path for path in reversed(paths) if path.exists()), paths[0])


def _builds(session: Session, exercise: Exercise, answer: Path) -> int:
    from warpbook.base.console import printable
    from warpbook.base.sources import Source
    from warpbook.grading.programs import compile_answer, missing_libraries
    from warpbook.toolchain.compiler import CompileFailure

    try:
        if not missing_libraries(session, exercise):
            compile_answer(session, exercise, Source.read(answer), session.jobs)
    except CompileFailure as failure:
        print(printable(f"{failure.log}\n{answer} does not compile."))
        return EXIT_FAILED
    return EXIT_PASSED


def _checks(session: Session, exercise: Exercise, answer: Path) -> int:
    from warpbook.base.console import make_console
    from warpbook.grading.answer import grade_answer
    from warpbook.grading.request import Request
    from warpbook.grading.results import exit_status
    from warpbook.reports.text import Narrator

    narrator = Narrator(make_console(), exercise)
    request = Request(jobs=min(2, session.jobs), listener=narrator.on_event, runs_stub=True)
    result = grade_answer(session, exercise, answer, request)
    narrator.conclude(result)
    return _EXIT_SKIPPED if result.status == "skipped" else exit_status([result])
