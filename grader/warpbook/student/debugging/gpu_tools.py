"""Starts cuda-gdb or compute-sanitizer on one case, on the real GPU."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from msgspec.structs import replace

from warpbook.base.errors import WarpbookError
from warpbook.base.scratch import scratch_folder
from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.grading.evidence import without_gtest_settings
from warpbook.grading.judge import Judge
from warpbook.grading.programs import compile_answer
from warpbook.grading.request import Request
from warpbook.toolchain.commands import Toolchain
from warpbook.toolchain.session import Session

_NO_SUCH_CASE = 3  # The judge's exit code.


def find_tool(name: str, toolchain: Toolchain) -> str | None:
    return shutil.which(name, path=toolchain.cuda_root / "bin") or shutil.which(name)


def default_tool(session: Session) -> str:
    if session.backend.gpu and sys.stdin.isatty() and find_tool("cuda-gdb", session.toolchain):
        return "cuda-gdb"
    if session.backend.gpu and find_tool("compute-sanitizer", session.toolchain):
        return "memcheck"
    return "trace"


def tool_prefix(tool: str, toolchain: Toolchain, sources: Path) -> list[str]:
    name = "cuda-gdb" if tool == "cuda-gdb" else "compute-sanitizer"
    program = find_tool(name, toolchain)
    if program is None:
        raise WarpbookError(
            f"{name} is not installed; it comes with the full CUDA Toolkit.",
            "`--tool trace` follows a thread on the simulator instead.",
        )
    if tool != "cuda-gdb":
        return [program, "--tool", tool]
    commands = [f"directory {sources}", "set cuda break_on_launch application", "run"]
    return [program, "-q", *(word for each in commands for word in ("-ex", each)), "--args"]


def run_on_gpu(
    session: Session, exercise: Exercise, source: Source, case: str, seed: int, tool: str
) -> bool:
    """Returns whether the case gave the right result."""
    with scratch_folder() as scratch:
        (scratch / source.staged_name).write_text(source.text, encoding="utf-8")
        prefix = tool_prefix(tool, session.toolchain, scratch)
        programs = compile_answer(session, exercise, source, session.jobs, debuggable=True)
        # Where stages share a case's name, the correct stage has the more telling inputs.
        for checks in ("Correct.*", "-Correct.*"):
            request = Request(seed, test_filter=checks, only_case=case)
            judge = Judge(session, exercise, programs, request)
            flags = replace(judge.flags(), interactive=True, wrap_gpu=tuple(prefix))
            status = _run_in_the_terminal(judge.command(flags), scratch, tool)
            if status != _NO_SUCH_CASE:
                return status == 0
    raise WarpbookError(
        f"there is no case called '{case}', so {tool} was not started.",
        "Leave out --case, or spell it as a finding does.",
    )


def _run_in_the_terminal(argv: list[str], folder: Path, tool: str) -> int:
    environment = without_gtest_settings(os.environ)
    # A debugger takes Ctrl-C for itself: the judge must outlive that.
    handler = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.SIG_IGN if tool == "cuda-gdb" else handler)
    try:
        return subprocess.run(argv, cwd=folder, env=environment, check=False).returncode
    finally:
        signal.signal(signal.SIGINT, handler)
