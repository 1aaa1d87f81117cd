from pathlib import Path
from typing import Annotated

import typer

from warpbook.commands._options import CourseOption


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the pages.")],
    course_file: CourseOption = None,
) -> None:
    """Write the lessons and the glossary as static pages, without solutions."""
    from warpbook.base.console import printable
    from warpbook.base.errors import WarpbookError
    from warpbook.base.units import counted
    from warpbook.content.course import Course, open_book
    from warpbook.handout.site import site_pages, write_site

    _, catalogue = open_book(course_file)
    exercises, title = list(catalogue), "warpbook"
    if course_file:
        course = Course.read(course_file)
        ids = {e.id for each in course.assignments for e in course.exercises(each, catalogue)}
        exercises, title = [each for each in catalogue if each.id in ids], course.title
    elif catalogue.broken:
        raise WarpbookError(next(iter(catalogue.broken.values())))
    write_site(out, site_pages(exercises, title))
    print(printable(f"Wrote {counted(len(exercises), 'lesson')}. Open {out / 'index.html'}"))
