"""Spreads tasks over a Slurm cluster. The nodes must share the book, the build and the output."""

from __future__ import annotations

import getpass
import importlib
import math
import os
import re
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
from warpbook.base.files import write_atomically
from warpbook.base.workspace import Workspace, processor_features
from warpbook.classroom.store import Store
from warpbook.classroom.tasks import Task, grade_task
from warpbook.confinement.choice import confined
from warpbook.toolchain.session import Session

_FRUITLESS_ROUNDS = 3
_USUAL_ARRAY_SIZE = 64
_LARGEST_ARRAY = 1000  # What Slurm allows unless it is told otherwise.
_POLL_SECONDS = 3
_JOB_FILE = "slurm/running"  # The id and name of the job that a run is waiting for.
# No amount of waiting clears these reasons.
_HOPELESS = re.compile(r"Partition(TimeLimit|NodeLimit|Config)|BadConstraints|.*Max.*PerJob.*")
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
        signal.signal(signal.SIGTERM, lambda *_: process.shut_down())
        # submitit's early warning of the time limit. Each grade is saved as it is made.
        signal.signal(signal.SIGUSR2, signal.SIG_IGN)
        session = Session.open(self.backend, workspace=self.workspace, jobs=1, prebuilt=True)
        if self.hidden is not None:
            session = confined(session, self.hidden)
        for task in tasks:
            if not task.was_run(self.store):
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


def _ask(*argv: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(argv, capture_output=True, text=True, check=False)


def minutes_in(limit: str) -> float:
    """Reads any of Slurm's forms of a time: M, M:S, H:M:S, D-H, D-H:M and D-H:M:S."""
    if not (match := re.fullmatch(r"(?:(\d+)-)?(\d+(?::\d+){0,2})", limit)):
        return math.inf  # "infinite", or something that sbatch will refuse.
    numbers = [int(each) for each in match[2].split(":")]
    units = (60, 1, 1 / 60) if match[1] or len(numbers) == 3 else (1, 1 / 60)
    return int(match[1] or 0) * 1440 + sum(n * u for n, u in zip(numbers, units, strict=False))


def _time_limit(partitions: str) -> float:
    """Of the named partitions, or else of the default one, which sinfo marks with a star."""
    rows = (line.split() for line in _ask("sinfo", "-h", "--format=%P %l").stdout.splitlines())
    limits = [
        minutes_in(limit)
        for name, limit in rows
        if (name.rstrip("*") in partitions.split(",") if partitions else name.endswith("*"))
    ]
    return min(limits, default=math.inf)


def settings_for(backend: str, answers: int, options: Mapping[str, Any]) -> dict[str, Any]:
    """sbatch's options for a task that grades so many answers. The user's replace ours."""
    settings: dict[str, Any] = {"job_name": "warpbook", "time": 10 + 5 * answers}
    for name in ("account", "partition", "qos"):  # clean_env hides these from sbatch.
        if value := os.environ.get(f"SBATCH_{name.upper()}"):
            settings[name] = value
    if not {"mem_per_cpu", "mem_per_gpu"} & options.keys():  # sbatch refuses two of the three.
        settings["mem"] = "10G" if backend == "gpu" else "5G"
    if backend == "gpu" and not any(name.startswith("gpus") for name in options):
        settings["gres"] = "gpu:1"
    settings |= options
    limit = _time_limit(str(settings.get("partition", "")))
    if limit < minutes_in(str(settings["time"])):
        settings["time"] = max(1, int(limit))
        announce(f"Asking for {settings['time']} min, which is the partition's time limit.")
    return settings


def _submit(job: NodeJob, shares: Sequence[Sequence[Task]], settings: Mapping[str, Any]) -> str:
    submitit = load_submitit()
    package_folder = Path(__file__).resolve().parents[2]
    search_path = os.pathsep.join(filter(None, [str(package_folder), os.environ.get("PYTHONPATH")]))
    executor = submitit.SlurmExecutor(job.store.root / "slurm")
    executor.update_parameters(
        setup=[f"export PYTHONPATH={shlex.quote(search_path)}"],
        array_parallelism=len(shares),
        additional_parameters=settings,
    )
    cluster = {name: value for name, value in os.environ.items() if name.startswith("SLURM_CONF")}
    try:
        # Started inside a job, the tasks would inherit its sizes. They do need its cluster.
        with submitit.helpers.clean_env():
            os.environ.update(cluster)
            jobs = executor.map_array(job, shares)
    except submitit.core.utils.FailedJobError as refusal:
        raise WarpbookError("Slurm refused the job.", str(refusal).strip()) from None
    return str(jobs[0].job_id).partition("_")[0]


def _wait_for(array: str) -> None:
    """submitit would ask sacct, which many clusters lack."""
    told = {"None"}
    with activity(f"Waiting for Slurm job {array}") as shown:
        while True:
            asked = _ask("squeue", "--noheader", "--format=%T %r", f"--jobs={array}")
            rows = [line.partition(" ") for line in asked.stdout.splitlines()]
            # Any other failure is a busy controller.
            if "Invalid job id" in asked.stderr if asked.returncode else not rows:
                return
            for reason in {reason for state, _, reason in rows if state == "PENDING"} - told:
                if _HOPELESS.fullmatch(reason):
                    raise WarpbookError(
                        f"Slurm will never start job {array}: its reason is {reason}.",
                        "Ask for less, as with --slurm-option time=30, or for another partition.",
                    )
                told.add(reason)
                shown.close()
                announce(f"Slurm job {array} is waiting: its reason is {reason}.")
            shown.update()
            time.sleep(_POLL_SECONDS)


def cancel_job_of(store: Store) -> None:
    """Also that of an earlier run, which a kill left in the queue."""
    if (path := store.root / _JOB_FILE).exists() and shutil.which("scancel"):
        array, _, name = path.read_text(encoding="utf-8").partition(" ")
        if array.isdecimal():  # Slurm reuses ids, so the name and the user must match too.
            _ask("scancel", f"--user={getpass.getuser()}", f"--name={name}", array)
        path.unlink()


def run_on_slurm(
    job: NodeJob, tasks: Sequence[Task], array_size: int | None, options: Mapping[str, Any]
) -> None:
    """What a killed or timed-out array task leaves undone is sent out again."""
    if min(len(tasks), array_size or 0) > _LARGEST_ARRAY:
        announce(f"Using {_LARGEST_ARRAY} jobs, which is Slurm's usual limit for an array.")
    fruitless = 0
    while tasks and fruitless < _FRUITLESS_ROUNDS:
        size = min(len(tasks), array_size or _USUAL_ARRAY_SIZE, _LARGEST_ARRAY)
        shares = [tasks[start::size] for start in range(size)]
        settings = settings_for(job.backend, len(shares[0]), options)
        array = _submit(job, shares, settings)
        try:
            write_atomically(job.store.root / _JOB_FILE, f"{array} {settings['job_name']}")
            logs = job.store.root / "slurm"
            announce(f"Slurm job {array} has {len(tasks)} to grade; logs are in {logs}.")
            _wait_for(array)
        finally:
            cancel_job_of(job.store)
        left = [task for task in tasks if not task.was_run(job.store)]
        fruitless += len(left) == len(tasks)
        tasks = left
