"""The JSON of `grade` as GitHub Actions shows it: annotations, and a job summary."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from warpbook.base.console import printable

Result = Mapping[str, Any]

_MOST_ANNOTATIONS = 10  # GitHub shows no more in a step.
_LONGEST_CELL = 300


def _escaped(text: str, special: str = "") -> str:
    return re.sub(f"[%\n{special}]", lambda match: f"%{ord(match[0]):02X}", printable(text))


def _annotation(result: Result, finding: Result, repository: Path) -> str:
    properties = {"title": f"{result['id']}: {finding['kind']}"}
    file = Path(finding["file"] or result["file"])
    if file.is_relative_to(repository):
        place = {"file": str(file.relative_to(repository)), "line": str(finding["line"] or 1)}
        properties = place | properties
    listed = ",".join(f"{name}={_escaped(value, ':,')}" for name, value in properties.items())
    return f"::error {listed}::{_escaped(finding['message'])}"


def annotations(results: Sequence[Result], repository: Path) -> Iterator[str]:
    """Each exercise's first finding comes before any exercise's second."""
    ranked = [
        (rank, _annotation(result, finding, repository))
        for result in results
        for rank, finding in enumerate(result["findings"])
    ]
    for _, line in sorted(ranked, key=lambda each: each[0])[:_MOST_ANNOTATIONS]:
        yield line


def _cell(text: str) -> str:
    line = " ".join(printable(text).split())[:_LONGEST_CELL]
    return re.sub(r"[\\`*_\[\]<>|&~$@#!]", lambda match: f"&#{ord(match[0])};", line)


def _detail(result: Result) -> str:
    if result["findings"]:
        return f"{result['findings'][0]['kind']}: {result['findings'][0]['message']}"
    if speed := result["speed"]:
        return f"{speed['speedup']:.1f}x the baseline's speed, {speed['basis']}"
    return str(result["reason"])


def summary(results: Sequence[Result]) -> str:
    score, most = (sum(result[key] for result in results) for key in ("score", "max_score"))
    lines = [f"## warpbook: {score:g} of {most:g} points", ""]
    lines += ["| Exercise | Status | Score | Detail |", "|---|---|---|---|"]
    lines += [
        f"| `{each['id']}` | {each['status']} | {each['score']:g}/{each['max_score']:g} "
        f"| {_cell(_detail(each))} |"
        for each in results
    ]
    return "\n".join(lines) + "\n"
