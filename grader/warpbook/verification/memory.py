"""Remembers which variants behaved, for as long as nothing that decides it changes."""

from __future__ import annotations

import functools
import json
from pathlib import Path

import warpbook
from warpbook.base.cache import Cache, key_of
from warpbook.base.errors import WarpbookError
from warpbook.base.includes import local_headers
from warpbook.content.manifest import Exercise
from warpbook.grading.programs import build_targets
from warpbook.toolchain.compiler import fingerprint, scratch_folder
from warpbook.toolchain.session import Session
from warpbook.verification.trial import Outcome, try_variant
from warpbook.verification.variants import Variant

_FILE = "outcome.json"


@functools.cache
def _content_key(path: Path, _modified: int) -> str:
    return key_of([path.read_bytes()])


@functools.cache
def _grader_key() -> str:
    package = Path(warpbook.__file__).parent
    folders = ("grading", "verification", "diagnostics/compile_errors")
    files = [file for folder in folders for file in sorted(package.glob(f"{folder}/*.py"))]
    return key_of(file.read_bytes() for file in [package / "compiler.py", *files])


def _key(session: Session, exercise: Exercise, variant: Variant, seed: int) -> str | None:
    """None if the outcome is not worth keeping: a card's timings differ from run to run."""
    targets = build_targets(session, exercise)
    headers = local_headers(variant.source.text, variant.source.path.parent, ())
    if session.backend.name == "gpu" or not targets or not headers.complete:
        return None
    try:
        session.build.ensure(*targets)
    except WarpbookError:
        return None
    programs = [file for file in session.build.products(targets[0]) if file.exists()]
    settings = (exercise.sizes, exercise.speed, exercise.weights, exercise.arch, seed)
    return key_of(
        [
            _grader_key(),
            repr((settings, variant.role, variant.stage, variant.kinds)),
            *fingerprint(session.toolchain.commands["compile_sim"]),
            *fingerprint(session.toolchain.commands["debug_ptx"]),
            variant.source.text,
            *headers.contents,
            *(_content_key(file, file.stat().st_mtime_ns) for file in programs),
        ]
    )


def recall_or_try(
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
