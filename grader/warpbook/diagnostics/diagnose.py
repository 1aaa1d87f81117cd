"""From raw finding records to diagnostics."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from warpbook.base.sources import Source
from warpbook.base.units import counted
from warpbook.diagnostics.case import Case, Words, read_sites
from warpbook.diagnostics.kinds import nudge_for
from warpbook.diagnostics.places import Locator
from warpbook.diagnostics.record import Diagnostic, Label, Remark
from warpbook.diagnostics.wording import word
from warpbook.records.findings import FactType, FindingRecord
from warpbook.records.report import UnsupportedUse

_UNOPTIMISED = "this showed without optimisation; the optimiser hides it today, but need not"
_UNSUPPORTED_FACTS: dict[str, FactType] = {"what": "text", "buffer": "text", "unoptimised": "flag"}


def diagnose(
    finding: FindingRecord, sources: Sequence[Source], *, case: str = "", is_note: bool = False
) -> Diagnostic:
    """`case` names the inputs on which it was seen, such as "n = 257, random"."""
    return diagnose_all([finding], sources, case=case, is_note=is_note)[0]


def diagnose_all(
    findings: Sequence[FindingRecord],
    sources: Sequence[Source],
    *,
    case: str = "",
    is_note: bool = False,
) -> list[Diagnostic]:
    """Findings that differ only in the path that led to the user's lines become one."""
    locator = Locator(sources)
    locator.prepare(site for finding in findings for site in finding.sites)
    worded = _word_all([Case.read(finding, locator) for finding in findings], sources, case)
    return [replace(each, is_note=is_note) for each in worded]


def diagnose_unsupported(
    uses: Sequence[UnsupportedUse], sources: Sequence[Source]
) -> list[Diagnostic]:
    """Our limits are no findings, but are shown in the same way."""
    locator = Locator(sources)
    locator.prepare(site for use in uses for site in use.sites)
    cases = [
        replace(Case.read(use.too_long, locator), kind="unsupported", problem="too-long")
        if use.too_long
        else Case(
            "unsupported",
            "",
            1,
            read_sites(use.sites, locator),
            {"what": use.what},
            _UNSUPPORTED_FACTS,
        )
        for use in uses
    ]
    return _word_all(cases, sources, "")


def _word_all(cases: Sequence[Case], sources: Sequence[Source], inputs: str) -> list[Diagnostic]:
    merged: dict[object, Case] = {}
    for each in cases:
        kept = merged.setdefault(_identity(each), each)
        if kept is not each:
            kept.count += each.count
    return [_diagnostic(each, word(each), sources, inputs) for each in merged.values()]


def _identity(case: Case) -> object:
    sites = [site for site in case.sites if site.role != "launch"] or case.sites
    lines = tuple((site.place.file.path, site.place.line) for site in sites if site.place)
    return (case.kind, case.problem, lines, case.name) if lines else id(case)


def _diagnostic(case: Case, words: Words, sources: Sequence[Source], inputs: str) -> Diagnostic:
    labels = [label for label in words.labels if label]
    if not labels and (launch := case.launch_label("in the kernel launched here")):
        labels = [launch]
    labels += _caller(case, labels)

    seen = ", ".join(part for part in (*words.seen, inputs) if part)
    if case.count > 1 and words.repeats:
        more = counted(case.count - 1, f"more {words.repeats}")
        seen = f"{seen}; {more} like it" if seen else f"{more} like it"
    note = _UNOPTIMISED if case.flag("unoptimised") else words.note
    remarks = ("seen", seen), ("note", note), ("try", words.question or nudge_for(case.kind))
    return Diagnostic(
        kind=case.kind,
        problem=case.problem,
        message=words.message,
        file=labels[0].file if labels else str(sources[0].path) if sources else None,
        line=labels[0].line if labels else None,
        labels=tuple(labels),
        remarks=tuple(Remark(title, text) for title, text in remarks if text),
    )


def _caller(case: Case, labels: Sequence[Label]) -> list[Label]:
    """When the line lies in a helper function, the call of that helper matters too."""
    for place in case.first.places[1:2]:
        if all((label.file, label.line) != (str(place.file.path), place.line) for label in labels):
            caller = replace(case.first, role="", places=(place,)).label("called from here")
            return [caller] if caller else []
    return []
