"""Runs one case on the simulator, and lays out what one thread did."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from warpbook.base.console import printable
from warpbook.base.errors import WarpbookError
from warpbook.base.sources import Source
from warpbook.base.units import counted
from warpbook.content.manifest import Exercise
from warpbook.diagnostics.places import Locator
from warpbook.diagnostics.symbols import short_name
from warpbook.grading.answer import grade_answer
from warpbook.grading.request import Request
from warpbook.grading.results import ExerciseResult
from warpbook.records.options import RegionOptions, TracedThread
from warpbook.records.report import TraceStep
from warpbook.student.debugging.target import Position, Target
from warpbook.toolchain.session import Session

_FLOAT_FORMATS = {"f16": "<e", "f32": "<f", "f64": "<d"}

IsContested = Callable[[TraceStep], bool]


def run_traced(
    session: Session, exercise: Exercise, source: Source, target: Target, seed: int
) -> ExerciseResult:
    """Unoptimised, so that the lines run in the order in which they were written."""
    trace = TracedThread(target.block, target.thread, target.launch)
    request = Request(
        seed,
        test_filter="-Fast.*",
        only_case=target.case,
        runs_stub=True,
        keep_reports=True,
        simulator_options=RegionOptions(trace=trace),
        debuggable=True,
    )
    return grade_answer(session, exercise, source, request)


def _position(position: Position) -> str:
    return str(position[0]) if not any(position[1:]) else f"({', '.join(map(str, position))})"


def _shape(extents: Sequence[int]) -> str:
    return "x".join(map(str, extents)).removesuffix("x1").removesuffix("x1")


def _value(bits: int, kind: str) -> str:
    width = int("".join(filter(str.isdigit, kind.partition("x")[0])))
    if kind in _FLOAT_FORMATS:
        return f"{struct.unpack(_FLOAT_FORMATS[kind], bits.to_bytes(width // 8, 'little'))[0]:g}"
    signed = bits - (1 << width) if bits >> (width - 1) else bits
    if kind[0] == "s":
        return str(signed)
    if width == 64 and abs(signed) >> 40:
        return hex(bits)
    # PTX does not say whether 32 or 64 loaded bits have a sign.
    return f"{signed} ({bits} if unsigned)" if width >= 32 and signed < 0 else str(bits)


def _access(step: TraceStep) -> str:
    values = [_value(bits, step.type) for bits in step.values]
    value = values[0] if len(values) == 1 else f"({', '.join(values)})"
    index, misfit = divmod(step.offset, step.bytes // max(1, len(values)))
    name = step.buffer
    if name.isidentifier() and not misfit:
        place = f"{name}[{index}]"
    else:
        place = f"byte {step.offset} of {name or 'memory'}"
    words = {
        "load": f"loads {value} from {place}",
        "store": f"stores {value} to {place}",
        "atomic": f"updates {place} atomically; after its whole warp that holds {value}",
    }
    return f"{words[step.kind]}  ({step.space})"


def describe(step: TraceStep) -> str:
    """Empty for a step that only enters a line, or moves the thread's own variables."""
    match step.kind:
        case "load" | "store" | "atomic" if step.space != "local":
            return _access(step)
        case "barrier":
            return f"waits at the barrier until {step.threads} threads are there"
        case "warp-sync":
            return f"meets the lanes {step.mask} at {step.instruction}"
        case "fence":
            return "orders its memory accesses with a fence"
        case "cut":
            return "... and goes on; the trace ends here"
    return ""


def step_lines(
    steps: Sequence[TraceStep], source: Source, is_contested: IsContested | None = None
) -> Iterator[Text]:
    locator = Locator([source])
    previous = None
    for step in steps:
        place = next(iter(locator.places(step.lines)), None)
        if place and not place.same_line(previous):
            previous = place
            file = "" if place.file.path == source.path else f"{place.file.path.name}:"
            where = f"{file}{place.line}"
            yield Text.assemble((f"{printable(where):>4} | ", "blue"), printable(place.source))
        if words := describe(step):
            mark = "  <- both threads use this" if is_contested and is_contested(step) else ""
            yield Text.assemble(
                ("     : ", "blue"), (f"    {printable(words)}", "cyan"), (mark, "bold red")
            )


def trace_lines(
    result: ExerciseResult, target: Target, source: Source, is_contested: IsContested | None = None
) -> Iterator[Text]:
    reports = [each.report for each in result.reports if each.who == "answer"]
    if not reports:
        raise WarpbookError(f"the case '{target.case}' did not get as far as a kernel.")
    report = next((each for each in reports if each.trace), reports[0])
    launches = report.kernel_launches
    if target.launch >= len(launches):
        made = f"only {counted(len(launches), 'kernel')}" if launches else "no kernel"
        raise WarpbookError(f"in the case '{target.case}' your code launches {made}.")
    launch = launches[target.launch]
    who = f"thread {_position(target.thread)} of block {_position(target.block)}"
    shape = f"{short_name(launch.kernel)}<<<{_shape(launch.grid)}, {_shape(launch.block)}>>>"
    pairs = zip((*target.block, *target.thread), (*launch.grid, *launch.block), strict=True)
    if any(position >= extent for position, extent in pairs):
        raise WarpbookError(f"{shape} has no {who}.", "Choose another with --block and --thread.")
    heading = f"Tracing {who} in {shape}, launch {target.launch + 1} of {len(launches)}"
    yield Text(printable(f"{heading}, with {target.case}:"), "bold")
    if not report.trace:
        yield Text("The launch ended before this thread ran.")
    yield from step_lines(report.trace, source, is_contested)
