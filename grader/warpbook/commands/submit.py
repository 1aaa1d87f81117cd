from pathlib import Path
from typing import Annotated

import typer

from warpbook.base.errors import WarpbookError
from warpbook.commands._options import ExercisesArgument


def command(
    names: ExercisesArgument = None,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Where to write.")] = Path(
        "submission.zip"
    ),
) -> None:
    """Pack your answers into a zip to hand in, and list those that are untouched or missing."""
    from warpbook.base.console import printable
    from warpbook.base.files import write_atomically
    from warpbook.base.workspace import Workspace
    from warpbook.content.catalogue import Catalogue
    from warpbook.handout.files import zipped
    from warpbook.handout.packing import gather
    from warpbook.student import progress

    if out.suffix.lower() != ".zip":
        raise WarpbookError(f"{out} must end in .zip.")
    workspace = Workspace.find()
    parcel = gather(workspace.work, Catalogue.load(workspace).select(names))
    known = progress.load(workspace)
    for exercise in parcel.packed:
        status = known.status(exercise)
        told = "not checked since your last edit" if status == "edited" else f"last check: {status}"
        print(f"Packed: {exercise.id} ({told})")
    for word, left_out in (("Untouched", parcel.untouched), ("Missing", parcel.missing)):
        if left_out:
            print(f"{word}: {', '.join(exercise.id for exercise in left_out)}")
    if not parcel.packed:
        raise WarpbookError("there is no answer to hand in yet, so no zip was written.")
    write_atomically(out, zipped(parcel.files))
    print(printable(f"Wrote {out}. Nothing has been sent: upload it where your course asks."))
