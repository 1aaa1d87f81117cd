"""What is asked of Slurm. scripts/test-slurm tries a real one."""

import math
import os
import pickle

import pytest
from class_folders import write

from warpbook.base.errors import WarpbookError
from warpbook.classroom import slurm
from warpbook.classroom.staging import HandedIn, Receipt
from warpbook.classroom.store import Store
from warpbook.classroom.tasks import Task


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a shell script on the PATH in place of one of Slurm's commands."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")

    def script(name, body):
        (write(tmp_path / "bin", {name: f"#!/bin/sh\n{body}\n"}) / name).chmod(0o755)

    script("sinfo", r"printf 'long infinite\nshort* 30:00\n'")
    return script


@pytest.mark.parametrize(
    ("limit", "minutes"),
    [
        ("90", 90),
        ("30:30", 30.5),
        ("2:00:00", 120),
        ("1-2", 1560),
        ("1-00:05:00", 1445),
        ("infinite", math.inf),
    ],
)
def test_slurms_times(limit, minutes):
    assert slurm.minutes_in(limit) == minutes


@pytest.mark.parametrize(
    ("options", "time"),
    [([], 30), (["partition=long"], 60), (["time=2:00:00"], 30), (["time=10"], "10")],
)
def test_the_time_fits_the_partition(install, options, time):
    assert slurm.settings_for("sim", 10, slurm.parse_options(options))["time"] == time


def test_mem_per_cpu_replaces_mem(install):
    assert "mem" in slurm.settings_for("sim", 1, {})
    assert "mem" not in slurm.settings_for("sim", 1, slurm.parse_options(["--mem-per-cpu=4G"]))


@pytest.fixture
def task(book, tmp_path):
    return Task("ada", book.get("vector_add"), HandedIn.at(tmp_path, Receipt()), 7, "", "", "run")


def test_a_job_that_can_never_start_is_cancelled(
    install, task, free_session, tmp_path, monkeypatch
):
    pytest.importorskip("submitit")
    install("srun", "")
    install(
        "sbatch", f'cat "$1" >{tmp_path}/script; env >{tmp_path}/env; echo Submitted batch job 42'
    )
    install("squeue", "echo PENDING QOSMaxWallDurationPerJobLimit")
    install("scancel", f'echo "$@" >{tmp_path}/cancelled')
    monkeypatch.setenv("SLURM_MEM_PER_CPU", "100")
    monkeypatch.setenv("SLURM_CONF", "ours.conf")
    job = slurm.NodeJob(free_session.workspace, "sim", None, Store(tmp_path / "out"))
    with pytest.raises(WarpbookError, match="its reason is QOSMaxWallDurationPerJobLimit"):
        slurm.run_on_slurm(job, [task] * 300, 300, {})
    assert "--array=0-299%300" in (tmp_path / "script").read_text()
    inherited = (tmp_path / "env").read_text().splitlines()
    assert [line for line in inherited if line.startswith("SLURM_")] == ["SLURM_CONF=ours.conf"]
    assert (tmp_path / "cancelled").read_text().endswith("--name=warpbook 42\n")


def test_the_next_run_cancels_the_job_of_a_killed_one(install, room, tmp_path):
    install("scancel", f'echo "$@" >{tmp_path}/cancelled')
    write(room.out, {"slurm/running": "42 warpbook"})
    room.hand_in({"ada/vector_add.cu": "right"})
    room.grade()
    assert (tmp_path / "cancelled").read_text().endswith("--name=warpbook 42\n")


def test_a_node_with_an_older_processor_refuses_the_work(free_session, tmp_path):
    job = slurm.NodeJob(
        free_session.workspace, "sim", None, Store(tmp_path), frozenset({"avx9000"})
    )
    with pytest.raises(WarpbookError, match="lacks avx9000"):
        job([])


def test_a_task_survives_the_way_to_a_node(task):
    assert pickle.loads(pickle.dumps(task)) == task
