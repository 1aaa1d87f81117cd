"""A lesson's Markdown, and the form in which it holds a figure."""

import re
from pathlib import Path

from warpbook.content.manifest import Exercise

# These two lines enclose a figure's text form. A code host folds it away below the picture.
TEXT_FORM_OPENS = "<details><summary>As text</summary>"
TEXT_FORM_CLOSES = "</details>"

_FIGURE = re.compile(
    r"^!\[(?P<words>[^\n]*)\]\([^\n]*\)[ \t]*$"
    rf"(?:\s*{re.escape(TEXT_FORM_OPENS)}\n+(?P<text>.*?)\s*{re.escape(TEXT_FORM_CLOSES)})?",
    re.MULTILINE | re.DOTALL,
)


def without_pictures(markdown: str) -> str:
    """Each figure gives way to its text form, or else to its description."""
    return _FIGURE.sub(lambda figure: figure["text"] or f"Figure: {figure['words']}", markdown)


def without_text_forms(markdown: str) -> str:
    return _FIGURE.sub(lambda figure: figure[0].partition("\n")[0], markdown)


def chapter_page(exercise: Exercise) -> Path:
    """It may not exist."""
    return exercise.folder.parent / "README.md"
