from typing import Annotated

import typer

from warpbook.commands._options import complete_exercise


def command(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="An exercise.", autocompletion=complete_exercise)
    ],
) -> None:
    """Put the stub back in place of your file, which is kept as a backup."""
    import itertools
    import time

    from warpbook.base.console import printable
    from warpbook.base.files import write_atomically
    from warpbook.base.workspace import Workspace, shown
    from warpbook.content.catalogue import Catalogue
    from warpbook.content.stubs import stub_of
    from warpbook.student import progress

    workspace = Workspace.find()
    exercise = Catalogue.load(workspace).get(name)
    stub = stub_of(exercise)
    # The lock also keeps two resets from choosing one name for their backups.
    with progress.editing(workspace) as known:
        own = exercise.answer.read_bytes() if exercise.answer.exists() else None
        if own == stub:
            print(f"{printable(shown(exercise.answer))} is the stub already.")
            return
        if own is not None:
            stem = f"{exercise.id}-{time.strftime('%Y%m%d-%H%M%S')}"
            names = (workspace.state / "backups" / f"{stem}-{n}.cu" for n in itertools.count(1))
            backup = next(path for path in names if not path.exists())
            write_atomically(backup, own)
            print(f"Your version is kept in {printable(shown(backup))}")
        write_atomically(exercise.answer, stub)
        entry = known.entry(exercise)
        entry.hints_shown, entry.finding_hinted = 0, ""
    print(f"{printable(shown(exercise.answer))} is the stub again.")
