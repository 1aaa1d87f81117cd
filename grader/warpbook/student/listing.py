"""The table of contents, with the student's progress."""

from rich.console import Console
from rich.text import Text

from warpbook.base.console import printable
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import Exercise
from warpbook.reports.styles import STATUS_STYLES
from warpbook.reports.text import times
from warpbook.student.progress import Entry, Progress


def chapter_title(chapter: str) -> str:
    number, _, name = chapter.partition("_")
    return printable(f"{number.lstrip('0')}. {name.replace('_', ' ')}".replace("gpu", "GPU"))


def best_speedup(entry: Entry) -> str:
    bases = (basis for basis in ("measured", "modelled") if basis in entry.best_speedups)
    return next((f"{times(entry.best_speedups[basis])} {basis}" for basis in bases), "")


def line_in_listing(catalogue: Catalogue, exercise: Exercise) -> int:
    so_far = catalogue.exercises[: catalogue.exercises.index(exercise) + 1]
    return len(so_far) + 2 * len({each.chapter for each in so_far}) - 2


def print_listing(
    console: Console, catalogue: Catalogue, progress: Progress, current: Exercise
) -> None:
    statuses = [progress.status(exercise) for exercise in catalogue]
    speedups = [best_speedup(progress.entry(exercise)) for exercise in catalogue]
    id_width = max(len(exercise.id) for exercise in catalogue)
    speedup_width = max(map(len, speedups))
    chapter = ""
    for exercise, status, speedup in zip(catalogue, statuses, speedups, strict=True):
        if exercise.chapter != chapter:
            console.print(("\n" if chapter else "") + chapter_title(exercise.chapter), style="bold")
            chapter = exercise.chapter
        row = Text.assemble(
            f"{'>' if exercise == current else ' '} {exercise.id:<{id_width}}  ",
            (f"{status:<11}  ", STATUS_STYLES.get(status, "")),
            f"{speedup:<{speedup_width}}  " if speedup_width else "",
            (printable(exercise.title), "dim"),
        )
        console.print(row, no_wrap=True, overflow=None if console.soft_wrap else "ellipsis")
    console.print(f"\n{statuses.count('passed')} of {len(statuses)} passed.")
