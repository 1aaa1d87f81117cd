"""Arguments and options that several commands share."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer


class BackendChoice(str, Enum):
    auto = "auto"
    gpu = "gpu"
    sim = "sim"


def complete_exercise(incomplete: str) -> list[str]:
    from warpbook.base.workspace import Workspace

    folders = Workspace.find().book.glob("exercises/*/*/exercise.toml")
    return sorted(path.parent.name for path in folders if path.parent.name.startswith(incomplete))


BackendOption = Annotated[
    BackendChoice,
    typer.Option(
        "--backend",
        envvar="WARPBOOK_BACKEND",
        help="Where to run: auto takes the GPU if one answers, else the simulator.",
    ),
]
ExerciseArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[ID]",
        help="An exercise; the current one if left out.",
        autocompletion=complete_exercise,
        show_default=False,
    ),
]
ExercisesArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[ID]...",
        help="Exercises or chapters; all if left out.",
        autocompletion=complete_exercise,
        show_default=False,
    ),
]
SeedOption = Annotated[
    int | None,
    typer.Option(min=0, max=2**32 - 1, help="Replay the inputs of an earlier run."),
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, help="How many cores to use; all if left out."),
]
JsonOption = Annotated[
    Path | None,
    typer.Option("--json", metavar="FILE", help="Also write the results as JSON; - for stdout."),
]
CourseOption = Annotated[
    Path | None,
    typer.Option("--course", metavar="FILE", help="Use this course's exercises and settings."),
]
