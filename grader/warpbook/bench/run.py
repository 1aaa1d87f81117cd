"""Has an exercise's judge time the contenders, and gathers its events into comparisons."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from warpbook.base.errors import WarpbookError
from warpbook.base.scratch import scratch_folder
from warpbook.bench.contenders import CONTENDERS, Prepared, prepare
from warpbook.bench.records import ROWS, Comparison, Row
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import diagnose
from warpbook.grading.batch import build_checks, in_order
from warpbook.grading.judge import Judge, LimitExceeded
from warpbook.grading.programs import Programs
from warpbook.grading.request import Request
from warpbook.records.events import ComparisonEvent, ComparisonRow, Event, FaultEvent
from warpbook.records.flags import BenchPlan, ContenderFiles
from warpbook.toolchain.session import Session


def bench(session: Session, exercises: Sequence[Exercise], seed: int) -> Iterator[Comparison]:
    """All the compiling comes first, so that it disturbs no timing."""
    build_checks(session, exercises)
    tasks = list(itertools.product(exercises, CONTENDERS))
    made = in_order(
        "Compiling", lambda task, jobs: prepare(session, *task, jobs), tasks, session.jobs
    )
    prepared = {(each.id, name): ready for (each, name), ready in zip(tasks, made, strict=True)}

    def compare(exercise: Exercise, _jobs: int) -> list[Comparison]:
        field = {name: prepared[exercise.id, name] for name in CONTENDERS}
        return _compare(session, exercise, field, seed)

    return itertools.chain.from_iterable(in_order("Timing", compare, exercises, jobs=1))


def _compare(
    session: Session, exercise: Exercise, field: Mapping[str, Prepared], seed: int
) -> list[Comparison]:
    goal, sized = exercise.bench, exercise
    if goal and goal.large_size and exercise.speed and session.backend.gpu:
        sized = replace(exercise, speed=replace(exercise.speed, size=goal.large_size))
    contenders = tuple(
        ContenderFiles(name, sim=str(each.for_simulator or ""), gpu=str(each.for_gpu or ""))
        for name, each in field.items()
        if isinstance(each, Programs)
    )
    plan = BenchPlan(contenders, data=goal.data if goal else (), repeatable=bool(goal))
    request = Request(seed, test_filter="Fast.*", bench=plan, times_limit=True)
    judge = Judge(session, sized, Programs(None, (), None, ""), request)

    events: list[Event] = []
    session.build.ensure(f"checks_{exercise.id}")  # Says why, if they could not be built.
    with scratch_folder() as scratch:
        try:
            judge.run(judge.expected_checks(), scratch, events.append)
        except LimitExceeded as exceeded:
            raise WarpbookError(f"{exercise.id} used over {exceeded.amount}.") from None
    for event in events:
        if isinstance(event, FaultEvent):
            raise WarpbookError(f"{exercise.id} could not be timed: {event.fault.reason}")
    untimed = [each for each in field.values() if isinstance(each, Row)]
    return [_comparison(exercise, e, untimed) for e in events if isinstance(e, ComparisonEvent)]


def _comparison(exercise: Exercise, event: ComparisonEvent, untimed: Sequence[Row]) -> Comparison:
    rows = sorted([*untimed, *map(_row, event.rows)], key=lambda row: ROWS.index(row.name))
    return Comparison(
        exercise, event.case_label, tuple(rows), event.basis, event.device, event.work
    )


def _row(timed: ComparisonRow) -> Row:
    if timed.finding:
        return Row(timed.name, reason=diagnose(timed.finding, []).message, failed=True)
    if timed.fault:
        return Row(timed.name, reason=timed.fault.reason)
    return Row(timed.name, timed.seconds, timed.basis, disturbed=timed.disturbed)
