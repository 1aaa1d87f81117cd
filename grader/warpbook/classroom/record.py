"""The record of one student's grade for one exercise, as it is stored."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import msgspec

from warpbook.grading.results import Status

Json = dict[str, Any]


class Evidence(msgspec.Struct, frozen=True):
    kept_file: str | None  # Below the output folder.
    digest: str
    graded_at: str
    host: str
    backend: str
    gpu: str | None = msgspec.field(name="card")
    confinement: str = "none"
    warpbook: str = ""
    cuda: str = ""


class Mark(msgspec.Struct, frozen=True):
    """A place in the student's code, and what a finding says of it."""

    file: str
    line: int
    text: str


class Finding(msgspec.Struct, frozen=True):
    kind: str
    problem: str
    message: str
    file: str | None
    line: int | None
    labels: tuple[Mark, ...]


class Stage(msgspec.Struct, frozen=True):
    name: str
    max_score: float


class Speed(msgspec.Struct, frozen=True):
    speedup: float
    threshold: float
    basis: str


class Verdict(msgspec.Struct, frozen=True):
    """The fields of `grade`'s JSON that a class's reports read."""

    status: Status
    score: float
    reason: str
    seed: int
    file: str | None
    stages: tuple[Stage, ...]
    findings: tuple[Finding, ...]
    notes: tuple[Finding, ...]
    speed: Speed | None
    evidence: Evidence | None
    cause: str | None = None


class Record(msgspec.Struct, dict=True):
    key: str  # Of everything that the grade depends on.
    run: str  # Names the run of grade-class that made it.
    result: Json  # Whole, so that results.json has every field that `grade` gives.
    feedback: str

    @cached_property
    def verdict(self) -> Verdict:
        return msgspec.convert(self.result, Verdict)
