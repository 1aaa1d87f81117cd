"""From a student's records, lateness and overrides to a grade."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from warpbook.classroom.lateness import Lateness, lateness_of
from warpbook.classroom.overrides import Override
from warpbook.classroom.record import Json, Record
from warpbook.classroom.roster import Person
from warpbook.classroom.slip_days import SlipDays
from warpbook.classroom.staging import HandedIn, Receipt
from warpbook.classroom.store import Store
from warpbook.classroom.tasks import Task
from warpbook.classroom.wording import listed
from warpbook.content.course import Assignment
from warpbook.content.manifest import Exercise
from warpbook.grading.batch import NOTES_ON_CHOICE
from warpbook.grading.results import ExerciseResult, Status
from warpbook.grading.unpacking import HEADER_SUFFIXES, first_name_of
from warpbook.reports.json_report import exercise_json

_NO_VERDICT = ("error", "skipped")


@dataclass(frozen=True)
class Mark:
    """A student's score for one exercise."""

    exercise: Exercise
    record: Record
    earned: float | None  # None without a verdict.
    override: Override | None
    reason: str

    @property
    def score(self) -> float | None:
        return self.override.score if self.override else self.earned

    def to_json(self) -> Json:
        decided = self.override and {"reason": self.override.reason, "graded_score": self.earned}
        fields = {"score": self.score, "reason": self.reason, "override": decided}
        return {**self.record.result, **fields}


@dataclass(frozen=True)
class WrittenMark:
    """A written answer, which the instructor marks with an override."""

    name: str
    kept_file: str | None  # Below the output folder.
    score: float | None
    max_score: float
    reason: str


@dataclass(frozen=True)
class Grade:
    person: Person
    receipt: Receipt
    marks: Sequence[Mark]
    written: Sequence[WrittenMark]
    score: float | None  # Before the late penalty.
    total: float | None
    max_score: float
    lateness: Lateness
    is_final: bool  # The instructor set the total, so lateness costs nothing.
    reasons: Sequence[str]  # Of overrides that concern the whole assignment.
    attention: Sequence[str]  # What the instructor should look at.

    @property
    def id(self) -> str:
        return self.person.id

    @property
    def name(self) -> str:
        return self.person.name

    def to_json(self) -> Json:
        return {
            "name": self.name,
            "id": self.id,
            "exercises": [mark.to_json() for mark in self.marks],
            "score": self.score,
            "total": self.total,
            "max_score": self.max_score,
            "attention": self.attention,
            "lateness": asdict(self.lateness),
            "override_reasons": self.reasons,
            "written": [asdict(each) for each in self.written],
            "handed_in": self.receipt.names if self.person.submitter else None,
            "group": self.person.group or None,
        }


def _blank(exercise: Exercise, seed: int, status: Status, reason: str, feedback: str) -> Record:
    result = ExerciseResult(
        exercise.id, exercise.chapter, status, 0, exercise.max_score, "", seed, None, reason=reason
    )
    return Record("", "", {**exercise_json(result), "evidence": None}, feedback)


def _doubts(mark: Mark, is_chosen: bool) -> Iterator[str]:
    verdict = mark.record.verdict
    if mark.score is None:
        yield f"no verdict: {verdict.reason}"
    for finding in verdict.findings:
        if finding.looks_like_cheating:
            yield f"may be an attempt to cheat: {finding.message}"
        elif finding.depends_on_load:
            yield f"a busy machine could also cause this: {finding.message}"
    yield from (note.message for note in verdict.notes if note.kind in NOTES_ON_CHOICE)
    name = first_name_of(Path(verdict.file).name).lower() if verdict.file else None
    if name not in (None, mark.exercise.file_name) and not is_chosen:
        yield f"graded {verdict.file}, as there is no answer called {mark.exercise.file_name}"


def _missing_files(receipt: Receipt, marks: Sequence[Mark], written: Iterable[str]) -> list[str]:
    """A missing answer needs a look only if it could be among the files that were not graded."""
    missing = [m.exercise for m in marks if not m.record.verdict.file and m.earned == 0]
    missing = [each for each in missing if not any(m.override for m in marks if m.exercise is each)]
    received = f"handed in: {listed(receipt.names) or 'no file'}"
    if not missing or receipt.refusals:
        return []
    if not any(mark.record.verdict.file for mark in marks):
        return [f"no file has the name of an exercise; {received}"]
    used = {*written, *(Path(mark.record.verdict.file or "").name for mark in marks)}
    used |= {name for mark in marks for name in mark.exercise.more_files}
    used = {first_name_of(name).lower() for name in used}
    others = (Path(first_name_of(name).lower()) for name in receipt.names)
    if all(each.name in used or each.suffix in HEADER_SUFFIXES for each in others):
        return []
    return [f"{each.id}: there is no {each.file_name}; {received}" for each in missing]


def _written_doubts(written: Iterable[WrittenMark], receipt: Receipt) -> Iterator[str]:
    for each in written:
        if each.kept_file is None:
            yield f"there is no {each.name}; handed in: {listed(receipt.names) or 'no file'}"
        elif first_name_of(kept := Path(each.kept_file).name).lower() != each.name.lower():
            yield f"linked {kept}, as there is no {each.name}"


def _doubtful_scores(overrides: Iterable[Override], maxima: Mapping[str, float]) -> Iterator[str]:
    for each in overrides:
        if each.exercise not in maxima:
            yield f"{each.exercise}: its override counts for nothing, as it is not graded here"
        elif (each.score or 0) > (most := round(maxima[each.exercise], 4)):
            subject = each.exercise or "total"
            yield f"{subject}: the override gives {each.score:g} of {most:g} points"


@dataclass(frozen=True)
class Marker:
    """Makes each person's grade. One with an undecided part has no total, never a zero."""

    store: Store
    assignment: Assignment
    exercises: Sequence[Exercise]
    seed: int
    slip_days: SlipDays | None
    zero_missing: bool

    def _mark(self, task: Task, override: Override | None) -> Mark:
        record = task.record(self.store) or _blank(
            task.exercise, self.seed, "error", "it has not been graded", "Not graded yet."
        )
        verdict, reason = record.verdict, record.verdict.reason
        if verdict.status == "not-started" and not verdict.file:
            reason += f"; handed in: {listed(task.handed_in.receipt.names) or 'no file'}"
        earned = None if verdict.status in _NO_VERDICT else round(verdict.score, 4)
        return Mark(task.exercise, record, earned, override, reason)

    def _absent_mark(self, exercise: Exercise, override: Override | None, is_zero: bool) -> Mark:
        reason = "nothing was handed in"
        record = _blank(exercise, self.seed, "not-started", reason, "Nothing was handed in.")
        return Mark(exercise, record, 0 if is_zero else None, override, reason)

    def _task_doubts(self, task: Task, mark: Mark, is_chosen: bool) -> Iterator[str]:
        record = mark.record
        if record.key not in ("", task.key) and not task.lets_stand(record, self.store):
            yield "the answer or the checks have changed since this grade"
        if not mark.override:
            yield from _doubts(mark, is_chosen)

    def _written(
        self, name: str, handed_in: HandedIn | None, override: Override | None
    ) -> WrittenMark:
        most = self.assignment.written[name]
        file = handed_in.written_answer(name) if handed_in else None
        kept = str(file.relative_to(self.store.root)) if file else None
        if override:
            return WrittenMark(name, kept, override.score, most, override.reason)
        return WrittenMark(name, kept, None if file and most else 0, most, "")

    def _lateness(self, person: Person, own: Sequence[Override]) -> tuple[Lateness, list[str]]:
        late = self.assignment.late
        lateness, doubt = lateness_of(person, self.assignment, own)
        doubts = [doubt]
        if any(each.score is not None and not each.exercise for each in own):
            doubts = []
        elif self.slip_days:
            lateness, doubt = self.slip_days.spend(person, lateness)
            doubts.append(doubt)
        percent_off = late.percent_off((lateness.days or 0) - lateness.slip_days)
        matters = late.percent_per_day or late.slip_days
        return replace(lateness, percent_off=percent_off), [d for d in doubts if d and matters]

    def grade(self, person: Person, tasks: Sequence[Task], own: Sequence[Override]) -> Grade:
        """`tasks` is empty for one who handed nothing in."""
        decided = {each.exercise: each for each in own if each.score is not None}
        chosen = {each.exercise for each in own if each.file}
        handed_in = tasks[0].handed_in if tasks else None
        receipt = handed_in.receipt if handed_in else Receipt()
        written = [self._written(n, handed_in, decided.get(n)) for n in self.assignment.written]
        attention = [*person.remarks, *receipt.refusals]
        if tasks:
            marks = [self._mark(task, decided.get(task.exercise.id)) for task in tasks]
            for task, mark in zip(tasks, marks, strict=True):
                doubts = self._task_doubts(task, mark, task.exercise.id in chosen)
                attention += [f"{task.exercise.id}: {doubt}" for doubt in doubts]
            attention += _missing_files(receipt, marks, self.assignment.written)
            attention += _written_doubts([w for w in written if w.name not in decided], receipt)
        else:
            has_mark = bool(person.entry and person.entry.mark)
            is_zero = bool(decided) or (self.zero_missing and not has_mark)
            marks = [self._absent_mark(e, decided.get(e.id), is_zero) for e in self.exercises]

        lateness, late_doubts = self._lateness(person, own)
        maxima = {each.id: each.max_score for each in self.exercises} | {**self.assignment.written}
        max_score = round(sum(maxima.values()), 4)
        attention += [*late_doubts, *_doubtful_scores(decided.values(), maxima | {"": max_score})]
        scores = [*(each.score for each in marks), *(each.score for each in written)]
        score = None if None in scores else round(sum(each or 0 for each in scores), 4)
        total = None if score is None else round(score * (1 - lateness.percent_off / 100), 2)
        return Grade(
            person=person,
            receipt=receipt,
            marks=marks,
            written=written,
            score=score,
            total=decided[""].score if "" in decided else total,
            max_score=max_score,
            lateness=lateness,
            is_final="" in decided,
            reasons=[each.reason for each in own if not each.exercise or each.file],
            attention=attention,
        )
