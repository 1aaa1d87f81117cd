"""Follows both threads of a race, in a case whose values show what is at stake."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from warpbook.diagnostics.symbols import short_name
from warpbook.grading.results import ExerciseResult, Finding
from warpbook.records.report import TraceStep
from warpbook.student.debugging.target import Target, target_of

_MOST_CASES_TRIED = 8

Trace = Callable[[Target], ExerciseResult]


@dataclass(frozen=True)
class Race:
    finding: Finding
    sides: tuple[tuple[Target, ExerciseResult], ...]

    def is_contested(self, step: TraceStep) -> bool:
        """Whether the step touches the bytes that the two threads race for."""
        facts = self.finding.record.facts if self.finding.record else {}
        place = (facts.get("space"), short_name(str(facts.get("buffer", ""))))
        within = 0 <= int(facts.get("offset", -1)) - step.offset < step.bytes
        return within and (step.space, short_name(step.buffer)) == place


def is_race(finding: Finding) -> bool:
    return finding.kind == "race" and finding.record is not None


def trace_race(trace: Trace, first: Target, cases: Sequence[str]) -> Race | None:
    """In the first of `cases` where both threads have input. At n = 1 most have only zeros."""
    plain = None
    for case in cases[:: math.ceil(len(cases) / _MOST_CASES_TRIED)]:
        race = _trace_both(trace, replace(first, case=case))
        if race and all(_has_input(result) for _, result in race.sides):
            return race
        plain = plain or race
    return plain


def _trace_both(trace: Trace, guess: Target) -> Race | None:
    result = trace(guess)
    finding = next(filter(is_race, result.findings), None)
    if finding is None:
        return None
    targets = [target_of(finding, result, site) for site in (0, 1)]
    return Race(
        finding, tuple((each, result if each == guess else trace(each)) for each in targets)
    )


def _has_input(result: ExerciseResult) -> bool:
    steps = [step for each in result.reports if each.who == "answer" for step in each.report.trace]
    return any(
        step.kind == "load" and step.space == "global" and any(step.values) for step in steps
    )
