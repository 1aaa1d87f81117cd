"""One student's answer to one exercise: what its grade depends on, and how it is recorded."""

from __future__ import annotations

import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

import msgspec

from warpbook import __version__
from warpbook.base import process
from warpbook.base.activity import activity
from warpbook.base.cache import key_of
from warpbook.base.errors import Cause
from warpbook.base.sources import MAX_SOURCE_BYTES, decode
from warpbook.classroom.feedback import exercise_feedback
from warpbook.classroom.record import Evidence, Record
from warpbook.classroom.staging import HandedIn
from warpbook.classroom.store import Store
from warpbook.confinement.choice import mechanism_of
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import Diagnostic
from warpbook.grading.answer_files import other_files
from warpbook.grading.batch import choose_answer, grade_submitted
from warpbook.grading.request import Request
from warpbook.grading.results import ExerciseResult, Finding
from warpbook.reports.json_report import exercise_json
from warpbook.toolchain.session import Session


@dataclass(frozen=True, slots=True)
class Task:
    student_id: str
    exercise: Exercise
    handed_in: HandedIn
    seed: int
    checks_digest: str
    answer_digest: str  # Of the files as they came from the download.
    run: str  # Names this run of grade-class.

    @property
    def key(self) -> str:
        """Of everything that the grade depends on."""
        refusals = self.handed_in.receipt.refusals
        return key_of([self.checks_digest, self.answer_digest, str(self.seed), *refusals])

    def record(self, store: Store) -> Record | None:
        return store.record(self.student_id, self.exercise.id)

    def was_run(self, store: Store) -> bool:
        record = self.record(store)
        return record is not None and (record.key, record.run) == (self.key, self.run)

    def is_settled_by(self, record: Record) -> bool:
        return record.key == self.key and record.verdict.status != "error"

    def lets_stand(self, record: Record, store: Store) -> bool:
        """Whether another version of warpbook graded this very answer on the same terms."""
        verdict, evidence, exercise = record.verdict, record.verdict.evidence, self.exercise
        if not evidence or evidence.warpbook == __version__ or verdict.status == "error":
            return False
        weights = {each.name: each.max_score for each in verdict.stages if each.name != "builds"}
        if (verdict.seed, weights, record.credit) != (self.seed, exercise.weights, exercise.credit):
            return False
        if verdict.speed and exercise.speed and verdict.speed.threshold != exercise.speed.threshold:
            return False
        then = store.root / (evidence.kept_file or "")
        now = choose_answer(exercise, self.handed_in)
        if now is None or not then.is_file():
            return False
        return _contents(exercise, then, None)[0] == _contents(exercise, now, self.handed_in)[0]


def _contents(exercise: Exercise, answer: Path, among: HandedIn | None) -> tuple[list[bytes], bool]:
    """An answer and its headers, and whether that is surely all that the compiler reads."""
    with answer.open("rb") as stream:
        content = stream.read(MAX_SOURCE_BYTES + 1)
    more_files = among.more_files(exercise, answer) if among else None
    headers = other_files(exercise, decode(content), answer, more_files)
    return [content, *headers.contents], headers.complete


def answer_digest(handed_in: HandedIn, exercise: Exercise) -> str:
    def parts() -> Iterator[str | bytes]:
        for path in handed_in.candidates(exercise):
            contents, complete = _contents(exercise, path, handed_in)
            yield str(handed_in.shown(path))
            yield from contents
            if not complete:
                yield handed_in.root.name

    return key_of(parts())


def _with_refusals(result: ExerciseResult, refusals: Sequence[str]) -> ExerciseResult:
    """The answer that is missing may have been in what was refused."""
    if result.file or not refusals:
        return result
    findings = (Finding("builds", Diagnostic("refused-submission", each)) for each in refusals)
    return replace(result, status="failed", reason="", findings=tuple(findings))


def _is_intact(task: Task) -> bool:
    try:
        return answer_digest(task.handed_in, task.exercise) == task.answer_digest
    except OSError:
        return False


def grade_task(session: Session, store: Store, task: Task, jobs: int = 1) -> None:
    folder = task.handed_in.root
    result = grade_submitted(session, task.exercise, task.handed_in, Request(task.seed, jobs))
    # The signal that stops us may have reached the answer first, and that was not its crash.
    process.raise_if_cancelled()
    result = _with_refusals(result, task.handed_in.receipt.refusals)
    if not _is_intact(task):
        reason = f"the files in {folder} were damaged while they were being graded"
        result = replace(
            result, status="error", cause=Cause.INTERNAL, reason=reason, score=0, findings=()
        )
    evidence = Evidence(
        kept_file=str((folder / result.file).relative_to(store.root)) if result.file else None,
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
        feedback=exercise_feedback(result).replace(f"{folder}/", ""),
        credit=task.exercise.credit,
    )
    store.save(task.student_id, task.exercise.id, record)


def run_here(tasks: Sequence[Task], work: Callable[[Task, int], None], jobs: int) -> None:
    """Keeps `jobs` cores busy, and starts no more work once a task has raised."""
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
