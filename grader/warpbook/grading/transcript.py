"""Gathers a judge's events into records, and tells the listener as they come."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from warpbook.content.manifest import Exercise
from warpbook.diagnostics import diagnose
from warpbook.grading.evidence import CheckOutcome, stage_of
from warpbook.grading.judge import Event
from warpbook.grading.missing import belongs_to_runtime, explain_missing
from warpbook.grading.request import Request, Update
from warpbook.grading.results import Finding, Printed, Speed, StageResult
from warpbook.grading.scoring import stage_state
from warpbook.toolchain.commands import Toolchain
from warpbook.toolchain.compiler import Source

_MOST_PRINTED = 4000


class SeenEnough(Exception):
    """The request's `stop_at` was met."""


class Transcript:
    def __init__(
        self, exercise: Exercise, source: Source, request: Request, toolchain: Toolchain
    ) -> None:
        self._exercise = exercise
        self.source = source
        self._request = request
        self._toolchain = toolchain
        self.expected: Sequence[str] = ()
        self.outcomes: list[CheckOutcome] = []  # As announced. A pass needs GoogleTest's report.
        self.findings: list[Finding] = []
        self.notes: list[Finding] = []
        self.faults: list[str] = []
        self.skip_reason = ""
        self.speed: Speed | None = None
        self.printed: Printed | None = None
        self.pictures: dict[str, Path] = {}
        self.reports: list[Event] = []

    def tell(self, update: Update) -> None:
        if self._request.listener:
            self._request.listener(update)

    def add(self, finding: Finding) -> None:
        known = self.notes if finding.diagnostic.is_note else self.findings
        if all(_identity(finding) != _identity(other) for other in known):
            known.append(finding)
            self.tell(finding)

    def hear(self, event: Event) -> None:
        match event["event"]:
            case "test":
                self._hear_test(event)
            case "finding":
                self._hear_finding(event)
            case "speed":
                self.speed = Speed(
                    **{f.name: event[f.name] for f in fields(Speed) if f.name in event}
                )
            case "fault":
                self.faults.append(event["reason"])
            case "output":
                self.printed = Printed(event["case"], event["text"][:_MOST_PRINTED])
            case "picture":
                self.pictures[event["role"]] = Path(event["path"])
            case "report":
                self.reports.append(event)

    def _hear_test(self, event: Event) -> None:
        stage = stage_of(event["name"])
        if event["state"] == "started":
            if stage_state(stage, self.outcomes, self.findings) != "failed":
                self.tell(StageResult(stage, "running"))
            return
        if event["state"] == "skipped":
            self.skip_reason = self.skip_reason or event.get("reason", "")
        self.outcomes.append(CheckOutcome(event["name"], event["state"]))
        if [name for name in self.expected if stage_of(name) == stage][-1:] == [event["name"]]:
            self.tell(StageResult(stage, stage_state(stage, self.outcomes, self.findings)))

    def _hear_finding(self, event: Event) -> None:
        raw: dict[str, Any] = event["finding"]
        symbol = raw.get("facts", {}).get("symbol") if raw["kind"] == "missing-function" else None
        if symbol and belongs_to_runtime(symbol, self._toolchain):
            self.faults.append(f"the simulator does not support {symbol}")
            return
        if symbol:
            diagnostic = explain_missing(symbol, self._exercise, self.source)
        else:
            diagnostic = diagnose(raw, [self.source], case=event["case"], is_note=event["note"])
        finding = Finding(event["stage"], diagnostic, event["case"], raw)
        self.add(finding)
        if not event["note"] and self._request.stop_at and self._request.stop_at(finding):
            raise SeenEnough


def _identity(finding: Finding) -> object:
    """One slip seen with several inputs is told once."""
    told = finding.diagnostic
    return finding.stage, told.kind, told.problem, told.file, told.line, told.message
