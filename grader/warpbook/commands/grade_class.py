from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warpbook.base.errors import EXIT_ERROR, EXIT_FAILED, EXIT_PASSED, WarpbookError
from warpbook.commands._options import BackendChoice, ExercisesArgument, JobsOption, SeedOption

if TYPE_CHECKING:
    from warpbook.classroom.grades import Grade
    from warpbook.classroom.tasks import Task
    from warpbook.content.course import Assignment
    from warpbook.content.manifest import Exercise

_MOST_REMARKS = 20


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
    from warpbook.base.console import announce
    from warpbook.base.files import write_atomically
    from warpbook.classroom import slurm
    from warpbook.classroom.download import open_download
    from warpbook.classroom.gradebook import Gradebook
    from warpbook.classroom.overrides import read_overrides
    from warpbook.classroom.preparation import Syllabus, must_be_confined, prove_gpu
    from warpbook.classroom.run import ClassRun
    from warpbook.classroom.store import Store
    from warpbook.classroom.tasks import checks_keys, grade_task, run_here
    from warpbook.content.edition import EDITION_FILE
    from warpbook.grading.batch import build_checks
    from warpbook.toolchain.session import Session

    if (assignment and not course) or (column and not gradebook):
        raise WarpbookError("--assignment goes with --course, and --column with --gradebook.")
    if slurm_option and executor is not Executor.slurm:
        raise WarpbookError("--slurm-option goes with --executor slurm.")
    store = Store(out.resolve())
    filled = store.root / f"upload{gradebook.suffix}" if gradebook else None
    if source.resolve().is_relative_to(store.root) and source.is_dir():
        raise WarpbookError("--out must not be, or hold, the folder of submissions.")
    if gradebook and gradebook.resolve() in (filled, store.root / "grades.csv"):
        raise WarpbookError(f"a report would replace {gradebook}; move it elsewhere.")
    if (store.root / EDITION_FILE).exists():
        announce(f"{out} is also a student edition. It now holds grades, so do not hand it out.")
    if executor is Executor.slurm:
        slurm.load_submitit()
    asked = (names or [], backend.value if backend else None)
    syllabus = (
        Syllabus.of_course(course, assignment, *asked) if course else Syllabus.of_book(*asked)
    )
    sheet = Gradebook(gradebook, column, syllabus.assignment.title) if gradebook else None

    with open_download(source, out, syllabus.folder_names) as download, store.exclusively():
        for stray in download.strays[:_MOST_REMARKS]:
            announce(f"Left out {stray}, which belongs to no student.")
        overrides = read_overrides(out / "overrides.toml", [e.id for e in syllabus.catalogue])
        session = Session.open(syllabus.backend, workspace=syllabus.workspace, jobs=jobs)
        hidden = (source.resolve(), store.root, *syllabus.secrets)
        if not unconfined:
            session = must_be_confined(session, hidden)
        exercises, chosen = syllabus.runnable(session), session.backend.name

        def execute(tasks: Sequence[Task]) -> None:
            build_checks(session, [e for e in exercises if _is_answered(e, tasks)])
            prove_gpu(session, exercises[0])
            if executor is Executor.slurm:
                job = slurm.NodeJob(
                    session.workspace, chosen, None if unconfined else hidden, store
                )
                slurm.run_on_slurm(job, tasks, jobs, slurm.parse_options(slurm_option or []))
            else:
                run_here(tasks, lambda *given: grade_task(session, store, *given), session.jobs)

        keys = checks_keys(session, exercises)
        run = ClassRun(
            store, syllabus.assignment, exercises, keys, chosen, store.seed(seed), overrides
        )
        grades = run.grade(download.students, execute, student or [], regrade=regrade)
        run.write_reports(grades)
        if sheet and filled:
            content, remarks = sheet.filled(grades)
            write_atomically(filled, content)
            for remark in remarks:
                announce(f"{filled.name}: {remark}")
        status = _conclude(grades, syllabus.assignment, out)
    raise typer.Exit(status)


def _is_answered(exercise: Exercise, tasks: Sequence[Task]) -> bool:
    from warpbook.classroom.staging import HandedIn

    own = (task for task in tasks if task.exercise is exercise)
    return any(HandedIn.at(task.files).candidates(exercise) for task in own)


def _conclude(grades: Sequence[Grade], assignment: Assignment, out: Path) -> int:
    from collections import Counter

    from warpbook.base.console import printable

    statuses: Counter[str] = Counter()
    remarks = undated = undecided = 0
    for grade in grades:
        for remark in grade.attention:
            if (remarks := remarks + 1) <= _MOST_REMARKS:
                print(printable(f"{grade.name}: {remark}"))
        statuses.update(result["status"] for result in grade.exercises)
        undated += grade.lateness.days is None
        undecided += grade.total is None
    if remarks > _MOST_REMARKS:
        print(f"... and {remarks - _MOST_REMARKS} more, which the class page lists.")
    if undated and assignment.late.percent_per_day:
        print(f"No time of submission is known for {undated}; set `days_late` in overrides.toml.")
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(
        printable(f"{counts}. Open {out / 'index.html'}; the grades are in grades.csv beside it.")
    )
    if undecided:
        return EXIT_ERROR
    return EXIT_PASSED if set(statuses) == {"passed"} else EXIT_FAILED
