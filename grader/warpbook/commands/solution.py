import sys
from typing import Annotated

import typer

from warpbook.base.errors import EXIT_FAILED, WarpbookError
from warpbook.commands._options import CourseOption, ExerciseArgument

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def command(
    name: ExerciseArgument = None,
    force: Annotated[
        bool, typer.Option("--force", "-f", help="Show it although you have not passed yet.")
    ] = False,
    course_file: CourseOption = None,
) -> None:
    """Show how the reference solution differs from your file."""
    import difflib

    from warpbook.base.console import make_console, printable
    from warpbook.base.sources import read_text
    from warpbook.base.workspace import shown
    from warpbook.content.course import open_book
    from warpbook.student import progress

    workspace, catalogue = open_book(course_file)
    exercise = progress.named_or_current(workspace, catalogue, name)
    if not exercise.solution.exists():
        raise WarpbookError(f"this edition of the book has no solution to {exercise.id}.")
    if not (force or progress.load(workspace).entry(exercise).ever_passed):
        situation = f"{exercise.id} has not passed yet, and `warpbook hint` gives less away."
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise WarpbookError(situation, "Add --force to see the solution all the same.")
        if not typer.confirm(f"{situation} Show the solution?"):
            raise typer.Exit(EXIT_FAILED)

    own = read_text(exercise.answer) if exercise.answer.exists() else ""
    texts = (own.split("\n")[:-1], read_text(exercise.solution).split("\n")[:-1])
    names = (shown(exercise.answer), shown(exercise.solution))
    lines = list(difflib.unified_diff(*texts, *names, lineterm=""))
    console = make_console()
    for line in lines or ["Your file is the same as the reference solution."]:
        console.print(printable(line), style=_STYLES.get(line[:1]), soft_wrap=True)
    if exercise.tuned_solution.is_file():
        tuned = printable(shown(exercise.tuned_solution))
        console.print(f"\nA faster one, with what each step gains: {tuned}", soft_wrap=True)
