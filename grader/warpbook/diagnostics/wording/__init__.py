"""The words for each kind of finding: one function a kind, grouped by family."""

from __future__ import annotations

from collections.abc import Callable

from warpbook.base.errors import WarpbookError
from warpbook.diagnostics.case import Case, Words
from warpbook.diagnostics.wording import (
    addresses,
    async_operands,
    async_races,
    calls,
    control,
    lifetimes,
    limits,
    matrices,
    mbarriers,
    races,
    streams,
    techniques,
    verdicts,
)

# A function returns None for a problem that it does not know.
_BY_KIND: dict[str, Callable[[Case], Words | None]] = {
    "out-of-bounds": addresses.out_of_bounds,
    "misaligned": addresses.misaligned,
    "use-after-free": addresses.use_after_free,
    "invalid-pointer": addresses.invalid_pointer,
    "uninitialized": lifetimes.uninitialized,
    "leak": lifetimes.leak,
    "race": races.race,
    "stream-race": streams.stream_race,
    "barrier-divergence": control.barrier_divergence,
    "warp-mask": control.warp_mask,
    "hang": control.hang,
    "assert": control.failed_assert,
    "trap": control.trap,
    "stack-overflow": control.stack_overflow,
    "output-flood": control.output_flood,
    "lost-output": control.lost_output,
    "unsupported": limits.unsupported,
    "invalid-launch": calls.invalid_launch,
    "invalid-api": calls.invalid_api,
    "wrong-result": verdicts.wrong_result,
    "cuda-error": verdicts.cuda_error,
    "crash": verdicts.crash,
    "missing-function": verdicts.missing_function,
    "host-compute": verdicts.host_compute,
    "shortcut": techniques.shortcut,
    "technique": techniques.technique,
    "too-slow": verdicts.too_slow,
}

# Problems that have words of their own, whatever their kind.
_BY_PROBLEM = (
    async_operands.BY_PROBLEM | async_races.BY_PROBLEM | matrices.BY_PROBLEM | mbarriers.BY_PROBLEM
)


def word(case: Case) -> Words:
    words = _BY_PROBLEM.get((case.kind, case.problem), _BY_KIND[case.kind])(case)
    if words is None:
        raise WarpbookError(f"there are no words for the finding {case.kind}/{case.problem}")
    return words
