from warpbook.commands._options import BackendChoice, BackendOption, CourseOption, ExerciseArgument


def command(
    name: ExerciseArgument = None,
    backend: BackendOption = BackendChoice.auto,
    course_file: CourseOption = None,
) -> None:
    """Show the next hint: first on what the checks found, then the exercise's own three."""
    from warpbook.base.activity import activity
    from warpbook.base.console import make_console
    from warpbook.content.course import open_book
    from warpbook.student import progress, study
    from warpbook.student.hints import print_hints, take_hint
    from warpbook.toolchain.session import Session

    workspace, catalogue = open_book(course_file)
    exercise = progress.named_or_current(workspace, catalogue, name)
    if progress.load(workspace).status(exercise) == "edited":
        session = Session.open(backend.value, workspace=workspace)
        with activity("Checking your file first") as shown:
            study.check(session, exercise, listener=lambda _: shown.update())
    print_hints(make_console(), take_hint(workspace, exercise))
