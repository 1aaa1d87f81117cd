"""The record of one student's grade for one exercise, as it is stored."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import msgspec

from warpbook.base.errors import Cause
from warpbook.content.manifest import Credit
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


class Label(msgspec.Struct, frozen=True):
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
    labels: tuple[Label, ...]

    @property
    def looks_like_cheating(self) -> bool:
        return self.kind in ("tampering", "host-compute") or self.problem == "protocol"

    @property
    def depends_on_load(self) -> bool:
        """Whether a busy machine could have brought it about."""
        return self.problem == "time-limit"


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
    cause: Cause | None = None


class Record(msgspec.Struct, dict=True):
    key: str  # Of everything that the grade depends on.
    run: str  # Names the run of grade-class that made it.
    result: Json  # Whole, so that results.json has every field that `grade` gives.
    feedback: str
    credit: Credit = "all"

    def __post_init__(self) -> None:
        _ = self.verdict  # A result that lacks a field is refused as the record is read.

    @cached_property
    def verdict(self) -> Verdict:
        return msgspec.convert(self.result, Verdict)

    @property
    def needs_second_try(self) -> bool:
        verdict = self.verdict
        return verdict.cause is Cause.INTERNAL or any(f.depends_on_load for f in verdict.findings)
