"""Spreads tasks over a Slurm cluster. The nodes must share the book, the build and the output."""

from __future__ import annotations

import importlib
import os
import shlex
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from warpbook.base import process
from warpbook.base.activity import activity
from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.workspace import Workspace, processor_features
from warpbook.classroom.store import Store
from warpbook.classroom.tasks import Task, grade_task
from warpbook.confinement.choice import confined
from warpbook.toolchain.session import Session

_ROUNDS = 3
_USUAL_ARRAY_SIZE = 64
_LARGEST_ARRAY = 1000  # What Slurm allows unless it is told otherwise.
_POLL_SECONDS = 3
_INSTRUCTION_SETS = ("sse", "avx", "fma", "f16c", "bmi", "abm", "movbe", "gfni", "asimd", "sve")


def _instruction_sets() -> frozenset[str]:
    return frozenset(w for w in processor_features().split() if w.startswith(_INSTRUCTION_SETS))


@dataclass(frozen=True)
class NodeJob:
    """What a node needs in order to open a session like ours."""

    workspace: Workspace
    backend: str
    hidden: tuple[Path, ...] | None  # None to run unconfined.
    store: Store
    built_for: frozenset[str] = field(default_factory=_instruction_sets)

    def __call__(self, tasks: Sequence[Task]) -> None:
        # The simulator would die of an illegal instruction, which looks like the answer's crash.
        if lacking := self.built_for - _instruction_sets():
            raise WarpbookError(
                f"this node's processor lacks {', '.join(sorted(lacking))}.",
                "Build and start on the oldest kind of node, or pass --slurm-option constraint=...",
            )
        for number in (signal.SIGTERM, signal.SIGUSR2):
            signal.signal(number, lambda *_: process.shut_down())
        session = Session.open(self.backend, workspace=self.workspace, jobs=1)
        if self.hidden is not None:
            session = confined(session, self.hidden)
        for task in tasks:
            if not task.is_settled(self.store, afresh=True):
                grade_task(session, self.store, task)


def load_submitit() -> Any:
    if not shutil.which("sbatch"):
        raise WarpbookError("--executor slurm needs sbatch, which is not on the PATH.")
    try:
        return importlib.import_module("submitit")
    except ImportError:
        raise WarpbookError("--executor slurm needs submitit.", "pip install submitit") from None


def parse_options(options: Sequence[str]) -> dict[str, str | bool]:
    """`partition=gpu` becomes sbatch's --partition=gpu."""
    split = (option.lstrip("-").partition("=") for option in options)
    return {name.replace("-", "_"): value if equals else True for name, equals, value in split}


def _is_queued(array: str) -> bool:
    """submitit would ask sacct, which many clusters lack. A busy controller counts as yes."""
    argv = ["squeue", "--noheader", "--format=%i", f"--jobs={array}"]
    asked = subprocess.run(argv, capture_output=True, text=True, check=False)
    return "Invalid job id" not in asked.stderr if asked.returncode else bool(asked.stdout.strip())


def _submit(job: NodeJob, shares: Sequence[Sequence[Task]], options: Mapping[str, Any]) -> str:
    submitit = load_submitit()
    package_folder = Path(__file__).resolve().parents[2]
    search_path = os.pathsep.join(filter(None, [str(package_folder), os.environ.get("PYTHONPATH")]))
    settings = {"job_name": "warpbook", "time": 10 + 5 * len(shares[0]), "mem": "5G"}
    if job.backend == "gpu":
        settings |= {"gres": "gpu:1", "mem": "10G"}
    executor = submitit.SlurmExecutor(job.store.root / "slurm")
    executor.update_parameters(
        setup=[f"export PYTHONPATH={shlex.quote(search_path)}"],
        additional_parameters={**settings, **options},
    )
    try:
        jobs = executor.map_array(job, shares)
    except submitit.core.utils.FailedJobError as refusal:
        raise WarpbookError("Slurm refused the job.", str(refusal).strip()) from None
    return str(jobs[0].job_id).partition("_")[0]


def run_on_slurm(
    job: NodeJob, tasks: Sequence[Task], array_size: int | None, options: Mapping[str, Any]
) -> None:
    """What a killed or failed array task leaves undone is sent out again."""
    for _ in range(_ROUNDS):
        if not (tasks := [task for task in tasks if not task.is_settled(job.store, afresh=True)]):
            return
        size = min(len(tasks), array_size or _USUAL_ARRAY_SIZE, _LARGEST_ARRAY)
        array = _submit(job, [tasks[start::size] for start in range(size)], options)
        announce(
            f"Slurm job {array} has {len(tasks)} to grade; logs are in {job.store.root}/slurm."
        )
        try:
            with activity(f"Waiting for Slurm job {array}") as shown:
                while _is_queued(array):
                    shown.update()
                    time.sleep(_POLL_SECONDS)
        except BaseException:
            subprocess.run(["scancel", array], check=False)
            raise
