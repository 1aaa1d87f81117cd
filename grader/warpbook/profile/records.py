"""A simulator's report, gathered by kernel and by the user's own source lines."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from warpbook.diagnostics.places import File, Locator, Place
from warpbook.diagnostics.symbols import short_name
from warpbook.profile.assembly import Assembly
from warpbook.records.report import AccessPattern, Counters, Launch, ModelledGpu, Report, Work


@dataclass
class Line:
    place: Place
    counters: Counters  # All of them, so that a misspelt name raises.
    seconds: float = 0
    patterns: dict[tuple[str, str], AccessPattern] = field(
        default_factory=dict
    )  # By space and kind.


@dataclass
class Kernel:
    """All launches of one kernel."""

    signature: str
    gpu: ModelledGpu
    slowest: Launch  # The launch that took longest.
    launches: int = 0
    seconds: float = 0
    seconds_by_line: float = 0  # Of the launches whose lines the report kept.
    counters: Counters = field(default_factory=dict)
    lines: dict[tuple[File, int], Line] = field(default_factory=dict)

    @property
    def function(self) -> str:
        return short_name(self.signature)

    @property
    def name(self) -> str:
        """With its template arguments, since each instance is a kernel of its own."""
        found = re.search(rf"\b{re.escape(self.function)}<.{{1,40}}?>(?=\(|$)", self.signature)
        return found[0] if found else self.function

    def share(self, line: Line) -> float:
        return line.seconds / self.seconds if self.seconds else 0

    def costliest_lines(self) -> list[Line]:
        return sorted(self.lines.values(), key=lambda line: -line.seconds)


@dataclass(frozen=True)
class Run:
    seconds: float
    kernels: Sequence[Kernel]  # The costliest first.
    timeline: Sequence[Work]
    api_calls: Mapping[str, int]
    gpu: ModelledGpu | None = None  # None if the program never used CUDA.
    sampled: bool = False
    lower_bound: bool = False  # A block was too long to simulate to its end.
    omitted: int = 0  # Operations after the end of `timeline`.
    library_seconds: Mapping[str, float] = field(default_factory=dict)  # By the call's name.


@dataclass(frozen=True)
class Profile:
    title: str
    run: Run
    case: str = ""
    baseline: Run | None = None
    baseline_words: str = ""
    threshold: float | None = None
    commands: Sequence[str] = ()  # That measure the same on the GPU.
    assembly: Mapping[str, Assembly] = field(default_factory=dict)  # By the kernel's signature.

    @property
    def speedup(self) -> float | None:
        if self.baseline is None or self.run.seconds <= 0:
            return None
        return self.baseline.seconds / self.run.seconds


def read_run(report: Report | None, locator: Locator) -> Run:
    if report is None:
        return Run(seconds=0, kernels=(), timeline=(), api_calls={})
    kernels: dict[str, Kernel] = {}
    libraries: dict[str, float] = {}
    for launch in report.launches:
        if launch.is_library_call:
            libraries[launch.kernel] = libraries.get(launch.kernel, 0) + launch.modelled_seconds
        elif launch.counters:
            first = Kernel(launch.kernel, report.gpu, _one_of(launch))
            _add_launch(kernels.setdefault(launch.kernel, first), launch, locator)
    for kernel in kernels.values():
        _extend_lines_to_all_launches(kernel)
    return Run(
        seconds=report.modelled_seconds,
        kernels=sorted(kernels.values(), key=lambda kernel: -kernel.seconds),
        timeline=report.timeline,
        api_calls=report.api_calls,
        gpu=report.gpu,
        sampled=report.sampled,
        lower_bound=any(launch.lower_bound for launch in report.launches),
        omitted=report.timeline_omitted,
        library_seconds=libraries,
    )


def _extend_lines_to_all_launches(kernel: Kernel) -> None:
    for line in kernel.lines.values():
        factor = kernel.seconds / kernel.seconds_by_line
        line.seconds *= factor
        line.counters = {name: round(count * factor) for name, count in line.counters.items()}


def _one_of(launch: Launch) -> Launch:
    """In a long report, one record adds up many launches. Returns their mean."""
    counters = {
        name: total if name == "occupancy" else total / launch.launches
        for name, total in launch.counters.items()
    }
    seconds = launch.modelled_seconds / launch.launches
    return replace(launch, counters=counters, modelled_seconds=seconds)


def _add_launch(kernel: Kernel, launch: Launch, locator: Locator) -> None:
    seconds = launch.modelled_seconds
    kernel.launches += launch.launches
    kernel.seconds += seconds
    kernel.seconds_by_line += seconds if launch.lines else 0
    for name, count in launch.counters.items():
        kernel.counters[name] = kernel.counters.get(name, 0) + count
    kernel.slowest = max(kernel.slowest, _one_of(launch), key=lambda each: each.modelled_seconds)
    for cost in launch.lines:
        places = locator.places(cost.lines)
        if not places:
            continue
        blank = Line(places[0], dict.fromkeys(launch.counters, 0))
        line = kernel.lines.setdefault((places[0].file, places[0].line), blank)
        line.seconds += seconds * cost.cost_share
        for name, count in cost.counters.items():
            line.counters[name] += count
        for pattern in cost.patterns:
            key = pattern.space, pattern.kind
            if key not in line.patterns or pattern.cost > line.patterns[key].cost:
                line.patterns[key] = pattern
