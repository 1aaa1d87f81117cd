"""From a compiler's log to diagnostics."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from warpbook.base.sources import Source, decode, without_comments
from warpbook.diagnostics import Diagnostic, Label, Remark
from warpbook.diagnostics.compile_errors.causes import likely_cause
from warpbook.diagnostics.compile_errors.limits import as_our_limit
from warpbook.diagnostics.compile_errors.log import Message, parse
from warpbook.diagnostics.compile_errors.pasted import pasted_characters
from warpbook.diagnostics.compile_errors.removed import advice_for

_MOST_REPORTED = 10
_LONGEST_TEXT = 400
_NEEDS_TARGET = re.compile(
    r"(?:Feature|Instruction|Modifier) '(?P<what>[^' ]+).*?' "
    r"(?:requires \.target sm_(?P<needed>\d+)|not supported on \.target)"
)
_ONLY_SM_90A = ("wgmma", "setmaxnreg")


def _label(source: Source, line: int, column: int | None = None, text: str = "") -> Label:
    lines = source.text.split("\n")
    line = max(1, min(line, len(lines) - 1))
    code = lines[line - 1]
    word = re.match(r"\w+|\S", code[column:]) if column is not None else None
    start, end = (column, column + word.end()) if word and column is not None else (0, 0)
    return Label(str(source.path), line, code, start, end, text)


def _placed(message: Message, source: Source) -> Diagnostic:
    """Points at the student's own line, also when the error lies in a header that it led to."""
    remarks = [Remark("note", detail[:_LONGEST_TEXT]) for detail in message.details if detail]
    labels: tuple[Label, ...] = ()
    own_callers = [line for file, line in message.callers if Path(file) == source.path]
    if message.file and Path(message.file) == source.path:
        labels = (_label(source, message.line, message.column),)
    elif own_callers:
        labels = (_label(source, own_callers[0], text="the trouble starts here"),)
        remarks.append(Remark("note", f"the compiler noticed in {message.file}:{message.line}"))
    return Diagnostic(
        kind="compile-error",
        message=message.text[:_LONGEST_TEXT],
        file=labels[0].file if labels else message.file or str(source.path),
        line=labels[0].line if labels else message.line or None,
        labels=labels,
        remarks=tuple(remarks),
    )


def _too_new(diagnostic: Diagnostic, what: str, needed: str | None) -> Diagnostic:
    needs = f"sm_{needed} or newer" if needed else "a newer architecture"
    needs = "sm_90a" if what.startswith(_ONLY_SM_90A) else needs
    note = "an exercise's manifest sets the architecture, and for a program --arch does"
    return replace(
        diagnostic,
        kind="newer-architecture",
        message=f"`{what}` needs {needs}, which this code is not compiled for",
        remarks=(Remark("seen", diagnostic.message), Remark("note", note)),
    )


def _explained(message: Message, source: Source) -> Diagnostic:
    diagnostic = _placed(message, source)
    lines = source.text.split("\n")
    if needs := _NEEDS_TARGET.search(message.text):
        if line := next((n for n, code in enumerate(lines, 1) if needs["what"] in code), None):
            diagnostic = replace(diagnostic, line=line, labels=(_label(source, line),))
        return _too_new(diagnostic, needs["what"], needs["needed"])
    last = diagnostic.line or 0
    if advice := advice_for(message, "\n".join(lines[max(0, last - 3) : last])):
        remarks = (Remark("try", advice[1]),)
        return replace(diagnostic, kind="removed-api", message=advice[0], remarks=remarks)
    return as_our_limit(diagnostic) or _with_likely_cause(diagnostic, message, source)


def _with_likely_cause(diagnostic: Diagnostic, message: Message, source: Source) -> Diagnostic:
    code = without_comments(source.text, keep_literals=False)
    at, is_own = 0, Path(message.file) == source.path
    if is_own:
        at = sum(len(line) + 1 for line in code.split("\n")[: message.line - 1])
        at += message.column or 0
    cause = likely_cause(message.text, code[:at], code[at:] if is_own else "")
    if cause is None:
        return diagnostic
    labels = diagnostic.labels
    declared = re.search(rf"\bvoid\s+({cause.function})\s*\(", code) if cause.function else None
    if declared and labels:
        before = code[: declared.start(1)].split("\n")
        labels += (_label(source, len(before), len(before[-1]), "not marked `__global__`"),)
    remarks = (*diagnostic.remarks, Remark("try", cause.advice))
    return replace(diagnostic, labels=labels, remarks=remarks)


def _source_of(
    message: Message, source: Source, other_files: Collection[Path]
) -> tuple[Message, Source]:
    """A message about another of the student's files is explained from that file's text."""
    path = Path(os.path.realpath(message.file))
    if path not in other_files:
        return message, source
    return replace(message, file=str(path)), Source(path, decode(path.read_bytes()))


def _own_first(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    unique = {(each.file, each.line, each.message): each for each in diagnostics}
    return sorted(unique.values(), key=lambda each: not each.labels)[:_MOST_REPORTED]


def explain_failure(
    log: str, source: Source, other_files: Collection[Path] = ()
) -> list[Diagnostic]:
    """Never empty."""
    for each in (source, *(Source(path, decode(path.read_bytes())) for path in other_files)):
        if pasted := pasted_characters(each):
            return pasted
    # The front end only warns of some removed calls, and ptxas then rejects them without a line.
    errors = [each for each in parse(log) if each.level == "error" or advice_for(each, "")]
    if not errors:
        detail = (Remark("note", log.strip()[-_LONGEST_TEXT:]),)
        return [
            Diagnostic("compile-error", "it does not compile", str(source.path), remarks=detail)
        ]
    diagnostics = _own_first(
        [_explained(*_source_of(each, source, other_files)) for each in errors]
    )
    if any(each.kind == "removed-api" and each.labels for each in diagnostics):
        return [each for each in diagnostics if each.kind != "removed-api" or each.labels]
    return diagnostics


def explain_warnings(
    log: str, source: Source, other_files: Collection[Path] = ()
) -> list[Diagnostic]:
    warnings = (each for each in parse(log) if each.level == "warning")
    placed = [_placed(*_source_of(each, source, other_files)) for each in warnings]
    return [replace(each, kind="compiler-warning", is_note=True) for each in _own_first(placed)]
