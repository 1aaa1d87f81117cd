"""From a compiler's log to diagnostics."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from warpbook.base.sources import Source
from warpbook.content.manifest import DEFAULT_ARCH
from warpbook.diagnostics import Diagnostic, Label, Remark
from warpbook.diagnostics.compile_errors.log import Message, parse
from warpbook.diagnostics.compile_errors.pasted import pasted_characters
from warpbook.diagnostics.compile_errors.removed import advice_for

_MOST_REPORTED = 10
_LONGEST_TEXT = 400
_NEEDS_TARGET = re.compile(r"(?:Feature|Instruction|Modifier) '(.+?)' requires \.target sm_(\d+)")
# Errors that may only mean that the headers hide something from older architectures.
_MAYBE_TOO_NEW = re.compile(
    r'"__\w+" is undefined|architecture|sm_\d|compute_\d|cooperative_groups|wmma|cuda::|bfloat16'
    r'|overloaded function "atomic|"atomic\w+" is undefined'
)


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


def _too_new(diagnostic: Diagnostic, what: str, needed: int, arch: int) -> Diagnostic:
    note = f"it is compiled for sm_{arch} on every machine, so that a verdict holds on any GPU"
    return replace(
        diagnostic,
        kind="newer-architecture",
        message=f"{what} needs sm_{needed} or newer, but this code must run on sm_{arch}",
        remarks=(Remark("seen", diagnostic.message), Remark("note", note)),
    )


def _explained(message: Message, source: Source, arch: int) -> Diagnostic:
    diagnostic = _placed(message, source)
    lines = source.text.split("\n")
    if needs := _NEEDS_TARGET.search(message.text):
        if line := next((n for n, code in enumerate(lines, 1) if needs[1] in code), None):
            diagnostic = replace(diagnostic, line=line, labels=(_label(source, line),))
        return _too_new(diagnostic, f"`{needs[1]}`", int(needs[2]), arch)
    last = diagnostic.line or 0
    if advice := advice_for(message, "\n".join(lines[max(0, last - 3) : last])):
        remarks = (Remark("try", advice[1]),)
        return replace(diagnostic, kind="removed-api", message=advice[0], remarks=remarks)
    return diagnostic


def _own_first(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    unique = {(each.file, each.line, each.message): each for each in diagnostics}
    return sorted(unique.values(), key=lambda each: not each.labels)[:_MOST_REPORTED]


def explain_failure(
    log: str,
    source: Source,
    arch: int = DEFAULT_ARCH,
    compiles_for: Callable[[int], bool] | None = None,
) -> list[Diagnostic]:
    """Never empty. `compiles_for` tries the same file on another architecture."""
    if pasted := pasted_characters(source):
        return pasted
    # The front end only warns of some removed calls, and ptxas then rejects them without a line.
    errors = [each for each in parse(log) if each.level == "error" or advice_for(each, "")]
    if not errors:
        detail = (Remark("note", log.strip()[-_LONGEST_TEXT:]),)
        return [
            Diagnostic("compile-error", "it does not compile", str(source.path), remarks=detail)
        ]
    diagnostics = _own_first([_explained(message, source, arch) for message in errors])
    first = diagnostics[0]
    if any(each.kind == "removed-api" and each.labels for each in diagnostics):
        return [each for each in diagnostics if each.kind != "removed-api" or each.labels]
    if compiles_for and first.kind == "compile-error" and _MAYBE_TOO_NEW.search(first.message):
        newer = (each for each in (80, 90) if each > arch and compiles_for(each))
        if needed := next(newer, None):
            return [_too_new(first, "this", needed, arch)]
    return diagnostics


def explain_warnings(log: str, source: Source) -> list[Diagnostic]:
    placed = [_placed(message, source) for message in parse(log) if message.level == "warning"]
    return [replace(each, kind="compiler-warning", is_note=True) for each in _own_first(placed)]
