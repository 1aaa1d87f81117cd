"""The book as static pages. They hold the stubs, and never an answer or a solution."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.base.files import write_atomically
from warpbook.base.sources import decode
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import stub_of
from warpbook.handout.editions import lesson_for_course
from warpbook.student.web.book import CONTENTS_PAGE, GLOSSARY_PAGE, Book, lesson_page

_OUR_MARK = b'<meta name="generator" content="warpbook">'


def site_pages(exercises: Sequence[Exercise], title: str) -> dict[str, str]:
    book = Book(exercises, title, lesson_for_course)
    return {
        CONTENTS_PAGE: book.contents(),
        GLOSSARY_PAGE: book.glossary(),
        **{name: book.chapter(name) for name in book.chapters},
        **{lesson_page(each): book.lesson(each, stub=decode(stub_of(each))) for each in exercises},
    }


def _is_ours(page: Path) -> bool:
    return page.is_file() and _OUR_MARK in page.read_bytes()


def write_site(folder: Path, pages: dict[str, str]) -> None:
    """Lessons left from an earlier site go, so that a course publishes only its own."""
    if folder.exists() and not folder.is_dir():
        raise WarpbookError(f"{folder} is a file; name a folder.")
    for path in (folder / name for name in pages):
        if path.exists() and not _is_ours(path):
            raise WarpbookError(f"the site would replace {path}.", "Name an empty folder.")
    for path in [*folder.glob("*/index.html"), *folder.glob("chapter-*.html")]:
        if str(path.relative_to(folder)) not in pages and _is_ours(path):
            path.unlink()
            if path.parent != folder and not any(path.parent.iterdir()):
                path.parent.rmdir()
    for name, page in pages.items():
        write_atomically(folder / name, page)
