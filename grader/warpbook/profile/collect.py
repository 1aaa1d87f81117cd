"""Runs an answer or a program on the simulator, and returns its profile."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from warpbook.base.architecture import Arch
from warpbook.base.errors import Unsupported, WarpbookError
from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import is_untouched
from warpbook.diagnostics import Diagnostic
from warpbook.diagnostics.places import Locator
from warpbook.grading.answer import grade_answer
from warpbook.grading.programs import compile_answer
from warpbook.grading.refusals import reason_for
from warpbook.grading.request import Request
from warpbook.grading.whole_program import build_program, failed_build, run_program
from warpbook.profile.assembly import read_assembly
from warpbook.profile.records import Profile, read_run
from warpbook.records.options import ProcessOptions, RegionOptions
from warpbook.toolchain.backend import Backend
from warpbook.toolchain.compiler import CompileFailure
from warpbook.toolchain.nvcc_flags import NvccFlags
from warpbook.toolchain.session import Session


@dataclass(frozen=True)
class Collected:
    profile: Profile | None  # None if nothing could run.
    mistakes: Sequence[Diagnostic] = ()
    exit_code: int = 0  # The program's.


def largest_checks(exercise: Exercise) -> str:
    """The test filter for the checks that say most about speed."""
    if exercise.speed:
        return "Fast.*"
    return "Technique.*" if "technique" in exercise.weights else "Correct.*"


def profile_answer(session: Session, exercise: Exercise, source: Source) -> Collected:
    request = Request(
        test_filter=largest_checks(exercise),
        runs_stub=True,
        keep_reports=True,
        simulator_options=RegionOptions(meter=True, patterns=True),
    )
    result = grade_answer(_on_simulator(session), exercise, source, request)
    mistakes = [
        each.diagnostic for each in result.findings if each.stage not in ("fast", "technique")
    ]
    answers = [event for event in result.reports if event.who == "answer"]
    # Some stubs are slow programs, there to be profiled. The others launch nothing.
    launched = any(event.report.launches for event in answers)
    if not launched and result.status != "error" and is_untouched(exercise, source.text):
        raise WarpbookError(
            f"there is nothing to profile in {exercise.id}: the file is still the stub."
        )
    if not answers and mistakes:
        return Collected(None, mistakes)
    if not answers or result.status == "error":
        raise WarpbookError(f"there is nothing to profile in {exercise.id}: {result.reason}.")

    longest = max(answers, key=lambda event: event.report.modelled_seconds)
    locator = Locator([source])
    profile = Profile(exercise.id, read_run(longest.report, locator), longest.case_label)
    # The cache has this from the run above.
    if binary := compile_answer(_on_simulator(session), exercise, source, 1).for_simulator:
        profile = replace(profile, assembly=read_assembly(session, binary, locator))
    for event in result.reports:
        if exercise.speed and event.who == "baseline" and event.case_label == longest.case_label:
            profile = replace(
                profile,
                baseline=read_run(event.report, Locator([])),
                baseline_words=exercise.speed.baseline,
                threshold=exercise.speed.threshold,
            )
    return Collected(profile, mistakes)


def profile_program(
    session: Session,
    sources: Sequence[Source],
    arguments: Sequence[str],
    *,
    arch: Arch | None,
    flags: NvccFlags,
    limit_scale: int,
    devices: int,
) -> Collected:
    session = _on_simulator(session)
    try:
        program = build_program(session, sources, arch=arch, flags=flags)
    except CompileFailure as failure:
        outcome = failed_build(failure, sources)
        if outcome.findings:
            return Collected(None, outcome.findings)
        raise Unsupported(reason_for(outcome.unsupported[0])) from None
    options = ProcessOptions(checks=False, patterns=True, limit_scale=limit_scale, devices=devices)
    outcome = run_program(session, program, arguments, options)
    if outcome.unsupported:
        raise Unsupported(reason_for(outcome.unsupported[0]))
    locator = Locator(program.sources)
    assembly = read_assembly(session, program.executable, locator)
    profile = Profile(sources[0].path.name, read_run(outcome.report, locator), assembly=assembly)
    return Collected(profile, outcome.findings, outcome.exit_code or 0)


def _on_simulator(session: Session) -> Session:
    return replace(session, backend=Backend("sim"))
