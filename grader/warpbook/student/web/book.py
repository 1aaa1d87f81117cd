"""The book's pages. The static site has just these, and the server adds the student's work."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from warpbook.base.sources import read_text
from warpbook.content.glossary import GLOSSARY, read_terms
from warpbook.content.lessons import chapter_page
from warpbook.content.manifest import Exercise
from warpbook.pages.rendering import Link, render
from warpbook.student.listing import best_speedup, chapter_title
from warpbook.student.progress import Progress
from warpbook.student.web.markdown import Surroundings, to_html

CONTENTS_PAGE = "index.html"
GLOSSARY_PAGE = "glossary.html"


def lesson_page(exercise: Exercise) -> str:
    return f"{exercise.id}/index.html"


def _own_lesson(exercise: Exercise) -> str:
    return read_text(exercise.lesson)


class Book:
    """Every link is relative, so the pages work from a folder and below any path of a server."""

    def __init__(
        self,
        exercises: Sequence[Exercise],
        title: str = "warpbook",
        read_lesson: Callable[[Exercise], str] = _own_lesson,
    ) -> None:
        self.exercises = exercises
        self._title = title
        self._read_lesson = read_lesson
        self._terms = read_terms()
        # A chapter's opening page, by its name in the book.
        self.chapters = {
            f"chapter-{each.chapter}.html": chapter_page(each)
            for each in exercises
            if chapter_page(each).is_file()
        }
        self._pages = {file: name for name, file in self.chapters.items()}
        self._pages[GLOSSARY] = GLOSSARY_PAGE
        for each in exercises:
            # The glossary names the stock book's lesson, which a course's may replace.
            stock = GLOSSARY.parents[1] / each.lesson.relative_to(each.book)
            self._pages |= dict.fromkeys((each.lesson, each.folder, stock), lesson_page(each))

    def _url_of(self, file: Path, root: str = "") -> str | None:
        page = self._pages.get(Path(os.path.normpath(file)))
        return page and root + quote(page)

    def _html(self, markdown: str, file: Path, root: str = "") -> Markup:
        around = Surroundings(
            file, lambda path: self._url_of(path, root), self._terms, root + GLOSSARY_PAGE
        )
        return to_html(markdown, around)

    def links(self, current: str, root: str = "") -> list[Link]:
        pages = {"Contents": CONTENTS_PAGE, "Glossary": GLOSSARY_PAGE}
        return [Link(text, root + page, page == current) for text, page in pages.items()]

    def contents(self, known: Progress | None = None, current: Exercise | None = None) -> str:
        chapters = [
            {
                "title": chapter_title(chapter),
                "url": self._url_of(chapter_page(members[0])),
                "exercises": members,
            }
            for chapter in dict.fromkeys(each.chapter for each in self.exercises)
            if (members := [each for each in self.exercises if each.chapter == chapter])
        ]
        return render(
            "student/web/contents.html",
            links=self.links(CONTENTS_PAGE),
            title=self._title,
            chapters=chapters,
            current=current,
            statuses={each.id: known.status(each) for each in self.exercises} if known else {},
            speedup_of=lambda each: best_speedup(known.entry(each)) if known else "",
        )

    def chapter(self, name: str) -> str:
        file = self.chapters[name]
        return render(
            "student/web/chapter.html",
            links=self.links(name),
            title=chapter_title(file.parent.name),
            text=self._html(read_text(file), file),
            first=next(each for each in self.exercises if chapter_page(each) == file),
        )

    def glossary(self) -> str:
        terms = [(term, self._html(term.markdown, GLOSSARY)) for term in self._terms]
        return render("student/web/glossary.html", links=self.links(GLOSSARY_PAGE), terms=terms)

    def lesson(self, exercise: Exercise, **beside: Any) -> str:
        """`beside` has what stands next to the lesson: the `stub`, or the `live` work."""
        place = self.exercises.index(exercise)
        beside.setdefault("links", self.links("", "../"))
        return render(
            "student/web/lesson.html",
            exercise=exercise,
            text=self._html(self._read_lesson(exercise), exercise.lesson, "../"),
            chapter=chapter_title(exercise.chapter),
            chapter_url=self._url_of(chapter_page(exercise), "../"),
            before=self.exercises[max(place - 1, 0) : place],
            after=self.exercises[place + 1 : place + 2],
            **beside,
        )
