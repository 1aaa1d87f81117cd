"""Lays out a roofline: the best speed for each arithmetic intensity, and where the kernels are."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from warpbook.profile.records import Kernel, Profile
from warpbook.records.report import ModelledGpu

WIDTH, HEIGHT = 560, 260


@dataclass(frozen=True)
class Rates:
    """What some kernels achieve while they run."""

    name: str
    bytes_per_second: float  # To and from DRAM.
    operations_per_second: float

    @classmethod
    def of(cls, name: str, kernels: Sequence[Kernel]) -> Rates:
        seconds = sum(kernel.seconds for kernel in kernels) or math.inf
        moved, done = (
            sum(kernel.counters[counter] for kernel in kernels)
            for counter in ("dram_bytes", "float_operations")
        )
        return cls(name, moved / seconds, done / seconds)

    @property
    def intensity(self) -> float:
        """0 for kernels that have no place on a roofline."""
        return self.operations_per_second / (self.bytes_per_second or math.inf)


@dataclass(frozen=True)
class Point:
    name: str
    x: float
    y: float
    roof_y: float  # The limit at its intensity.


@dataclass(frozen=True)
class Roofline:
    roof: Sequence[tuple[float, float]]
    points: Sequence[Point]
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]


@dataclass(frozen=True)
class _Axis:
    """Logarithmic, over whole powers of ten."""

    low: int
    high: int
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> _Axis:
        low, high = math.log10(min(values) / 2), math.log10(max(values) * 1.4)
        return cls(math.floor(low), math.ceil(high), start, end)

    def at(self, value: float) -> float:
        share = (math.log10(value) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self, unit: float) -> list[tuple[float, str]]:
        powers = (10.0**power for power in range(self.low, self.high + 1))
        return [(self.at(each), f"{each / unit:,g}") for each in powers]


def rates_of(profile: Profile) -> list[Rates]:
    """An answer's kernels count together, beside the baseline's. A program's count one by one."""
    if profile.baseline is None:
        return [Rates.of(kernel.name, [kernel]) for kernel in profile.run.kernels]
    runs = {"yours": profile.run, "baseline": profile.baseline}
    return [Rates.of(name, run.kernels) for name, run in runs.items() if run.kernels]


def draw(rates: Sequence[Rates], gpu: ModelledGpu) -> Roofline | None:
    """None if nothing does floating-point arithmetic."""
    if not (placed := [each for each in rates if each.intensity]):
        return None
    peak, bandwidth = gpu.float_operations_per_second, gpu.dram_bytes_per_second
    ridge = peak / bandwidth

    def limit(intensity: float) -> float:
        return min(peak, intensity * bandwidth)

    x = _Axis.around([ridge / 10, ridge, *(each.intensity for each in placed)], 0, WIDTH)
    corners = [10.0**x.low, ridge, 10.0**x.high]
    speeds = [*map(limit, corners), *(each.operations_per_second for each in placed)]
    y = _Axis.around(speeds, HEIGHT, 0)
    points = [
        Point(e.name, x.at(e.intensity), y.at(e.operations_per_second), y.at(limit(e.intensity)))
        for e in placed
    ]
    roof = [(x.at(each), y.at(limit(each))) for each in corners]
    return Roofline(roof, points, x.ticks(1), y.ticks(1e9))
