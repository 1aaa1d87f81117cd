from typing import Annotated

import typer

from warpbook.base.errors import EXIT_ERROR, EXIT_PASSED, WarpbookError
from warpbook.commands._options import (
    BackendChoice,
    BackendOption,
    CourseOption,
    ExercisesArgument,
)


def command(
    names: ExercisesArgument = None,
    backend: BackendOption = BackendChoice.gpu,
    course_file: CourseOption = None,
    runs: Annotated[int, typer.Option(min=1, help="How often to time each answer.")] = 3,
) -> None:
    """Time solutions and baselines on your GPU, and propose thresholds for a course file."""
    from warpbook.base.console import announce
    from warpbook.base.workspace import Workspace
    from warpbook.content.catalogue import Catalogue
    from warpbook.content.course import Course
    from warpbook.grading.batch import build_checks
    from warpbook.grading.programs import why_it_cannot_run
    from warpbook.handout.calibration import as_course_table, calibrate
    from warpbook.toolchain.session import Session

    workspace = Workspace.find()
    if course_file:
        workspace = Course.read(course_file).workspace(workspace)
    exercises = [each for each in Catalogue.load(workspace).select(names) if each.speed]
    if not exercises:
        raise WarpbookError("none of these exercises has a speed stage.")
    session = Session.open(backend.value, workspace=workspace)
    build_checks(session, exercises)
    status = EXIT_PASSED
    for exercise in exercises:
        if obstacle := why_it_cannot_run(session, exercise):
            announce(f"Skipped {exercise.id}: {obstacle}.")
            continue
        try:
            found = calibrate(session, exercise, runs if session.backend.gpu else 1)
        except WarpbookError as error:
            announce(str(error))
            status = EXIT_ERROR
            continue
        print(as_course_table(exercise, found), flush=True)
    raise typer.Exit(status)
