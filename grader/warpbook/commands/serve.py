from typing import Annotated

import typer

from warpbook.commands._options import BackendChoice, BackendOption, CourseOption, ExerciseArgument


def command(
    name: ExerciseArgument = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8632,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the URL.")] = False,
    backend: BackendOption = BackendChoice.auto,
    course_file: CourseOption = None,
) -> None:
    """Show the lessons, each save's check and a replay of your threads in a browser."""
    import os
    import threading
    import webbrowser

    from warpbook.base.console import announce
    from warpbook.content.course import open_book
    from warpbook.student import progress
    from warpbook.student.checker import Checker, get_ready
    from warpbook.student.web.server import Server
    from warpbook.toolchain.session import Session

    workspace, catalogue = open_book(course_file)
    named = catalogue.get(name) if name else None
    server = Server(port)
    session = Session.open(backend.value, workspace=workspace)
    get_ready(session, catalogue)
    exercise = named or progress.current_exercise(workspace, catalogue)
    with Checker(session, catalogue, exercise) as checker:
        print(server.url, flush=True)
        announce("Open that address, and edit in your own editor. Ctrl-C stops the server.")
        if not no_browser:
            os.environ.pop("TERM", None)  # Or a text browser, which shows no replay, may start.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run(checker)
