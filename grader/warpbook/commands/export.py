from pathlib import Path
from typing import Annotated

import typer

from warpbook.base.errors import EXIT_FAILED, WarpbookError


def command(
    course_file: Annotated[Path, typer.Option("--course", metavar="FILE", help="The course.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="A new folder, or a .zip.")],
    name: Annotated[
        str | None, typer.Option("--assignment", metavar="ID", help="If the course has several.")
    ] = None,
    prove: Annotated[
        bool, typer.Option("--prove", help="First try every known answer in the edition itself.")
    ] = False,
    open_baselines: Annotated[
        bool, typer.Option("--open-baselines", help="Ship baselines as source, not compiled.")
    ] = False,
    gradescope: Annotated[
        bool, typer.Option("--gradescope", help="Make Gradescope's autograder zip instead.")
    ] = False,
    minutes: Annotated[
        int, typer.Option(min=2, max=40, help="With --gradescope: the timeout that is set there.")
    ] = 10,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="With --gradescope: grade even with no sandbox.")
    ] = False,
) -> None:
    """Make an assignment's student edition, or its Gradescope autograder."""
    from warpbook.base.console import make_console, printable
    from warpbook.base.files import write_atomically
    from warpbook.base.workspace import Workspace
    from warpbook.content.catalogue import Catalogue
    from warpbook.content.course import Course
    from warpbook.handout import editions, proof
    from warpbook.handout.files import withheld, write_files, zipped
    from warpbook.toolchain.session import Session
    from warpbook.verification.report import print_verification

    as_zip = out.suffix.lower() == ".zip"
    if gradescope and (prove or open_baselines or not as_zip):
        raise WarpbookError(
            "--gradescope needs --out FILE.zip, and takes neither --prove nor --open-baselines."
        )
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise WarpbookError(f"{out} is there already.", "Remove it, or name another.")
    course, stock = Course.read(course_file), Workspace.find()
    assignment, workspace = course.assignment(name), course.workspace(stock)
    exercises = course.exercises(assignment, Catalogue.load(workspace))
    if gradescope and course.backend != "sim":
        raise WarpbookError('Gradescope has no GPU, so the course needs backend = "sim".')
    if gradescope and assignment.late.slip_days:
        raise WarpbookError(
            "Gradescope's autograder sees one assignment, so it cannot count a term's slip days.",
            f"Give {assignment.id} `late = {{ slip_days = 0 }}`, or grade it with grade-class.",
        )
    handout = editions.Handout(course, assignment, stock, exercises)

    if gradescope:
        files = editions.autograder(handout, minutes=minutes, unconfined=unconfined)
    else:
        session = Session.open("sim", workspace=stock)
        files = editions.student_edition(handout, session, open_baselines=open_baselines)
    if prove:
        console, sound = make_console(), True
        for verification in proof.prove(handout, files):
            print_verification(console, verification, every=True)
            sound = sound and verification.status == "passed"
        if not sound:
            console.print("The edition misjudges an answer, so it was not written.")
            raise typer.Exit(EXIT_FAILED)
    if as_zip:
        top = "" if gradescope else f"{assignment.id}/"
        write_atomically(out, zipped({top + path: content for path, content in files.items()}))
    else:
        write_files(out, files)
    for exercise in exercises:
        if not gradescope and (names := withheld(exercise)):
            print(printable(f"Left out of {exercise.id}, as drafts or notes: {', '.join(names)}."))
    audience = "Gradescope only: it holds the hidden checks" if gradescope else "students"
    print(printable(f"Wrote {out}, for {audience}."))
