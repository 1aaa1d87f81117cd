from typing import Annotated

import typer

from warpbook.base.errors import EXIT_ERROR, EXIT_FAILED, EXIT_PASSED, WarpbookError
from warpbook.commands._options import (
    BackendChoice,
    BackendOption,
    CourseOption,
    ExercisesArgument,
    JobsOption,
    JsonOption,
)


def command(
    names: ExercisesArgument = None,
    backend: BackendOption = BackendChoice.auto,
    solutions_only: Annotated[
        bool, typer.Option("--solutions-only", help="Run only the solutions, plain and tuned.")
    ] = False,
    only: Annotated[
        str, typer.Option(metavar="TEXT", help="Run only the variants whose name holds this.")
    ] = "",
    use_cache: Annotated[
        bool, typer.Option("--cache/--no-cache", help="Trust earlier runs of the very same files.")
    ] = True,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seeds the inputs.")] = 1,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show every variant, as for one exercise.")
    ] = False,
    record: Annotated[
        bool, typer.Option("--record-stubs", help="First take the files in exercises/ as stubs.")
    ] = False,
    course_file: CourseOption = None,
    json_file: JsonOption = None,
    jobs: JobsOption = None,
) -> None:
    """Prove exercises sound: right answers pass, and each known mistake fails as stated."""
    from warpbook.base.console import make_console
    from warpbook.base.files import check_writable, is_stdout, write_report
    from warpbook.base.workspace import Workspace
    from warpbook.content.catalogue import Catalogue
    from warpbook.content.course import Course
    from warpbook.content.stubs import record_stubs
    from warpbook.toolchain.session import Session
    from warpbook.verification.report import print_verification, verification_json
    from warpbook.verification.run import Verification, verify

    workspace = Workspace.find()
    if course_file:
        workspace = Course.read(course_file).workspace(workspace)
    catalogue = Catalogue.load(workspace)
    exercises = catalogue.select(names)
    check_writable(json_file)
    if record:
        if course_file or not names:
            raise WarpbookError(
                "--record-stubs needs the exercises named, and no --course.",
                "In a course's own book, the file in exercises/ is the stub already.",
            )
        record_stubs(workspace.book, exercises)
    session = Session.open(backend.value, workspace=workspace, jobs=jobs)
    console = make_console(stderr=is_stdout(json_file))

    done = [] if names else [Verification(name, [why]) for name, why in catalogue.broken.items()]
    for verification in done:
        print_verification(console, verification, every=False)
    for verification in verify(
        session, exercises, seed=seed, solutions_only=solutions_only, only=only, use_cache=use_cache
    ):
        print_verification(console, verification, every=verbose or len(exercises) == 1)
        done.append(verification)
    if json_file:
        write_report(json_file, verification_json(session.backend.name, seed, done))

    statuses = [verification.status for verification in done]
    failed = statuses.count("failed") + statuses.count("error")
    console.print(
        f"{statuses.count('passed')} passed, {failed} failed, {statuses.count('skipped')} skipped"
    )
    raise typer.Exit(EXIT_ERROR if "error" in statuses else EXIT_FAILED if failed else EXIT_PASSED)
