"""Shows that a student edition, built from its own files alone, judges as the grader will."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from warpbook.base.files import locked
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import Exercise
from warpbook.grading.batch import build_checks, in_order
from warpbook.grading.programs import why_it_cannot_run
from warpbook.handout.editions import Handout
from warpbook.handout.files import Files, files_below, write_files
from warpbook.toolchain.session import Session
from warpbook.verification.run import Verification
from warpbook.verification.trial import Outcome, try_variant
from warpbook.verification.variants import Variant, variants_of

_SEED = 1


def prove(handout: Handout, files: Files) -> Iterator[Verification]:
    """Right answers must pass there, and the stub, the baseline and each known mistake fail."""
    book = handout.stock.build / "edition"  # Kept, so that the next proof builds little.
    with locked(book / "lock"):
        for top in ("cmake", "harness", "exercises", "grader"):
            for name in files_below(book / top, top).keys() - files.keys():
                (book / name).unlink()
        write_files(book, files)
        workspace = replace(handout.stock, book=book, work=book, build=book / "build")
        session = Session.open(handout.course.backend, workspace=workspace)
        edition = Catalogue.load(workspace)
        build_checks(session, edition)

        def work(task: tuple[Exercise, Variant], jobs: int) -> Outcome:
            return try_variant(session, *task, _SEED, jobs)

        for exercise in handout.exercises:
            shipped, variants = edition.get(exercise.id), variants_of(exercise)
            if obstacle := why_it_cannot_run(session, shipped):
                yield Verification(exercise.id, [obstacle])
                continue
            tasks = [(shipped, variant) for variant in variants]
            outcomes = in_order(f"Proving {exercise.id}", work, tasks, session.jobs)
            yield Verification(exercise.id, [], list(zip(variants, outcomes, strict=True)))
