"""The JSON of `grade`. Fields may be added, but never removed or changed."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from warpbook import __version__
from warpbook.grading.results import ExerciseResult, Finding

FORMAT = 1


def _finding(finding: Finding) -> dict[str, Any]:
    return {**finding.diagnostic.to_json(), "stage": finding.stage, "case": finding.case}


def exercise_json(result: ExerciseResult) -> dict[str, Any]:
    return {
        "id": result.id,
        "score": result.score,
        "max_score": result.max_score,
        "status": result.status,
        "reason": result.reason,
        "cause": result.cause and result.cause.value,
        "backend": result.backend,
        "fallback": result.fallback,
        "findings": [_finding(finding) for finding in result.findings],
        "notes": [_finding(note) for note in result.notes],
        "speed": asdict(result.speed) if result.speed else None,
        "other_speed": asdict(result.other_speed) if result.other_speed else None,
        "stages": [asdict(stage) for stage in result.stages],
        "file": str(result.file) if result.file else None,
        "seed": result.seed,
        "seconds": round(result.seconds, 3),
        "pictures": {role: str(path) for role, path in result.pictures.items()},
    }


def dump(**fields: Any) -> str:
    return json.dumps({"format": FORMAT, **fields}, indent=2) + "\n"


def grade_json(backend: str, results: Sequence[ExerciseResult]) -> str:
    exercises = [exercise_json(result) for result in results]
    return dump(backend=backend, version=__version__, exercises=exercises)
