import typer

from warpbook.commands._options import (
    BackendChoice,
    BackendOption,
    CourseOption,
    ExerciseArgument,
    SeedOption,
)


def command(
    name: ExerciseArgument = None,
    backend: BackendOption = BackendChoice.auto,
    seed: SeedOption = None,
    course_file: CourseOption = None,
) -> None:
    """Check your answer to one exercise, and explain what is wrong."""
    from warpbook.base.console import make_console
    from warpbook.content.course import open_book
    from warpbook.grading.results import exit_status
    from warpbook.student import progress
    from warpbook.student.editor import write_editor_settings
    from warpbook.student.live import check_aloud, print_heading
    from warpbook.toolchain.session import Session

    workspace, catalogue = open_book(course_file)
    exercise = catalogue.get(name) if name else progress.current_exercise(workspace, catalogue)
    session = Session.open(backend.value, workspace=workspace)
    write_editor_settings(workspace, catalogue, session.toolchain)
    progress.set_current(workspace, exercise)
    console = make_console()
    print_heading(console, exercise)
    raise typer.Exit(exit_status([check_aloud(console, session, exercise, seed)]))
