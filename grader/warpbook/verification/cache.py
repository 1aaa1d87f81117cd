"""Caches which variants behaved as they should, until something that decides it changes."""

from __future__ import annotations

import json

from warpbook.base.cache import Cache, key_of
from warpbook.base.scratch import scratch_folder
from warpbook.content.manifest import Exercise
from warpbook.grading.answer_files import other_files
from warpbook.grading.dependencies import checks_digest
from warpbook.toolchain.compiler import fingerprint
from warpbook.toolchain.session import Session
from warpbook.verification.trial import Outcome, try_variant
from warpbook.verification.variants import Variant

_FILE = "outcome.json"


def _key(session: Session, exercise: Exercise, variant: Variant, seed: int) -> str | None:
    """None if the outcome is not worth keeping: a GPU's timings differ from run to run."""
    headers = other_files(exercise, variant.source.text, variant.source.path)
    if session.backend.name == "gpu" or not headers.complete:
        return None
    return key_of(
        [
            checks_digest(session, exercise),
            *fingerprint(session.toolchain.commands["compile_sim"]),
            repr((seed, variant.role, variant.stage, variant.kinds)),
            variant.source.text,
            *headers.contents,
        ]
    )


def try_variant_cached(
    session: Session, exercise: Exercise, variant: Variant, seed: int, jobs: int
) -> Outcome:
    cache = Cache(session.workspace.cache)
    key = _key(session, exercise, variant, seed)
    if key and (entry := cache.find(key, [_FILE])):
        return Outcome("", json.loads((entry / _FILE).read_bytes()), cached=True)
    outcome = try_variant(session, exercise, variant, seed, jobs)
    if key and not outcome.problem:
        with scratch_folder() as scratch:
            (scratch / _FILE).write_text(json.dumps(outcome.result), encoding="utf-8")
            cache.store(key, [scratch / _FILE])
    return outcome
