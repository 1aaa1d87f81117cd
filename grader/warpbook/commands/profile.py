"""`warpbook profile`: where the time of an answer or a program goes."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warpbook.base.errors import EXIT_FAILED, EXIT_PASSED, WarpbookError
from warpbook.commands._options import BackendChoice, BackendOption, CourseOption, complete_exercise
from warpbook.commands._program_options import (
    ArchOption,
    DefinesOption,
    IncludesOption,
    LibrariesOption,
    LimitScaleOption,
    NvccFlagsOption,
    ProgramCommand,
    parse_arch,
    program_arguments,
)

if TYPE_CHECKING:
    from warpbook.profile.collect import Collected

COMMAND_CLASS = ProgramCommand

_MOST_MISTAKES = 3


def command(
    context: typer.Context,
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID | FILE.cu... [-- ARGS]]",
            help="An exercise, or a program's files; the current exercise if left out.",
            autocompletion=complete_exercise,
            show_default=False,
        ),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the page here, not under .warpbook/profiles."),
    ] = None,
    backend: BackendOption = BackendChoice.auto,
    defines: DefinesOption = None,
    includes: IncludesOption = None,
    libraries: LibrariesOption = None,
    nvcc_flags: NvccFlagsOption = None,
    arch: ArchOption = None,
    limit_scale: LimitScaleOption = 1,
    devices: Annotated[int, typer.Option(min=1, max=4, help="How many GPUs a program sees.")] = 2,
    course_file: CourseOption = None,
) -> None:
    """Show where the time goes, by the simulator's cost model."""
    from warpbook.base.files import check_page_path
    from warpbook.base.sources import Source
    from warpbook.content.course import open_book
    from warpbook.grading.whole_program import build_program, read_sources
    from warpbook.profile import collect, nsight
    from warpbook.student import progress
    from warpbook.toolchain.nvcc_flags import NvccFlags
    from warpbook.toolchain.session import Session

    check_page_path(html)
    workspace, catalogue = open_book(course_file)
    folder = workspace.state / "profiles"
    files = [Path(target) for target in targets or ()]
    arguments = program_arguments(context)
    exercise = None
    if not files or (len(files) == 1 and not files[0].suffix):
        exercise = progress.named_or_current(workspace, catalogue, targets[0] if targets else None)
    elif len(files) == 1:  # An exercise's file has no main, so it stands for its exercise.
        path = files[0].resolve()
        owners = (each for each in catalogue if each.file_name == path.name)
        exercise = next((e for e in owners if path in (e.answer, e.solution)), None)

    on_gpu: list[str] = []
    if exercise:
        if defines or includes or libraries or nvcc_flags or arguments:
            raise WarpbookError("Flags and arguments are for a program, not for an exercise.")
        source = Source.read(files[0] if files and files[0].suffix else exercise.answer)
        session = Session.open(backend.value, workspace=workspace)
        if exercise.libraries and session.backend.gpu:  # Only a GPU runs a library's own kernels.
            on_gpu = nsight.answer_on_gpu(session, exercise, source, "")
            typer.echo("\n".join(nsight.commands(on_gpu, None, source.path, folder)))
            return
        collected = collect.profile_answer(session, exercise, source)
        if collected.profile and session.backend.gpu:
            on_gpu = nsight.answer_on_gpu(session, exercise, source, collected.profile.case)
    else:
        flags = NvccFlags.read([*(nvcc_flags or ()), *(f"-l={name}" for name in libraries or ())])
        sources, target = (
            read_sources(files, includes or (), defines or (), flags),
            parse_arch(arch),
        )
        source, session = sources[0], Session.open(backend.value, workspace=workspace)
        collected = collect.profile_program(
            session,
            sources,
            arguments,
            arch=target,
            flags=flags,
            limit_scale=limit_scale,
            devices=devices,
        )
        if collected.profile and session.backend.gpu:
            program = build_program(session, sources, arch=target, flags=flags)
            on_gpu = [str(program.executable), *arguments]

    if collected.profile and on_gpu:
        commands = nsight.commands(on_gpu, collected.profile, source.path, folder)
        collected = replace(collected, profile=replace(collected.profile, commands=commands))
    _show(collected, html or folder / f"{source.path.stem}.html")
    raise typer.Exit(EXIT_FAILED if collected.mistakes or collected.exit_code else EXIT_PASSED)


def _show(collected: Collected, page_path: Path) -> None:
    from warpbook.base.console import make_console, printable
    from warpbook.base.files import write_atomically
    from warpbook.base.workspace import shown
    from warpbook.diagnostics import render_rich
    from warpbook.profile import page, terminal

    console = make_console()
    for mistake in collected.mistakes[:_MOST_MISTAKES]:
        console.print(render_rich(mistake, None if console.soft_wrap else console.width))
        console.print()
    if collected.exit_code:
        console.print(f"The program ended with status {collected.exit_code}.\n")
    if collected.profile is None:
        return
    if collected.mistakes:
        console.print("Put that right first: a wrong kernel's profile can mislead.\n")
    for line in terminal.summary(collected.profile):
        console.print(line)
    if collected.profile.commands:
        console.print("\nTo measure the same on your GPU:", style="bold")
    for command_line in collected.profile.commands:
        console.print(f"  {printable(command_line)}", soft_wrap=True)
    write_atomically(page_path, page.render(collected.profile, collected.mistakes))
    where = printable(shown(page_path.absolute()))
    console.print(f"\nEvery line, its accesses and the timeline: {where}", soft_wrap=True)
