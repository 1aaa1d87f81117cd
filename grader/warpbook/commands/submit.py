from pathlib import Path
from typing import Annotated

import typer

from warpbook.base.errors import WarpbookError
from warpbook.commands._options import CourseOption, ExercisesArgument


def command(
    names: ExercisesArgument = None,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Where to write.")] = Path(
        "submission.zip"
    ),
    course_file: CourseOption = None,
) -> None:
    """Pack your answers into a zip to hand in, and list those that are untouched or missing."""
    from warpbook.base.console import printable
    from warpbook.base.files import write_atomically
    from warpbook.base.workspace import shown
    from warpbook.content.course import Course, open_book
    from warpbook.content.edition import read_edition
    from warpbook.handout.files import zipped
    from warpbook.handout.packing import find_written, gather
    from warpbook.student import progress

    if out.suffix.lower() != ".zip":
        raise WarpbookError(f"{out} must end in .zip.")
    workspace, catalogue = open_book(course_file)
    parcel = gather(workspace.work, catalogue.select(names))
    edition = read_edition(workspace.book)
    assignments = Course.read(course_file).assignments if course_file else ()
    written = [*(edition.written if edition else ()), *(n for a in assignments for n in a.written)]
    known = progress.load(workspace)
    for exercise in parcel.packed:
        status = known.status(exercise)
        told = "not checked since your last edit" if status == "edited" else f"last check: {status}"
        print(f"Packed: {exercise.id} ({told})")
    for word, left_out in (("Untouched", parcel.untouched), ("Missing", parcel.missing)):
        if left_out:
            print(f"{word}: {', '.join(exercise.id for exercise in left_out)}")
    for name in dict.fromkeys(written):
        if path := find_written(workspace.work, catalogue.exercises, name):
            parcel.files[name] = path.read_bytes()
            print(printable(f"Packed: {shown(path)}"))
        else:
            print(printable(f"Missing: {name}. Save it in {workspace.work}, and submit again."))
    if not parcel.files:
        raise WarpbookError("there is no answer to hand in yet, so no zip was written.")
    write_atomically(out, zipped(parcel.files))
    print(printable(f"Wrote {out}. Nothing has been sent: upload it where your course asks."))
