from typing import Annotated

import typer

from warpbook.commands._options import CourseOption, complete_exercise


def command(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="An exercise.", autocompletion=complete_exercise)
    ],
    course_file: CourseOption = None,
) -> None:
    """Put the stub back in place of your file, which is kept as a backup."""
    import itertools
    import time

    from warpbook.base.console import printable
    from warpbook.base.files import write_atomically
    from warpbook.base.workspace import shown
    from warpbook.content.course import open_book
    from warpbook.content.stubs import more_stubs, stub_of
    from warpbook.student import progress

    workspace, catalogue = open_book(course_file)
    exercise = catalogue.get(name)
    stubs = {exercise.file_name: stub_of(exercise), **more_stubs(exercise)}
    # The lock also keeps two resets from choosing one name for their backups.
    with progress.editing(workspace) as known:
        for path, stub in ((exercise.answer.with_name(n), each) for n, each in stubs.items()):
            own = path.read_bytes() if path.exists() else None
            if own == stub:
                print(f"{printable(shown(path))} is the stub already.")
                continue
            if own is not None:
                stem = f"{path.stem}-{time.strftime('%Y%m%d-%H%M%S')}"
                names = (workspace.state / "backups" / f"{stem}-{n}.cu" for n in itertools.count(1))
                backup = next(each for each in names if not each.exists())
                write_atomically(backup, own)
                print(f"Your version is kept in {printable(shown(backup))}")
            write_atomically(path, stub)
            entry = known.entry(exercise)
            entry.hints_shown, entry.finding_hinted = 0, ""
            print(f"{printable(shown(path))} is the stub again.")
