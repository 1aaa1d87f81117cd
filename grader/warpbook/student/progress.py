"""What the student has done so far, kept in .warpbook/progress.json."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct, field

from warpbook.base.errors import WarpbookError
from warpbook.base.files import locked, write_atomically
from warpbook.base.json_files import DamagedFile, read_json, write_json
from warpbook.base.sources import read_text
from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import Exercise
from warpbook.grading.answer_files import is_unstarted
from warpbook.grading.digests import digest_of, headers_digest_of
from warpbook.grading.results import ExerciseResult

DONE = ("passed", "skipped")


class Entry(Struct):
    status: str = ""  # The last verdict,
    digest: str = ""  # and the text that it was about.
    headers_digest: str = ""  # Of what that text included; empty if it is not known.
    seed: int = 0
    finding_kind: str = ""
    finding_message: str = ""
    ever_passed: bool = False
    hints_shown: int = 0
    finding_hinted: str = ""  # The kind of finding that `hint` last spoke of.
    # By basis: a modelled figure is no match for a measured one.
    best_speedups: dict[str, float] = field(default_factory=dict)


class Progress(Struct):
    exercises: dict[str, Entry]
    current: str = ""
    rebuilding: bool = False  # The file was damaged, and the answers must be checked again.

    def entry(self, exercise: Exercise) -> Entry:
        return self.exercises.setdefault(exercise.id, Entry())

    def status(self, exercise: Exercise) -> str:
        """A verdict, or `edited` if the file changed since the last one. The files decide."""
        try:
            text = read_text(exercise.answer)
        except (WarpbookError, OSError):
            return "edited" if exercise.answer.exists() else "not-started"
        entry = self.exercises.get(exercise.id, Entry())
        if entry.status and entry.digest == digest_of(text):
            same = entry.headers_digest in ("", headers_digest_of(exercise, text, exercise.answer))
            return entry.status if same else "edited"
        return "not-started" if is_unstarted(exercise, text, exercise.answer) else "edited"

    def next_exercise(self, catalogue: Catalogue, after: Exercise | None = None) -> Exercise | None:
        """The first one still to do, going round the book from `after`."""
        exercises = list(catalogue)
        start = exercises.index(after) + 1 if after in exercises else 0
        ordered = exercises[start:] + exercises[:start]
        return next((e for e in ordered if e != after and self.status(e) not in DONE), None)


def load(workspace: Workspace) -> Progress:
    try:
        return read_json(workspace.state / "progress.json", Progress)
    except FileNotFoundError:
        return Progress(exercises={})
    except DamagedFile:
        return Progress(exercises={}, rebuilding=True)


@contextmanager
def editing(workspace: Workspace) -> Iterator[Progress]:
    """Reads, changes and writes under a lock, so that two copies never undo each other."""
    path = workspace.state / "progress.json"
    with locked(workspace.state / "progress.lock"):
        progress = load(workspace)
        if progress == Progress(exercises={}, rebuilding=True):
            write_atomically(path.with_suffix(f".damaged-{int(time.time())}"), path.read_bytes())
        yield progress
        write_json(path, progress)


def record(workspace: Workspace, exercise: Exercise, result: ExerciseResult) -> None:
    with editing(workspace) as progress:
        entry = progress.entry(exercise)
        # A fault of ours takes no pass away.
        if result.status == "error" and entry.digest == result.digest:
            return
        entry.status, entry.digest, entry.seed = result.status, result.digest, result.seed
        entry.headers_digest = result.headers_digest
        first = result.findings[0] if result.findings else None
        entry.finding_kind = first.kind if first else ""
        entry.finding_message = first.message if first else ""
        entry.ever_passed |= result.status == "passed"
        for speed in result.speeds if result.score > 0 else ():
            best = entry.best_speedups.get(speed.basis, 0.0)
            entry.best_speedups[speed.basis] = max(best, speed.speedup)


def set_current(workspace: Workspace, exercise: Exercise) -> None:
    with editing(workspace) as progress:
        progress.current = exercise.id


def current_exercise(workspace: Workspace, catalogue: Catalogue) -> Exercise:
    """The one last worked on, or else the first still to do."""
    if not catalogue.exercises:
        raise WarpbookError(
            f"{workspace.book} holds no exercise.", *list(catalogue.broken.values())[:1]
        )
    progress = load(workspace)
    last = next((exercise for exercise in catalogue if exercise.id == progress.current), None)
    return last or progress.next_exercise(catalogue) or catalogue.exercises[-1]


def named_or_current(workspace: Workspace, catalogue: Catalogue, name: str | None) -> Exercise:
    return catalogue.get(name) if name else current_exercise(workspace, catalogue)
