from pathlib import Path
from typing import Annotated

import typer

from warpbook.base.errors import WarpbookError
from warpbook.commands._options import CourseOption


def command(
    name: Annotated[str, typer.Argument(metavar="ID", help="Such as my_kernel.")],
    chapter: Annotated[str, typer.Option(help="An existing chapter, or a new one.")] = "90_extra",
    book: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A course's own book; this checkout if left out."),
    ] = None,
    course_file: CourseOption = None,
) -> None:
    """Start an exercise of your own, from one that passes `verify` as it stands."""
    from warpbook.base.console import printable
    from warpbook.base.workspace import Workspace, shown
    from warpbook.content.catalogue import Catalogue
    from warpbook.content.course import Course
    from warpbook.handout.scaffold import scaffold
    from warpbook.locations import INSTALLED_BOOK

    workspace = Workspace.find()
    if book is None and course_file:
        if not (books := Course.read(course_file).books):
            raise WarpbookError(
                f"{course_file} lists no `books`.",
                "Start one with --book DIR, and then list that folder under `books`.",
            )
        book = books[-1]
    if book is None and workspace.book == INSTALLED_BOOK:
        raise WarpbookError(
            "an installed book is not edited.",
            "Add --book DIR, and list that folder under `books` in your course file.",
        )
    for folder in scaffold(book or workspace.book, Catalogue.load(workspace), chapter, name):
        print(printable(f"Wrote {shown(folder)}/"))
    course = " --course FILE, whose `books` lists that folder" if book else ""
    course = f" --course {course_file}" if course_file else course
    print(f"After each change, run: warpbook verify {name}{course}")
