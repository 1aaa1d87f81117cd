from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from warpbook.base.errors import EXIT_FAILED, EXIT_PASSED, WarpbookError
from warpbook.commands._options import (
    BackendChoice,
    BackendOption,
    CourseOption,
    ExerciseArgument,
    SeedOption,
)


class Tool(str, Enum):
    trace = "trace"
    cuda_gdb = "cuda-gdb"
    memcheck = "memcheck"
    racecheck = "racecheck"
    initcheck = "initcheck"
    synccheck = "synccheck"


def command(
    name: ExerciseArgument = None,
    thread: Annotated[
        str | None, typer.Option(metavar="X[,Y[,Z]]", help="The threadIdx to follow.")
    ] = None,
    block: Annotated[str | None, typer.Option(metavar="X[,Y[,Z]]", help="Its blockIdx.")] = None,
    launch: Annotated[
        int | None, typer.Option(min=1, help="Which kernel launch, counting from 1.")
    ] = None,
    case: Annotated[
        str | None, typer.Option(help="A case as findings name it, such as 'n = 257'.")
    ] = None,
    tool: Annotated[
        Tool | None,
        typer.Option(help="trace runs on the simulator. The others are NVIDIA's and need a GPU."),
    ] = None,
    whole: Annotated[bool, typer.Option("--all", help="Do not shorten a long trace.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a replay of all the threads, as one page."),
    ] = None,
    seed: SeedOption = None,
    backend: BackendOption = BackendChoice.auto,
    course_file: CourseOption = None,
) -> None:
    """Follow one thread through the smallest failing case, or start a debugger on it."""
    from warpbook.base.console import make_console
    from warpbook.base.files import check_page_path
    from warpbook.content.course import open_book
    from warpbook.student import progress
    from warpbook.student.debugging.guide import Wishes, debug
    from warpbook.student.debugging.target import parse_position
    from warpbook.toolchain.session import Session

    if html and (tool or (thread, block, launch) != (None, None, None)):
        raise WarpbookError("--html shows every thread: choose the block and launch on the page.")
    check_page_path(html)
    wishes = Wishes(
        tool=tool.value if tool else None,
        case=case,
        block=parse_position("--block", block) if block is not None else None,
        thread=parse_position("--thread", thread) if thread is not None else None,
        launch=launch - 1 if launch else None,
        seed=seed,
        whole=whole,
    )
    workspace, catalogue = open_book(course_file)
    exercise = progress.named_or_current(workspace, catalogue, name)
    session = Session.open(backend.value, workspace=workspace)
    console = make_console()
    if html:
        from warpbook.student.replay.saving import write_replay

        is_clean = write_replay(console, session, exercise, wishes, html)
    else:
        is_clean = debug(console, session, exercise, wishes)
    raise typer.Exit(EXIT_PASSED if is_clean else EXIT_FAILED)
