from pathlib import Path
from typing import Annotated

import typer

from warpbook.base.errors import WarpbookError

_SPARE_SECONDS = 45  # Gradescope scores a run that it has to stop as 0.


def command(
    root: Annotated[Path, typer.Argument(metavar="DIR", help="Gradescope's /autograder.")],
    minutes: Annotated[int, typer.Option(min=1, help="Gradescope's timeout.")] = 10,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Grade even where there is no sandbox.")
    ] = False,
) -> None:
    """Grade DIR/submission for Gradescope. The zip of `export --gradescope` calls this."""
    import json
    import time

    import msgspec

    from warpbook.base.files import write_atomically
    from warpbook.base.workspace import Workspace
    from warpbook.confinement.choice import confined, confined_if_possible
    from warpbook.content.catalogue import Catalogue
    from warpbook.content.course import LatePolicy
    from warpbook.content.edition import read_edition
    from warpbook.grading.request import fresh_seed
    from warpbook.grading.submission import open_submission
    from warpbook.handout.autograding import grade_in_time
    from warpbook.reports.gradescope import days_late, gradescope_results
    from warpbook.toolchain.session import Session

    deadline = time.monotonic() + minutes * 60 - _SPARE_SECONDS
    workspace = Workspace.find()
    if (edition := read_edition(workspace.book)) is None:
        raise WarpbookError("this only runs from the zip that `export --gradescope` makes.")
    late, metadata = (
        msgspec.convert(edition.late, LatePolicy, strict=False),
        root / "submission_metadata.json",
    )
    days = days_late(json.loads(metadata.read_bytes()), late) if metadata.exists() else 0
    session = Session.open("sim", workspace=workspace, jobs=1)
    session = confined_if_possible(session) if unconfined else confined(session)
    exercises, seed = Catalogue.load(workspace).exercises, fresh_seed()
    with open_submission(root / "submission") as submission:
        results = list(grade_in_time(session, exercises, submission, seed, deadline))
    # With no results file, Gradescope reports a failure of the autograder and not a zero.
    if all(result.status == "error" for result in results):
        raise WarpbookError("nothing could be graded.", "\n".join(r.reason for r in results))
    report = gradescope_results(results, seed, late.percent_off(days))
    write_atomically(root / "results" / "results.json", json.dumps(report, indent=1) + "\n")
