"""Chooses the case, the launch and the thread that are worth looking at."""

from __future__ import annotations

from dataclasses import dataclass

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.diagnostics.symbols import short_name
from warpbook.grading.answer import grade_answer
from warpbook.grading.request import Request
from warpbook.grading.results import ExerciseResult, Finding
from warpbook.toolchain.session import Session

Position = tuple[int, ...]
ORIGIN = (0, 0, 0)


@dataclass(frozen=True)
class Target:
    case: str
    block: Position = ORIGIN
    thread: Position = ORIGIN
    launch: int = 0  # From 0.


def parse_position(option: str, text: str) -> Position:
    parts = text.strip("() ").split(",")
    if len(parts) > 3 or not all(part.strip().isdecimal() and int(part) < 2**32 for part in parts):
        raise WarpbookError(f"{option} takes X, X,Y or X,Y,Z, such as 5 or 3,1; not '{text}'.")
    return (*map(int, parts), *ORIGIN)[:3]


def cases_of(result: ExerciseResult) -> list[str]:
    return list(dict.fromkeys(event.case_label for event in result.reports))


def is_traceable(finding: Finding) -> bool:
    """Timed runs are far too large to trace."""
    return finding.stage in ("safe", "correct", "technique") and bool(finding.case)


def survey(session: Session, exercise: Exercise, source: Source, seed: int) -> ExerciseResult:
    """Runs the checks up to the first finding that can be traced."""
    request = Request(
        seed, test_filter="-Fast.*", stop_at=is_traceable, runs_stub=True, keep_reports=True
    )
    result = grade_answer(session, exercise, source, request)
    if result.status in ("error", "not-started"):
        raise WarpbookError(f"there is nothing to debug: {result.reason}.")
    return result


def target_of(finding: Finding, result: ExerciseResult, which: int = 0) -> Target:
    """A thread that the finding names, in the first launch of the kernel that it names."""
    record = finding.record
    sites = [site for site in record.sites if site.block and site.thread] if record else []
    site = sites[which] if which < len(sites) else None
    kernel = short_name(str(record.facts.get("kernel", ""))) if record else ""
    reports = [each.report for each in result.reports if each.case_label == finding.case]
    launched = [
        short_name(launch.kernel) for each in reports[:1] for launch in each.kernel_launches
    ]
    return Target(
        case=finding.case,
        block=(site and site.block) or ORIGIN,
        thread=(site and site.thread) or ORIGIN,
        launch=launched.index(kernel) if kernel in launched else 0,
    )
