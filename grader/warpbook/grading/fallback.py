"""Keeps the student's GPU from making an exercise harder to pass.

Thresholds and sizes were set on one large GPU. Where another is too slow, busy, small or old,
`auto` gives the verdict that a student without a GPU would get. A wrong result stays a failure.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from warpbook.base.errors import Cause
from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.grading.gpu_limits import limit_behind
from warpbook.grading.programs import gpu_obstacle
from warpbook.grading.request import Request, Update
from warpbook.grading.results import ExerciseResult, Finding
from warpbook.toolchain.backend import Backend, GpuTooOld
from warpbook.toolchain.session import Session

Grade = Callable[[Session, Request], ExerciseResult]

_STAGES_ON_GPU = ("correct", "fast")


def grade_with_fallback(
    grade: Grade, session: Session, exercise: Exercise, source: Source, request: Request
) -> ExerciseResult:
    """`grade` grades `source` on the back end of the session that it is given."""
    gpu, may_fall_back = session.backend.gpu, session.backend.may_fall_back
    if gpu is None:
        return grade(session, request)
    simulated = replace(session, backend=Backend("sim"))
    if may_fall_back and (obstacle := gpu_obstacle(session, exercise)):
        return replace(grade(simulated, request), fallback=obstacle)

    # What the GPU finds may yet be withdrawn, so the listener gets it only with the result.
    first_request = _withholding(request, _STAGES_ON_GPU) if may_fall_back else request
    try:
        measured = grade(session, first_request)
    except GpuTooOld as error:
        if not may_fall_back:
            raise
        return replace(grade(simulated, request), fallback=error.reason)

    def grade_on_simulator() -> ExerciseResult:
        return grade(simulated, _withholding(request, ("builds", *exercise.weights)))

    if may_fall_back and (obstacle := _obstacle(session, exercise, source, measured)):
        return replace(grade_on_simulator(), fallback=obstacle)
    if all(finding.kind != "too-slow" for finding in measured.findings):
        return measured

    modelled = grade_on_simulator()
    if modelled.status == "error":
        return measured
    if may_fall_back and modelled.state_of("fast") == "passed":
        reason = f"the answer reaches the threshold in the model, though not on the {gpu.name}"
        return replace(modelled, other_speed=measured.speed, fallback=reason)
    return replace(measured, other_speed=modelled.speed)


def _obstacle(session: Session, exercise: Exercise, source: Source, result: ExerciseResult) -> str:
    """Why the GPU's result says nothing about the answer. Empty if it stands."""
    if result.cause is Cause.UNSUPPORTED or _is_unsafe(result):
        return ""  # The simulator said so, and would say so again.
    if failures := [finding for finding in result.findings if finding.stage == "correct"]:
        return limit_behind(failures, session, exercise, source)
    if result.status == "error":
        first_line = result.reason.partition("\n")[0].rstrip(".")
        return f"the check on the GPU reached no verdict ({first_line})"
    return ""


def _is_unsafe(result: ExerciseResult) -> bool:
    return any(each.stage in ("builds", "safe") and each.kind != "leak" for each in result.findings)


def _withholding(request: Request, stages: tuple[str, ...]) -> Request:
    """The same request, whose listener gets no findings of these stages."""

    def on_event(update: Update) -> None:
        if request.listener and not (isinstance(update, Finding) and update.stage in stages):
            request.listener(update)

    return replace(request, listener=on_event)
