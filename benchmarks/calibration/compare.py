"""Runs the calibration programs on the simulator, and holds the model against the H100's record.

    python3 benchmarks/calibration/compare.py [--limits] [PROGRAM [GROUP...]]

The default program is held_out, whose figures docs/cost-model.md quotes.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "grader"))

from warpbook import environment

environment.enter()

from warpbook.base.architecture import Arch
from warpbook.grading.whole_program import build_program, read_sources
from warpbook.toolchain.session import Session

NO_GAIN = 1.1  # A measured ratio within this of 1 is no gain.
LEAST_THRESHOLD = 1.2  # No exercise asks for less.
_EVENT_SECONDS = 2.3e-6  # What a pair of events adds to the time of an empty kernel.
_SAMPLING = {"checks": False, "sample_above": 5_000_000, "sample_instructions": 400_000}


@dataclass(frozen=True)
class Timing:
    group: str
    case: str
    measured: float
    modelled: float
    report: dict[str, Any]


@dataclass(frozen=True)
class Pair:
    """The speed-up of a case over the first of its group."""

    name: str
    measured: float
    modelled: float

    @property
    def error(self) -> float:
        return factor(self.measured, self.modelled)


def factor(one: float, other: float) -> float:
    return max(one / other, other / one)


def recorded(name: str) -> list[dict[str, Any]]:
    _header, *rows = (HERE / "h100" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(row) for row in rows]


def simulate(name: str, options: dict[str, Any], arguments: Sequence[str] = ()) -> list[str]:
    """Returns the lines that the program printed."""
    arch = Arch.parse("90a") if name == "tensor" else None
    program = build_program(Session.open("sim"), read_sources([HERE / f"{name}.cu"]), arch=arch)
    environment = {**os.environ, "WARPBOOK_SIM_OPTIONS": json.dumps(options)}
    command = [str(program.executable), *arguments]
    return subprocess.check_output(command, env=environment, text=True).splitlines()


def _between_events(report: dict[str, Any]) -> float:
    first, last = report["timeline"][0], report["timeline"][-1]
    return float(last["end"] - first["start"] + _EVENT_SECONDS)


def timings(name: str, groups: Sequence[str] = ()) -> list[Timing]:
    measured = {(row["group"], row["case"]): row["seconds"] for row in recorded(name)}
    result = []
    for row in map(json.loads, simulate(name, _SAMPLING, groups)):
        group, case, report = row["group"], row["case"], row["report"]
        if problems := report["findings"] + report["unsupported"] + report["internal_errors"]:
            raise RuntimeError(f"{group}, {case}: {problems[0]}")
        modelled = report["modelled_seconds"] if row["on_host_clock"] else _between_events(report)
        result.append(Timing(group, case, measured[group, case], modelled, report))
    return result


def pairs(rows: Sequence[Timing]) -> list[Pair]:
    firsts: dict[str, Timing] = {}
    return [
        Pair(
            f"{row.group}: {row.case}", first.measured / row.measured, first.modelled / row.modelled
        )
        for row in rows
        if (first := firsts.setdefault(row.group, row)) is not row
    ]


def _busiest_parts(report: dict[str, Any]) -> str:
    limits = report["launches"][0].get("limits", {}) if report["launches"] else {}
    busiest = sorted(limits, key=limits.__getitem__, reverse=True)[:4]
    return "  " + ", ".join(f"{part} {limits[part] * 1e6:.0f}" for part in busiest)


def _summarise(what: str, errors: Sequence[float]) -> None:
    within = [sum(error <= bound for error in errors) for bound in (1.25, 2)]
    print(
        f"{len(errors)} {what}: {within[1]} within 2×, {within[0]} within 1.25×; "
        f"median error {statistics.median(errors):.2f}×, worst {max(errors):.2f}×"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="held_out")
    parser.add_argument("groups", nargs="*", metavar="group")
    parser.add_argument("--limits", action="store_true", help="show the busiest parts, in µs")
    arguments = parser.parse_args()
    rows = timings(arguments.program, arguments.groups)
    print(f"{'':52} {'measured':>9} {'modelled':>9} µs   speed-up: measured, modelled")
    firsts: dict[str, Timing] = {}
    for row in rows:
        first = firsts.setdefault(row.group, row)
        gains = f"{first.measured / row.measured:9.3g} {first.modelled / row.modelled:9.3g}"
        print(
            f"{row.group + ': ' + row.case:52} {row.measured * 1e6:9.1f} {row.modelled * 1e6:9.1f}"
            f" {'' if row is first else gains:19}"
            f"{_busiest_parts(row.report) if arguments.limits else ''}".rstrip()
        )
    print()
    _summarise("times", [factor(row.measured, row.modelled) for row in rows])
    _summarise("speed-ups", [pair.error for pair in pairs(rows)])
    level = [pair for pair in pairs(rows) if abs(math.log(pair.measured)) < math.log(NO_GAIN)]
    agreed = sum(factor(pair.modelled, 1) < LEAST_THRESHOLD for pair in level)
    print(f"{len(level)} measured as no gain: {agreed} modelled within {LEAST_THRESHOLD}× of none")


if __name__ == "__main__":
    main()
