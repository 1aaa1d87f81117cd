"""One student's answer to one exercise: what its grade depends on, and how it is recorded."""

from __future__ import annotations

import platform
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

import msgspec

from warpbook import __version__
from warpbook.base import process
from warpbook.base.activity import activity
from warpbook.base.cache import key_of
from warpbook.base.includes import local_headers
from warpbook.base.sources import MAX_SOURCE_BYTES, decode
from warpbook.classroom.feedback import exercise_feedback
from warpbook.classroom.record import Evidence, Record
from warpbook.classroom.staging import HandedIn
from warpbook.classroom.store import Store, digest_of_files
from warpbook.confinement.choice import mechanism_of
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import Diagnostic
from warpbook.grading.batch import grade_submitted
from warpbook.grading.programs import why_it_cannot_run
from warpbook.grading.request import Request
from warpbook.grading.results import ExerciseResult, Finding
from warpbook.reports.json_report import exercise_json
from warpbook.toolchain.session import Session

_CHECK_SUFFIXES = (".h", ".hpp", ".cuh", ".c", ".cpp")


@dataclass(frozen=True, slots=True)
class Task:
    student_id: str
    exercise: Exercise
    files: Path
    refusals: tuple[str, ...]
    seed: int
    key: str  # Of everything that the grade depends on.
    run: str  # Names this run of grade-class.

    def is_settled(self, store: Store, *, afresh: bool = False) -> bool:
        """Whether a verdict is on record. With `afresh`, only one from this run counts."""
        record = store.record(self.student_id, self.exercise.id)
        if record is None or record.key != self.key or (afresh and record.run != self.run):
            return False
        return record.verdict.status != "error"

    def stands(self, store: Store) -> bool:
        """Whether another version of warpbook graded this very answer on the same terms."""
        record = store.record(self.student_id, self.exercise.id)
        if record is None or not (evidence := record.verdict.evidence) or not evidence.kept_file:
            return False
        verdict = record.verdict
        if evidence.warpbook == __version__ or verdict.status == "error":
            return False
        weights = {each.name: each.max_score for each in verdict.stages if each.name != "builds"}
        if (verdict.seed, weights) != (self.seed, self.exercise.weights):
            return False
        then = store.root.joinpath(*Path(evidence.kept_file).parts[:3])
        keys = {answer_key(HandedIn.at(files), self.exercise) for files in (then, self.files)}
        return len(keys) == 1


def checks_keys(session: Session, exercises: Iterable[Exercise]) -> dict[str, str]:
    """For each exercise, a digest of all that decides a grade, apart from the answer and seed."""
    book = session.workspace.book
    shared = [
        __version__,
        session.backend.name,
        session.toolchain.cuda_version,
        str(session.runner_sandbox is None),
        digest_of_files(book, [*book.glob("harness/**/*"), *book.glob("cmake/*")]),
    ]
    keys = {}
    for exercise in exercises:
        public = [p for p in exercise.folder.iterdir() if p.suffix in _CHECK_SUFFIXES]
        hidden = [p for p in exercise.checks_folder.glob("*") if p.suffix in _CHECK_SUFFIXES]
        hidden += [exercise.checks_folder / "baseline.cu"]
        goals = (exercise.weights, exercise.speed, exercise.sizes, exercise.arch)
        obstacle = why_it_cannot_run(session, exercise)
        files = digest_of_files(book, public + hidden)
        keys[exercise.id] = key_of([*shared, files, repr(goals), obstacle])
    return keys


def answer_key(handed_in: HandedIn, exercise: Exercise) -> str:
    def parts() -> Iterator[str | bytes]:
        for path in handed_in.candidates(exercise):
            with path.open("rb") as stream:
                content = stream.read(MAX_SOURCE_BYTES + 1)
            headers = local_headers(decode(content), path.parent, ())
            yield str(handed_in.shown(path))
            yield from (content, *headers.contents)
            if not headers.complete:
                yield handed_in.root.name

    return key_of(parts())


def _with_refusals(result: ExerciseResult, refusals: Sequence[str]) -> ExerciseResult:
    """The answer that is missing may have been in what was refused."""
    if result.file or not refusals:
        return result
    findings = (Finding("builds", Diagnostic("refused-submission", each)) for each in refusals)
    return replace(result, status="failed", reason="", findings=tuple(findings))


def grade_task(session: Session, store: Store, task: Task, jobs: int = 1) -> None:
    handed_in = HandedIn.at(task.files)
    result = grade_submitted(session, task.exercise, handed_in, Request(task.seed, jobs))
    # The signal that stops us may have reached the answer first, and that was not its crash.
    process.raise_if_cancelled()
    result = _with_refusals(result, task.refusals)
    evidence = Evidence(
        kept_file=str((task.files / result.file).relative_to(store.root)) if result.file else None,
        digest=result.digest,
        graded_at=datetime.now(timezone.utc).isoformat(timespec="seconds"),
        host=platform.node(),
        backend=result.backend,
        gpu=session.backend.gpu.name if session.backend.gpu else None,
        confinement=mechanism_of(session),
        warpbook=__version__,
        cuda=session.toolchain.cuda_version,
    )
    record = Record(
        key=task.key,
        run=task.run,
        result={**exercise_json(result), "evidence": msgspec.to_builtins(evidence)},
        feedback=exercise_feedback(result).replace(f"{task.files}/", ""),
    )
    store.save(task.student_id, task.exercise.id, record)


def run_here(tasks: Sequence[Task], work: Callable[[Task, int], None], jobs: int) -> None:
    """Keeps `jobs` cores busy. Results go to disk, so memory does not grow with the class."""
    workers = max(1, min(jobs, len(tasks)))
    running: set[Future[None]] = set()
    started = 0
    with ThreadPoolExecutor(workers) as pool, activity("Grading") as shown:
        while running or started < len(tasks):
            while len(running) < workers and started < len(tasks):
                running.add(pool.submit(work, tasks[started], jobs // workers))
                started += 1
            done, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
            for future in done:
                future.result()
            shown.update(started - len(running), len(tasks))
