"""What watch mode draws."""

from __future__ import annotations

from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text

from warpbook.base.console import printable
from warpbook.base.errors import WarpbookError
from warpbook.base.sources import read_text
from warpbook.base.workspace import shown
from warpbook.content.catalogue import Catalogue
from warpbook.content.lessons import chapter_page, without_pictures
from warpbook.content.manifest import Exercise
from warpbook.reports.styles import STATUS_STYLES
from warpbook.reports.text import Narrator, stage_line, verdict_words
from warpbook.student.checker import Check
from warpbook.student.listing import chapter_title
from warpbook.student.progress import DONE, Progress

_WIDEST_PROSE = 100
_BAR_CELLS = 30


def _heading(exercise: Exercise) -> Text:
    chapter = (f"  ({chapter_title(exercise.chapter)})", "dim")
    return Text.assemble((exercise.id, "bold"), f": {printable(exercise.title)}", chapter)


def _file_line(role: str, path: Path) -> Text:
    return Text.assemble((f"{role} ", "dim"), printable(shown(path)))


def place_lines(exercise: Exercise) -> Text:
    return Text("\n").join([_heading(exercise), _file_line("Edit", exercise.answer)])


def print_place(console: Console, exercise: Exercise) -> None:
    console.print(_heading(exercise))
    own_copy = exercise.answer.with_name(exercise.lesson.name)
    lesson = own_copy if own_copy.is_file() else exercise.lesson
    for role, path in (("Read", lesson), ("Edit", exercise.answer)):
        console.print(_file_line(role, path), soft_wrap=True)
    console.print()


def print_trouble(console: Console, trouble: str) -> None:
    console.print(printable(trouble), style="red")


def print_page(console: Console, page: Path) -> None:
    try:
        source = without_pictures(printable(read_text(page)))
    except (WarpbookError, OSError) as error:
        print_trouble(console, str(error))
        return
    text = Markdown(source, code_theme="ansi_dark", hyperlinks=False)
    console.print(text, width=min(console.width, _WIDEST_PROSE))


def print_lesson(console: Console, catalogue: Catalogue, exercise: Exercise) -> None:
    opens_chapter = exercise == next(e for e in catalogue if e.chapter == exercise.chapter)
    if opens_chapter and chapter_page(exercise).is_file():
        console.print("A chapter starts here. Press o for its opening page.\n", style="cyan")
    print_page(console, exercise.lesson)


def print_check(console: Console, check: Check, catalogue: Catalogue, known: Progress) -> None:
    """The findings come first, so that the first one's headline is at the top."""
    narrator = Narrator(console, check.exercise)
    if check.result:
        narrator.conclude(check.result)
        if check.result.status in DONE:
            console.print(_what_now(check.exercise, catalogue, known))
    else:
        for finding in check.findings:
            narrator.on_event(finding)
    if check.running:
        console.print("Checking ...", style="cyan")
    elif check.trouble:
        print_trouble(console, check.trouble)


def _what_now(exercise: Exercise, catalogue: Catalogue, known: Progress) -> str:
    following = known.next_exercise(catalogue, after=exercise)
    words = f"Press n for {following.id}." if following else "That was the last one to do."
    if exercise.solution.exists() and known.entry(exercise).ever_passed:
        words += f" To compare with ours: warpbook solution {exercise.id}"
    return words


def state_lines(check: Check, building: str, catalogue: Catalogue, known: Progress) -> Text:
    """What stays in sight below every view."""
    if check.trouble:
        outcome = Text("No verdict: press v", STATUS_STYLES["error"])
    elif check.result:
        word, _ = verdict_words(check.result, check.exercise)
        outcome = Text(word, f"bold {STATUS_STYLES[check.result.status]}")
    else:
        outcome = Text()
    stages = Text("   ").join([stage_line(check.stages), outcome])
    below = Text(f"{building} ...", "cyan") if building else progress_bar(catalogue, known, 40)
    return Text("\n").join([stages, below])


def progress_bar(catalogue: Catalogue, progress: Progress, width: int) -> Text:
    passed = sum(progress.status(exercise) == "passed" for exercise in catalogue)
    total = len(catalogue.exercises)
    cells = max(5, min(_BAR_CELLS, width - 20))
    filled = cells * passed // total
    bar = ("#" * filled, "green"), ("-" * (cells - filled), "dim")
    return Text.assemble("[", *bar, f"] {passed} of {total} passed")


def key_line(names: dict[str, str]) -> Text:
    return Text("  ").join(Text.assemble((key, "bold"), f":{name}") for key, name in names.items())
