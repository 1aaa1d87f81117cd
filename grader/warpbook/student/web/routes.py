"""What the server answers. No path of a request is ever looked up on the disk."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from warpbook.base.errors import Cancelled, WarpbookError
from warpbook.base.sources import Source
from warpbook.base.workspace import shown
from warpbook.content.manifest import Exercise
from warpbook.grading.answer_files import is_unstarted
from warpbook.grading.digests import headers_digest_of
from warpbook.pages.rendering import Link, render
from warpbook.profile import collect
from warpbook.profile import page as profile_page
from warpbook.student import progress
from warpbook.student.checker import Checker
from warpbook.student.hints import take_hint
from warpbook.student.replay import page as replay_page
from warpbook.student.replay import recording
from warpbook.student.web.book import CONTENTS_PAGE, GLOSSARY_PAGE, Book, lesson_page
from warpbook.student.web.work import state_for

_VIEWS = {"Lesson": "index.html", "Replay": "replay.html", "Profile": "profile.html"}
_MOST_KEPT = 6

# Does the slow part of a page. It returns what renders that page, given its frame.
_Prepare = Callable[[Exercise, Source, str], Callable[..., str]]


class Routes:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._session = checker.session
        self._workspace = checker.session.workspace
        self._book = Book(checker.catalogue.exercises)
        self._prepared: dict[object, Callable[..., str]] = {}
        self._preparing = threading.Lock()

    def table(self) -> list[Route]:
        return [
            Route("/", lambda _: RedirectResponse(lesson_page(self._checker.current.exercise))),
            Route(f"/{CONTENTS_PAGE}", self._contents),
            Route(f"/{GLOSSARY_PAGE}", lambda _: HTMLResponse(self._book.glossary())),
            Route("/{chapter}.html", self._chapter),
            Route("/{id}/", self._lesson),
            Route("/{id}/index.html", self._lesson),
            Route("/{id}/replay.html", lambda request: self._slow(request, "Replay", self._replay)),
            Route("/{id}/profile.html", lambda each: self._slow(each, "Profile", self._profile)),
            Route("/{id}/{role}.png", self._picture),
            Route("/{id}/state", self._state),
            Route("/{id}/open", self._open, methods=["POST"]),
            Route("/{id}/check", self._check, methods=["POST"]),
            Route("/{id}/hint", self._hint, methods=["POST"]),
        ]

    def _exercise(self, request: Request) -> Exercise:
        for exercise in self._book.exercises:
            if exercise.id == request.path_params["id"]:
                return exercise
        raise HTTPException(404, "The book has no such exercise.")

    def _frame(self, exercise: Exercise, view: str) -> dict[str, Any]:
        views = [Link(name, page, name == view) for name, page in _VIEWS.items()]
        return {
            "links": [*views, *self._book.links("", "../")],
            "scripts": ["student/web/live.js"],
            "live": {"exercise": exercise.id, "check": self._checker.current.number},
        }

    def _contents(self, _: Request) -> Response:
        known = progress.load(self._workspace)
        current = self._checker.current.exercise
        if known.status(current) in progress.DONE:
            current = known.next_exercise(self._checker.catalogue, after=current) or current
        return HTMLResponse(self._book.contents(known, current))

    def _chapter(self, request: Request) -> Response:
        name = f"{request.path_params['chapter']}.html"
        if name not in self._book.chapters:
            raise HTTPException(404, "The book has no such page.")
        return HTMLResponse(self._book.chapter(name))

    def _lesson(self, request: Request) -> Response:
        exercise = self._exercise(request)
        frame = self._frame(exercise, "Lesson")
        return HTMLResponse(self._book.lesson(exercise, path=shown(exercise.answer), **frame))

    def _picture(self, request: Request) -> Response:
        check = self._checker.current
        pictures = check.result.pictures if check.result else {}
        picture = pictures.get(request.path_params["role"])
        if check.exercise != self._exercise(request) or not picture:
            raise HTTPException(404, "The last check drew no such picture.")
        return Response(picture.read_bytes(), media_type="image/png")

    def _state(self, request: Request) -> Response:
        seen = request.query_params.get("seen", "")
        state = state_for(self._checker, self._exercise(request), seen)
        return JSONResponse(state) if state else Response(status_code=204)

    def _open(self, request: Request) -> Response:
        if self._exercise(request) != self._checker.current.exercise:
            return self._check(request)
        return Response(status_code=204)

    def _check(self, request: Request) -> Response:
        self._checker.check(self._exercise(request))
        return Response(status_code=204)

    def _hint(self, request: Request) -> Response:
        self._checker.wait()  # A hint starts from what the check finds.
        hints = take_hint(self._workspace, self._exercise(request))
        return HTMLResponse(render("student/web/hints.html", hints=hints))

    def _seed(self, exercise: Exercise) -> int:
        return progress.load(self._workspace).entry(exercise).seed

    def _replay(self, exercise: Exercise, source: Source, case: str) -> Callable[..., str]:
        if is_unstarted(exercise, source.text, source.path):
            raise WarpbookError("the file is still the stub. Change it and save, to get a replay.")
        replay = recording.record(self._session, exercise, source, self._seed(exercise), case)
        return lambda **frame: replay_page.render(exercise, replay, **frame)

    def _profile(self, exercise: Exercise, source: Source, _case: str) -> Callable[..., str]:
        collected = collect.profile_answer(self._session, exercise, source)
        # The large case that is profiled may hide what the check found in a small one.
        check = self._checker.current
        found = check.findings if check.exercise == exercise else ()
        mistakes = (
            collected.mistakes
            or [each.diagnostic for each in found if each.stage in ("correct", "safe")][:1]
        )
        if profile := collected.profile:
            return lambda **frame: profile_page.render(profile, mistakes, **frame)
        words = "Only an answer that is right and safe is profiled."
        return lambda **frame: _message("Profile", words, mistakes=collected.mistakes, **frame)

    def _key(self, view: str, exercise: Exercise, source: Source, case: str) -> object:
        """A replay must name the same threads as the last check, whose seed chose them."""
        seed = self._seed(exercise) if view == "Replay" else 0
        return view, source, headers_digest_of(exercise, source.text, source.path), case, seed

    def _slow(self, request: Request, view: str, prepare: _Prepare) -> Response:
        """Answers at once with a notice, which the browser shows while it asks again and waits."""
        exercise, case = self._exercise(request), request.query_params.get("case", "")
        frame = self._frame(exercise, view)
        try:
            source = Source.read(exercise.answer)
            is_ready = self._key(view, exercise, source, case) in self._prepared
            if "wait" not in request.query_params and (
                self._checker.current.running or not is_ready
            ):
                again = f"?{request.url.include_query_params(wait=1).query}"
                words = "Running your code on the simulator. This takes a few seconds …"
                return HTMLResponse(_message(view, words, then=again, links=frame["links"]))
            with self._preparing:
                self._checker.wait()  # Two runs at once would slow, and might fail, the check.
                # After a mend, the student wants to see the same case, now right.
                if progress.load(self._workspace).status(exercise) == "passed":
                    case = case or request.query_params.get("was", "")
                key = self._key(view, exercise, source, case)
                page = self._prepared.get(key) or prepare(exercise, source, case)
                self._prepared = dict([*self._prepared.items(), (key, page)][-_MOST_KEPT:])
        except WarpbookError as error:
            return HTMLResponse(_message(view, str(error)[:1].upper() + str(error)[1:], **frame))
        except Cancelled:
            raise HTTPException(503, "The server is stopping.") from None
        return HTMLResponse(page(**frame))


def _message(title: str, words: str, **values: Any) -> str:
    values = {"then": "", "mistakes": (), **values}
    return render("student/web/message.html", title=title, words=words, **values)
