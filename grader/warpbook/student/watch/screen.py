"""What watch mode draws around a check."""

from __future__ import annotations

from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text

from warpbook.base.console import printable
from warpbook.base.sources import read_text
from warpbook.base.workspace import shown
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import Exercise
from warpbook.student.listing import chapter_title
from warpbook.student.progress import Progress

_WIDEST_PROSE = 100
_BAR_CELLS = 30


def print_place(console: Console, exercise: Exercise) -> None:
    chapter = (f"  ({chapter_title(exercise.chapter)})", "dim")
    console.print(Text.assemble((exercise.id, "bold"), f": {printable(exercise.title)}", chapter))
    own_copy = exercise.answer.with_name(exercise.lesson.name)
    lesson = own_copy if own_copy.is_file() else exercise.lesson
    for role, path in (("Read", lesson), ("Edit", exercise.answer)):
        console.print(Text.assemble((f"{role} ", "dim"), printable(shown(path))), soft_wrap=True)
    console.print()


def print_lesson(console: Console, catalogue: Catalogue, exercise: Exercise) -> None:
    """A chapter's first exercise also gets the chapter's opening page."""
    opens_chapter = exercise == next(e for e in catalogue if e.chapter == exercise.chapter)
    pages = [exercise.folder.parent / "README.md"] if opens_chapter else []
    for page in (*pages, exercise.lesson):
        if page.is_file():
            text = Markdown(printable(read_text(page)), code_theme="ansi_dark", hyperlinks=False)
            console.print(text, width=min(console.width, _WIDEST_PROSE), soft_wrap=False)
            console.print()


def progress_bar(catalogue: Catalogue, progress: Progress, width: int) -> Text:
    passed = sum(progress.status(exercise) == "passed" for exercise in catalogue)
    total = len(catalogue.exercises)
    cells = max(5, min(_BAR_CELLS, width - 20))
    filled = cells * passed // total
    bar = ("#" * filled, "green"), ("-" * (cells - filled), "dim")
    return Text.assemble("[", *bar, f"] {passed} of {total} passed")


def key_line(names: dict[str, str]) -> Text:
    return Text("  ").join(Text.assemble((key, "bold"), f":{name}") for key, name in names.items())
