"""`debug --html`: the replay as a file."""

from __future__ import annotations

from pathlib import Path

from rich.console import Console

from warpbook.base.console import printable
from warpbook.base.files import write_atomically
from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.reports.text import print_finding
from warpbook.student.debugging.guide import Wishes, seed_for
from warpbook.student.replay import page, recording
from warpbook.toolchain.session import Session


def write_replay(
    console: Console, session: Session, exercise: Exercise, wishes: Wishes, path: Path
) -> bool:
    """Returns whether the case was free of findings."""
    source, seed = Source.read(exercise.answer), seed_for(session, exercise, wishes)
    replay = recording.record(session, exercise, source, seed, wishes.case)
    for finding in replay.findings[:1]:
        print_finding(console, finding)
        console.print()
    write_atomically(path, page.render(exercise, replay))
    what = f"The replay of {replay.case}" if replay.recording else "No kernel ran. The page"
    console.print(printable(f"{what} is in {path}"), soft_wrap=True)
    return not replay.findings
