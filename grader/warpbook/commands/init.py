from pathlib import Path
from typing import Annotated

import typer


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where your workbook goes.")],
) -> None:
    """Make a workbook, or refresh one after an upgrade. Files that you changed are kept."""
    import shlex

    from warpbook.base.console import printable
    from warpbook.base.workspace import Workspace
    from warpbook.content.catalogue import Catalogue
    from warpbook.handout.workbook import refresh, workbook_files

    workspace = Workspace.find()
    catalogue = Catalogue.load(workspace)
    done = refresh(folder, workbook_files(workspace.book, catalogue))
    print(
        f"{len(catalogue.exercises)} exercises: {len(done.added)} files added, "
        f"{len(done.updated)} updated, {len(done.kept)} of yours kept."
    )
    for name in done.outdated:
        print(f"Kept your {name}. The book has a newer one: move yours aside and run this again.")
    print(printable(f"To start: cd {shlex.quote(str(folder))} && warpbook"))
