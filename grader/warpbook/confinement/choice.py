"""Picks a mechanism by trying it, so that a broken one never shows as a student's failure."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from warpbook.base import process
from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.scratch import scratch_folder
from warpbook.base.sources import Source
from warpbook.confinement.policy import Jail, hidden_folders, system_folders
from warpbook.toolchain.session import Session

MECHANISMS = ("bubblewrap", "landlock")
_TRIAL = "#include <cstdio>\n#include <vector>\n__global__ void kernel() {}\n"


class NoConfinement(WarpbookError):
    pass


def mechanism_of(session: Session) -> str:
    jail = session.runner_sandbox
    return jail.mechanism if isinstance(jail, Jail) else "none"


def _wanted() -> Sequence[str]:
    name = os.environ.get("WARPBOOK_CONFINEMENT", "")
    if name not in ("", "none", *MECHANISMS):
        raise WarpbookError(f"WARPBOOK_CONFINEMENT must be {', '.join(MECHANISMS)} or none.")
    return [each for each in MECHANISMS if name in ("", each)]


def _compile_trial(session: Session) -> None:
    source = Source(Path("/trial.cu"), f"// {mechanism_of(session)}\n{_TRIAL}")
    session.compiler.link("link_answer", [session.compiler.compile("compile_sim", source)])


def _enter(jail: Jail) -> None:
    with scratch_folder() as scratch:
        argv = [*jail(scratch, []), "true"]
        finished = process.run(argv, cwd=scratch, limits=process.Limits(seconds=120))
    if not finished.ok:
        raise WarpbookError(finished.output.strip() or f"status {finished.status}")


def confined(session: Session, hidden: Sequence[Path] = (), *, compiles: bool = True) -> Session:
    """`session`, with its compiler and its runners confined. Raises NoConfinement.

    With `compiles`, it also proves that the compiler works in there.
    """
    system, hidden = system_folders(session), (*hidden_folders(session), *hidden)
    session.build.ensure("confine")
    problems = []
    for mechanism in _wanted():
        compiling = Jail(session.build.confine, mechanism, system, hidden)
        running = replace(compiling, runs_answer=True, gpu=session.backend.gpu is not None)
        trial = replace(session, sandbox=compiling, runner_sandbox=running)
        try:
            _enter(running)
            if compiles:
                _compile_trial(trial)
        except WarpbookError as problem:
            problems.append(f"{mechanism}: {str(problem).strip()[:300]}")
        else:
            return trial
    if problems and compiles:
        _compile_trial(session)  # If this raises, the machine is at fault, not the confinement.
    reasons = "; ".join(problems) or "WARPBOOK_CONFINEMENT is none"
    raise NoConfinement(f"submitted code cannot be confined here ({reasons}).")


def confined_if_possible(session: Session) -> Session:
    """For a single submission. What a GPU's driver needs varies, so its runners stay free."""
    if not _wanted():
        return session
    try:
        session = confined(session)
    except NoConfinement as problem:
        announce(f"Running it unconfined: {problem}")
    except WarpbookError:  # The compiler is in trouble, so each answer gets the status `error`.
        session = confined(session, compiles=False)
    return replace(session, runner_sandbox=None) if session.backend.gpu else session
