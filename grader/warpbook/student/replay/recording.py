"""Chooses a small case, the failing one if there is one, and records it on the simulator."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.grading.answer import grade_answer
from warpbook.grading.programs import why_it_cannot_run
from warpbook.grading.request import Request
from warpbook.grading.results import ExerciseResult, Finding
from warpbook.profile.wording import SECTOR_BYTES
from warpbook.records.options import RegionOptions
from warpbook.records.recording import Recording
from warpbook.records.report import Launch
from warpbook.student.debugging.target import is_traceable, survey
from warpbook.toolchain.backend import Backend
from warpbook.toolchain.session import Session

MOST_WORDS = 200_000  # That lanes move. The page of so many opens within a second or two.
_SMALL_BYTES = 4400  # A buffer of this size fits on a screen.


@dataclass(frozen=True)
class Replay:
    source: Source
    seed: int
    findings: tuple[Finding, ...]
    cases: tuple[str, ...] = ()  # All that could be chosen.
    case: str = ""
    recording: Recording | None = None  # None if no kernel ran.


def _largest_buffer(launches: Sequence[Launch]) -> int:
    return max((use.bytes for each in launches for use in (each.buffers or {}).values()), default=0)


def _fullness(launches: Sequence[Launch]) -> int:
    """The sectors' worth of bytes that a warp asks for at once. Full warps show the most."""

    def total(what: str) -> float:
        names = (f"global_load_{what}", f"global_store_{what}")
        return sum(launch.counters.get(name, 0) for launch in launches for name in names)

    return round(total("bytes") / max(total("requests"), 1) / SECTOR_BYTES)


def _launches_by_case(surveyed: ExerciseResult) -> dict[str, list[Launch]]:
    launches: dict[str, list[Launch]] = defaultdict(list)
    for event in surveyed.reports:
        launches[event.case_label] += event.report.kernel_launches
    return launches


def _candidates(findings: Sequence[Finding], cases: Mapping[str, Sequence[Launch]]) -> list[str]:
    """Cases to try in turn, until one shows a mistake."""
    sizes = {case: _largest_buffer(launches) for case, launches in cases.items()}
    # Only the checkers note the buffers, so a size of 0 is unknown, unless no kernel has any.
    least = min(1, max(sizes.values(), default=0))
    small = [case for case, size in sizes.items() if least <= size <= _SMALL_BYTES]

    def worth(case: str) -> tuple[int, int]:
        threads = max((math.prod(each.grid + each.block) for each in cases[case]), default=0)
        return _fullness(cases[case]), sizes[case] or threads

    best = sorted(small, key=worth)[-1:]
    finding = next(filter(is_traceable, findings), None)
    if finding and finding.case in small:
        return [finding.case]
    # A mistake in a large case may well show in a small one, and a missed technique always does.
    if finding and finding.stage != "technique":
        return [*best, finding.case]
    return best or list(cases)[:1]


def _run(
    session: Session, exercise: Exercise, source: Source, seed: int, case: str
) -> ExerciseResult:
    request = Request(
        seed,
        test_filter="-Fast.*",
        only_case=case,
        runs_stub=True,
        keep_reports=True,
        simulator_options=RegionOptions(checks=True, record=MOST_WORDS),  # They track unset bytes.
        debuggable=True,  # So that the lines run in the order in which they were written.
    )
    result = grade_answer(session, exercise, source, request)
    if result.status == "error":
        raise WarpbookError(f"the replay could not be made: {result.reason}")
    return result


def record(
    session: Session, exercise: Exercise, source: Source, seed: int, case: str | None = None
) -> Replay:
    session = replace(session, backend=Backend("sim"))
    if obstacle := why_it_cannot_run(session, exercise):
        raise WarpbookError(f"{exercise.id} has no replay: {obstacle}.")
    surveyed = survey(session, exercise, source, seed)
    launches = _launches_by_case(surveyed)
    candidates = [case] if case else _candidates(surveyed.findings, launches)
    if not candidates or surveyed.state_of("builds") == "failed":
        return Replay(source, seed, surveyed.findings)

    for chosen in candidates:
        result = _run(session, exercise, source, seed, chosen)
        # Unoptimised code says nothing about technique, so that verdict comes from the survey.
        if mistakes := tuple(each for each in result.findings if each.stage != "technique"):
            break
    if not result.reports and not result.findings:
        known = "\n".join(f"  {each}" for each in launches)
        raise WarpbookError(f"there is no case called '{chosen}'. Among them are:", known)
    reports = [event.report for event in result.reports if event.report.recording]
    report = max(reports, key=lambda each: bool(each.findings), default=None)
    others = tuple(f for f in surveyed.findings if f.case == chosen or f.stage == "technique")
    cases = tuple(dict.fromkeys([*launches, *candidates]))
    recording = report.recording if report else None
    return Replay(source, seed, mistakes or others, cases, chosen, recording)
