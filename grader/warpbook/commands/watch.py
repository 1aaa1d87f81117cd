import sys

import typer

from warpbook.base.errors import EXIT_ERROR, EXIT_PASSED
from warpbook.commands._options import BackendChoice, BackendOption, CourseOption, ExerciseArgument


def command(
    name: ExerciseArgument = None,
    backend: BackendOption = BackendChoice.auto,
    course_file: CourseOption = None,
) -> None:
    """Check your current exercise on each save. This is what runs with no command."""
    from warpbook.base.console import make_console
    from warpbook.content.course import open_book
    from warpbook.grading.programs import build_targets
    from warpbook.student import progress
    from warpbook.student.checker import Checker, get_ready
    from warpbook.student.live import check_aloud
    from warpbook.student.watch import screen
    from warpbook.toolchain.session import Session

    workspace, catalogue = open_book(course_file)
    named = catalogue.get(name) if name else None
    session = Session.open(backend.value, workspace=workspace)
    get_ready(session, catalogue)
    exercise = named or progress.current_exercise(workspace, catalogue)

    console = make_console()
    if sys.stdin.isatty() and sys.stdout.isatty() and not console.is_dumb_terminal:
        from warpbook.student.watch.app import Watch

        with Checker(session, catalogue, exercise) as checker:
            watch = Watch(checker, course_file)
            watch.run(mouse=False)  # The terminal keeps selecting text and opening paths.
        raise typer.Exit(watch.return_code or EXIT_PASSED)

    session.build.ensure(*build_targets(session, exercise))
    screen.print_place(console, exercise)
    result = check_aloud(console, session, exercise)
    known = progress.load(workspace)
    console.print(screen.progress_bar(catalogue, known, console.width))
    following = known.next_exercise(catalogue, after=exercise)
    if result.status in progress.DONE and following:
        progress.set_current(workspace, following)
        console.print(f"Next: {following.id}")
    if result.status == "error":
        raise typer.Exit(EXIT_ERROR)
