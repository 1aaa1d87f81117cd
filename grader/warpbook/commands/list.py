from typing import Annotated

import typer

from warpbook.commands._options import BackendChoice, BackendOption, CourseOption


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")] = False,
    backend: BackendOption = BackendChoice.auto,
    course_file: CourseOption = None,
) -> None:
    """List the exercises, with your status and best speedup."""
    import json

    from warpbook.base.console import announce, make_console
    from warpbook.content.course import open_book
    from warpbook.student import progress

    workspace, catalogue = open_book(course_file)
    for problem in catalogue.broken.values():
        announce(f"Left out: {problem}")
    known = progress.load(workspace)
    if as_json:
        exercises = [
            {
                "id": exercise.id,
                "chapter": exercise.chapter,
                "title": exercise.title,
                "path": str(exercise.answer),
                "status": known.status(exercise),
                "best_speedups": known.entry(exercise).best_speedups,
            }
            for exercise in catalogue
        ]
        print(json.dumps({"format": 1, "exercises": exercises}, indent=2))
        return

    from warpbook.student import study
    from warpbook.student.listing import print_listing
    from warpbook.toolchain.session import Session

    if known.rebuilding:
        announce("The progress file was damaged, so your answers are being checked again.")
        study.catch_up(Session.open(backend.value), study.unrecorded(known, catalogue))
        known = progress.load(workspace)
    current = progress.current_exercise(workspace, catalogue)
    print_listing(make_console(), catalogue, known, current)
