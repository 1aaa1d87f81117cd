"""From a student's records, lateness and overrides to a grade."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from warpbook.classroom.download import Student
from warpbook.classroom.overrides import Override
from warpbook.classroom.record import Json, Record, Verdict
from warpbook.classroom.store import Store
from warpbook.classroom.tasks import Task
from warpbook.content.course import Assignment
from warpbook.grading.results import ExerciseResult
from warpbook.reports.json_report import exercise_json

_NO_VERDICT = ("error", "skipped")


@dataclass(frozen=True)
class Lateness:
    submitted: str | None = None
    due: str | None = None
    marked_late: bool = False
    days: int | None = None  # None if the download does not tell.
    percent_off: float = 0


@dataclass(frozen=True)
class Grade:
    id: str
    name: str
    system: str
    exercises: Sequence[Json]  # As `grade` gives them, but `score` is None without a verdict.
    feedback: Mapping[str, str]
    score: float | None  # Before the late penalty.
    total: float | None
    max_score: float
    lateness: Lateness
    reasons: Sequence[str]  # Of overrides that concern the whole assignment.
    refusals: Sequence[str]
    attention: Sequence[str]  # What the instructor should look at.

    def to_json(self) -> dict[str, Any]:
        names = ("name", "id", "exercises", "score", "total", "max_score", "attention")
        fields = {name: getattr(self, name) for name in names}
        return {**fields, "lateness": asdict(self.lateness), "override_reasons": self.reasons}


def _lateness(student: Student, assignment: Assignment, own: Sequence[Override]) -> Lateness:
    due = next((each.due for each in own if each.due), assignment.due)
    submitted: datetime | None = student.submitted
    days = None
    if submitted and due:
        submitted = submitted.replace(tzinfo=(assignment.due or due).tzinfo)
        days = assignment.late.days_late(due, submitted)
    elif student.system == "canvas":
        days = int(student.marked_late and not any(each.due for each in own))
    days = next((each.days_late for each in own if each.days_late is not None), days)
    return Lateness(
        submitted.isoformat() if submitted else None,
        due.isoformat() if due else None,
        student.marked_late,
        days,
        assignment.late.percent_off(days or 0),
    )


def _ungraded(task: Task) -> Record:
    exercise, reason = task.exercise, "it has not been graded"
    blank = ExerciseResult(
        exercise.id, exercise.chapter, "error", 0, exercise.max_score, "", task.seed, None
    )
    result = {**exercise_json(blank), "reason": reason, "evidence": None}
    return Record(task.key, "", result, "Not graded yet.")


def _doubts(verdict: Verdict) -> Iterator[str]:
    for finding in verdict.findings:
        if finding.kind in ("tampering", "host-compute") or finding.problem == "protocol":
            yield f"may be an attempt to cheat: {finding.message}"
        elif finding.problem in ("time-limit", "killed"):
            yield f"a busy machine could also cause this: {finding.message}"
    yield from (note.message for note in verdict.notes if note.kind == "several-files")


def _doubtful_scores(overrides: Iterable[Override], maxima: Mapping[str, float]) -> Iterator[str]:
    for each in overrides:
        if each.exercise not in maxima:
            yield f"{each.exercise}: its override counts for nothing, as it is not graded here"
        elif (each.score or 0) > (most := round(maxima[each.exercise], 4)):
            subject = each.exercise or "total"
            yield f"{subject}: the override gives {each.score:g} of {most:g} points"


def _scored(record: Record, override: Override | None) -> Json:
    result = record.result
    earned = None if result["status"] in _NO_VERDICT else round(result["score"], 4)
    decided = override and {"reason": override.reason, "graded_score": earned}
    return {**result, "score": override.score if override else earned, "override": decided}


def grade_of(
    student: Student,
    tasks: Sequence[Task],
    store: Store,
    assignment: Assignment,
    overrides: Sequence[Override],
) -> Grade:
    """A grade with an undecided exercise has no total: our own fault is never a zero."""
    own = [each for each in overrides if each.student == student.id]
    decided = {each.exercise: each for each in own if each.score is not None}
    refusals = tasks[0].refusals
    exercises, feedback, attention = [], {}, list(refusals)
    for task in tasks:
        name = task.exercise.id
        record = store.record(student.id, name) or _ungraded(task)
        result = _scored(record, decided.get(name))
        exercises.append(result)
        feedback[name] = record.feedback
        if record.key != task.key and not task.stands(store):
            attention.append(f"{name}: the answer or the checks have changed since this grade")
        if result["score"] is None:
            attention.append(f"{name}: no verdict: {result['reason']}")
        if not result["override"]:
            attention += [f"{name}: {doubt}" for doubt in _doubts(record.verdict)]
    if not refusals and all(
        each["status"] == "not-started" and not each["file"] for each in exercises
    ):
        attention.append("no file has the name of an exercise")

    lateness = _lateness(student, assignment, own)
    if lateness.percent_off and student.marked_late and all(o.days_late is None for o in own):
        attention.append("Canvas does not say how late; counted as one day")
    max_score = round(sum(task.exercise.max_score for task in tasks), 4)
    maxima = {"": max_score} | {task.exercise.id: task.exercise.max_score for task in tasks}
    attention += _doubtful_scores(decided.values(), maxima)
    scores = [each["score"] for each in exercises]
    score = None if None in scores else round(sum(scores), 4)
    total = None if score is None else round(score * (1 - lateness.percent_off / 100), 2)
    return Grade(
        id=student.id,
        name=student.name,
        system=student.system,
        exercises=exercises,
        feedback=feedback,
        score=score,
        total=decided[""].score if "" in decided else total,
        max_score=max_score,
        lateness=lateness,
        reasons=[each.reason for each in own if not each.exercise],
        refusals=refusals,
        attention=attention,
    )
