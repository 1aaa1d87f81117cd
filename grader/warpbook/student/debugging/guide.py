"""The steps of `debug`: find the smallest failing case, then show it closely."""

from __future__ import annotations

from dataclasses import dataclass, replace

from rich.console import Console
from rich.text import Text

from warpbook.base.console import printable
from warpbook.base.errors import WarpbookError
from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import stub_of
from warpbook.grading.answer import grade_answer
from warpbook.grading.programs import why_it_cannot_run
from warpbook.grading.request import Request
from warpbook.grading.results import ExerciseResult
from warpbook.reports.text import print_finding
from warpbook.student import progress
from warpbook.student.debugging.gpu_tools import default_tool, run_on_gpu
from warpbook.student.debugging.race import is_race, trace_race
from warpbook.student.debugging.target import (
    Position,
    Target,
    cases_of,
    is_traceable,
    survey,
    target_of,
)
from warpbook.student.debugging.trace import run_traced, trace_lines
from warpbook.toolchain.backend import Backend
from warpbook.toolchain.session import Session

_MOST_LINES = 200


@dataclass(frozen=True)
class Wishes:
    """What the user chose. None leaves the choice to the failure."""

    tool: str | None = None
    case: str | None = None
    block: Position | None = None
    thread: Position | None = None
    launch: int | None = None  # From 0.
    seed: int | None = None
    whole: bool = False


def _choose(result: ExerciseResult, exercise: Exercise, wishes: Wishes) -> Target:
    finding = next(filter(is_traceable, result.findings), None)
    if finding and wishes.case in (None, finding.case):
        target = target_of(finding, result)
    elif case := wishes.case or next(iter(cases_of(result)), None):
        target = Target(case)
    else:
        raise WarpbookError(f"{exercise.id} has no failing case.", "Name one with --case.")
    chosen = {name: getattr(wishes, name) for name in ("block", "thread", "launch")}
    return replace(target, **{name: value for name, value in chosen.items() if value is not None})


def seed_for(session: Session, exercise: Exercise, wishes: Wishes) -> int:
    """That of the last check, so that its failure comes back."""
    last_seed = progress.load(session.workspace).entry(exercise).seed
    return last_seed if wishes.seed is None else wishes.seed


def debug(console: Console, session: Session, exercise: Exercise, wishes: Wishes) -> bool:
    """Returns whether the answer was free of findings."""
    about_a_thread = (wishes.block, wishes.thread, wishes.launch) != (None, None, None)
    tool = wishes.tool or ("trace" if about_a_thread else default_tool(session))
    if tool != "trace" and session.backend.gpu is None:
        raise WarpbookError(f"{tool} needs a GPU.", "`--tool trace` works on the simulator.")
    simulated = replace(session, backend=Backend("sim"))
    if obstacle := why_it_cannot_run(simulated if tool == "trace" else session, exercise):
        raise WarpbookError(f"cannot debug {exercise.id} this way: {obstacle}.")

    seed = seed_for(session, exercise, wishes)
    source = Source.read(exercise.answer)
    on_gpu = exercise.libraries and tool != "trace"  # A stand-in may lack what the answer calls.
    surveyed = survey(session if on_gpu else simulated, exercise, source, seed)
    if surveyed.stages[0].state == "failed":
        print_finding(console, surveyed.findings[0])
        return False
    target = _choose(surveyed, exercise, wishes)

    if tool != "trace":
        for finding in surveyed.findings[:1]:
            print_finding(console, finding)
        console.print(printable(f"Starting {tool} with {target.case}, seed {seed}."), style="bold")
        passed = run_on_gpu(session, exercise, source, target.case, seed, tool)
        if passed:
            console.print("The checks found no wrong result in this run.")
        return passed and not surveyed.findings

    first = next(filter(is_traceable, surveyed.findings), None)
    about_a_race = first is not None and is_race(first) and not about_a_thread
    if about_a_race and _show_race(console, simulated, exercise, source, target, seed, wishes):
        return False
    traced = run_traced(simulated, exercise, source, target, seed)
    if traced.status == "error":
        raise WarpbookError(f"the trace could not be made: {traced.reason}")
    if not traced.reports and not traced.findings:
        known = "\n".join(f"  {case}" for case in cases_of(surveyed))
        raise WarpbookError(f"there is no case called '{target.case}'. Among them are:", known)
    findings = traced.findings or tuple(f for f in surveyed.findings if f.case == target.case)
    try:
        _print_lines(console, list(trace_lines(traced, target, source)), wishes)
    finally:
        for finding in findings[:1]:
            console.print()
            print_finding(console, finding)
    _print_seed(console, seed)
    return not surveyed.findings


def _show_race(
    console: Console,
    session: Session,
    exercise: Exercise,
    source: Source,
    target: Target,
    seed: int,
    wishes: Wishes,
) -> bool:
    """False if the race does not show in a trace."""
    cases = [target.case]
    if wishes.case is None:
        # The checks stop at an answer's first failures, but the stub is safe in every case.
        stub = replace(source, text=stub_of(exercise).decode(errors="replace"))
        request = Request(seed, test_filter="Safe.*", runs_stub=True, keep_reports=True)
        others = cases_of(grade_answer(session, exercise, stub, request))
        cases += others[others.index(target.case) + 1 :] if target.case in others else []
    race = trace_race(lambda each: run_traced(session, exercise, source, each, seed), target, cases)
    if race is None:
        return False
    for side, result in race.sides:
        _print_lines(console, list(trace_lines(result, side, source, race.is_contested)), wishes)
        console.print()
    print_finding(console, race.finding)
    _print_seed(console, seed)
    return True


def _print_lines(console: Console, lines: list[Text], wishes: Wishes) -> None:
    for line in lines if wishes.whole else _abridged(lines):
        console.print(line)


def _print_seed(console: Console, seed: int) -> None:
    console.print(
        f"\nSeed {seed}. Follow another thread with --thread, --block and --launch.", style="dim"
    )


def _abridged(lines: list[Text]) -> list[Text]:
    half = _MOST_LINES // 2
    gap = Text(f"     : ... {len(lines) - 2 * half} more lines; --all shows them ...", "dim")
    return lines if len(lines) <= _MOST_LINES + 1 else [*lines[:half], gap, *lines[-half:]]
