"""The Nsight Compute and Nsight Systems commands that measure on a GPU what was modelled."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from warpbook.base.files import write_atomically
from warpbook.base.sources import Source
from warpbook.base.workspace import shown
from warpbook.content.manifest import Exercise
from warpbook.grading.judge import Judge
from warpbook.grading.programs import build_targets, compile_answer
from warpbook.grading.request import Request
from warpbook.profile.collect import largest_checks
from warpbook.profile.records import Profile
from warpbook.toolchain.session import Session

_MOST_LAUNCHES = 10


def answer_on_gpu(session: Session, exercise: Exercise, source: Source, case: str) -> list[str]:
    """The command that runs one case of an answer on the GPU, without time limits."""
    session.build.ensure(*build_targets(session, exercise))
    programs = compile_answer(session, exercise, source, session.jobs)
    request = Request(test_filter=largest_checks(exercise), only_case=case, jobs=1)
    judge = Judge(session, exercise, programs, request)
    return judge.command(replace(judge.flags(), interactive=True))


def commands(argv: Sequence[str], profile: Profile | None, source: Path, folder: Path) -> list[str]:
    """Writes `argv` to a script in `folder`, so that the commands stay short enough to read."""
    script = folder / f"{source.stem}-on-gpu"
    write_atomically(script, f"#!/bin/sh\nexec {shlex.join(argv)}\n")
    script.chmod(0o755)
    target, report = shown(script), shown(folder / source.stem)
    ncu = ["ncu", "--set", "full", "--target-processes", "all"]
    if profile and profile.run.kernels:
        names = dict.fromkeys(kernel.function for kernel in profile.run.kernels)
        launches = min(_MOST_LAUNCHES, sum(kernel.launches for kernel in profile.run.kernels))
        # The baseline runs first, so its kernels are measured too if they have the same names.
        rivals = profile.baseline.kernels if profile.baseline else ()
        launches += sum(kernel.launches for kernel in rivals if kernel.function in names)
        ncu += ["-k", f"regex:^({'|'.join(names)})$", "-c", str(launches)]
    ncu += ["--import-source", "yes", "--source-folders", shown(source.parent)]
    return [
        shlex.join([*ncu, "--page", "details", "-f", "-o", report, target]),
        shlex.join(["nsys", "profile", "--stats=true", "-f", "true", "-o", report, target]),
    ]
