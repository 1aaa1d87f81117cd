from __future__ import annotations

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from warpbook.base.errors import WarpbookError
from warpbook.commands._options import BackendChoice, ExercisesArgument, JobsOption, SeedOption


class Executor(str, Enum):
    local = "local"
    slurm = "slurm"


def command(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="ZIP_OR_DIR",
            help="A folder of students, or a Canvas, Moodle or Blackboard download.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where grades and evidence are kept.")],
    names: ExercisesArgument = None,
    course: Annotated[Path | None, typer.Option(metavar="FILE", help="The course file.")] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="ID", help="Which of the course's assignments.")
    ] = None,
    backend: Annotated[
        BackendChoice | None,
        typer.Option(help="Where to run; the course's back end, or else sim, if left out."),
    ] = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A gradebook or worksheet to fill in.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The gradebook's column for these grades.")
    ] = None,
    groups: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV of groups, whose members share a mark."),
    ] = None,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Give 0 to those who handed nothing in.")
    ] = False,
    similarity: Annotated[
        bool, typer.Option("--similarity", help="Also show the answers that look alike.")
    ] = False,
    student: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Grade only this student, afresh. May be repeated."),
    ] = None,
    regrade: Annotated[
        bool, typer.Option("--regrade", help="Also redo the grades of an earlier warpbook.")
    ] = False,
    executor: Annotated[Executor, typer.Option(help="Where the work runs.")] = Executor.local,
    slurm_option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="An option for sbatch. May be repeated."),
    ] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Let students' code run with your rights.")
    ] = False,
    seed: SeedOption = None,
    jobs: JobsOption = None,
) -> None:
    """Grade a class. Run again, it grades only what is new or has changed."""
    from warpbook.classroom.grade_class import Order, grade_class
    from warpbook.classroom.preparation import Syllabus
    from warpbook.classroom.slurm import parse_options

    if (assignment and not course) or (column and not gradebook):
        raise WarpbookError("--assignment goes with --course, and --column with --gradebook.")
    if slurm_option and executor is not Executor.slurm:
        raise WarpbookError("--slurm-option goes with --executor slurm.")
    if zero_missing and not (gradebook or groups):
        raise WarpbookError("--zero-missing needs --gradebook, which says who is in the class.")
    asked = (names or [], backend.value if backend else None)
    syllabus = (
        Syllabus.of_course(course, assignment, *asked) if course else Syllabus.of_book(*asked)
    )
    order = Order(
        source=source,
        out=out,
        gradebook=gradebook,
        column=column,
        groups=groups,
        students=student or [],
        regrade=regrade,
        zero_missing=zero_missing,
        similarity=similarity,
        unconfined=unconfined,
        slurm_options=parse_options(slurm_option or []) if executor is Executor.slurm else None,
        seed=seed,
        jobs=jobs,
    )
    raise typer.Exit(grade_class(syllabus, order))
