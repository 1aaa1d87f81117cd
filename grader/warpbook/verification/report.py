"""What `verify` found, in words and as JSON."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from warpbook.base.console import printable
from warpbook.reports.json_report import dump
from warpbook.reports.styles import STATUS_STYLES
from warpbook.reports.text import times
from warpbook.verification.run import Verification
from warpbook.verification.trial import Outcome
from warpbook.verification.variants import Variant


def _behaviour(outcome: Outcome) -> str:
    result = outcome.result
    found = dict.fromkeys(f"{each['kind']} ({each['stage']})" for each in result["findings"])
    speed = result["speed"] and f"{times(result['speed']['speedup'])} {result['speed']['basis']}"
    took = "cached" if outcome.cached else f"{result['seconds']:.1f} s"
    return ", ".join(part for part in (*(found or [result["status"]]), speed, took) if part)


def print_verification(console: Console, verification: Verification, *, every: bool) -> None:
    """With `every`, also the variants that behaved."""
    status, count = verification.status, len(verification.outcomes)
    remark = verification.skipped_because or f"{count} variant{'s' * (count != 1)}"
    console.print(
        Text.assemble((f"{status:<8}", STATUS_STYLES[status]), f"{verification.id}: {remark}")
    )
    for problem in verification.problems:
        console.print(f"  {printable(problem)}", style="red")
    shown: set[str] = set()
    for variant, outcome in verification.outcomes:
        if outcome.problem:
            # If the checks do not build, every variant has that problem. Print it once.
            again = outcome.result["status"] == "error" and outcome.problem in shown
            shown.add(outcome.problem)
            problem = "the same" if again else outcome.problem
            console.print(printable(f"  {variant.label}: {problem}"), style="red")
            for detail in outcome.details:
                console.print(textwrap.indent(detail, "    "))
        elif every:
            console.print(printable(f"  {variant.label}: {_behaviour(outcome)}"))


def _variant_json(variant: Variant, outcome: Outcome) -> dict[str, Any]:
    return {
        "role": variant.role,
        "name": variant.name,
        "ok": not outcome.problem,
        "problem": outcome.problem,
        "cached": outcome.cached,
        **{
            name: outcome.result[name]
            for name in ("status", "reason", "findings", "speed", "seconds")
        },
    }


def verification_json(backend: str, seed: int, verifications: Sequence[Verification]) -> str:
    exercises = [
        {
            "id": each.id,
            "status": each.status,
            "reason": each.skipped_because,
            "problems": each.problems,
            "variants": [_variant_json(*pair) for pair in each.outcomes],
        }
        for each in verifications
    ]
    return dump(backend=backend, seed=seed, exercises=exercises)
