"""How the class did on one exercise."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Sequence

from warpbook.classroom.grades import Mark
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import KINDS

_MOST_KINDS = 5
_STATUSES = ("passed", "failed", "not-started", "error", "skipped")


class Summary:
    def __init__(self, exercise: Exercise, marks: Sequence[Mark]) -> None:
        verdicts = [mark.record.verdict for mark in marks]
        scores = [mark.score for mark in marks if mark.score is not None]
        statuses = Counter[str](verdict.status for verdict in verdicts)
        kinds = Counter(kind for v in verdicts for kind in sorted({f.kind for f in v.findings}))
        self.exercise = exercise
        self.mean = statistics.fmean(scores) if scores else None
        self.statuses = [(status, statuses[status]) for status in _STATUSES if statuses[status]]
        self.speedups = [verdict.speed.speedup for verdict in verdicts if verdict.speed]
        self.bases = {verdict.speed.basis for verdict in verdicts if verdict.speed}
        # The commonest kinds, what each means, and how many students had it.
        self.findings = [
            (kind, KINDS[kind].summary if kind in KINDS else "", count)
            for kind, count in kinds.most_common(_MOST_KINDS)
        ]
