"""How to grade: everything but the exercise and the file."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from warpbook.grading.results import Finding, StageResult
from warpbook.records.flags import BenchPlan
from warpbook.records.options import RegionOptions

Update = StageResult | Finding


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


@dataclass(frozen=True)
class Request:
    seed: int = field(default_factory=fresh_seed)
    jobs: int | None = None  # The session's, if None.
    pictures: Path | None = None  # A folder for the PNGs.
    within: Path | None = None  # Findings quote no file outside this folder.
    more_files: Mapping[str, Path] | None = None  # If None, they lie beside the answer.
    listener: Callable[[Update], None] | None = None  # Gets stages and findings as they come.

    # These run only part of the checks, so the result is never `passed`.
    test_filter: str = ""
    only_case: str = ""
    stop_at: Callable[[Finding], bool] | None = None

    # Where the GPU stands in the answer's way, the simulator is asked too; see fallback.py.
    consults_simulator: bool = False
    runs_stub: bool = False  # If False, an untouched file counts as not started.
    debuggable: bool = False  # Compile with -G, where nvcc gets that right.
    keep_reports: bool = False
    repeats: int | None = None  # Runs the checks so many times in one judge, on fresh inputs.
    times_limit: bool = False  # After a pass on a GPU, also time the manifest's limit.
    bench: BenchPlan | None = None  # Time these answers, and give no verdict on speed.
    simulator_options: RegionOptions | None = None
