"""An answer that meets a limit of ours gets no verdict, and a reason that says where and why."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from warpbook.base.errors import Cause, Unsupported
from warpbook.base.sources import Source, without_comments
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import Diagnostic, diagnose_unsupported
from warpbook.grading.missing import explain_missing
from warpbook.records.events import Fault


def reason_for(refusal: Diagnostic) -> str:
    place = (
        f", at {Path(refusal.file).name}:{refusal.line}" if refusal.file and refusal.line else ""
    )
    advice = next(remark.text for remark in refusal.remarks if remark.title == "try")
    return f"{refusal.message}{place}; {advice.removesuffix('.')}"


def with_its_line(fault: Fault, source: Source) -> Fault:
    if fault.use is None:
        return fault
    return Fault(Cause.UNSUPPORTED, reason_for(diagnose_unsupported([fault.use], [source])[0]))


def own_mistakes(
    errors: Sequence[Diagnostic], exercise: Exercise, source: Source
) -> list[Diagnostic]:
    """The compile errors that are the answer's fault. Raises Unsupported if there is none."""
    if own := [each for each in errors if each.kind != "unsupported"]:
        return own
    # `__global__` on the exercise's host function makes its launch one from a kernel.
    kernels = re.findall(r"__global__\s+void\s+(\w+)\s*\(", without_comments(source.text))
    for signature in exercise.signatures:
        for name in kernels:
            if "__global__" not in signature and re.search(rf"\b{name}\s*\(", signature):
                return [explain_missing(f"{name}()", exercise, source)]
    raise Unsupported(reason_for(errors[0]))
