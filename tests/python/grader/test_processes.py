import os
import signal
import subprocess
import sys
import threading

import pytest
from students import ROOT, processes_with

from warpbook.base import process
from warpbook.base.errors import Cancelled

# One child stays in the session, and one starts its own.
FAMILY = ["sh", "-c", "(sleep 600 &); setsid sleep 600 & echo ready; wait"]


def test_a_time_limit_ends_the_whole_family(tmp_path):
    environment = {**os.environ, "MARK": str(tmp_path)}
    finished = process.run(FAMILY, env=environment, limits=process.Limits(seconds=0.3))
    assert finished.exceeded == "time" and not finished.ok
    assert processes_with(tmp_path) == []


def test_cancelling_ends_the_whole_family(tmp_path):
    cancel = threading.Event()
    environment = {**os.environ, "MARK": str(tmp_path)}
    with pytest.raises(Cancelled):
        process.run(FAMILY, env=environment, cancel=cancel, on_output=lambda _: cancel.set())
    assert processes_with(tmp_path) == []


SCRIPT_WITH_A_WORKER = f"""
from concurrent.futures import ThreadPoolExecutor
from warpbook.base import process
from warpbook import cli

def main():
    with ThreadPoolExecutor() as pool:
        pool.submit(process.run, {FAMILY}, capture=False).result()

raise SystemExit(cli.guarded(main))
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_script_ends_its_workers_programs(tmp_path, number):
    environment = {**os.environ, "MARK": str(tmp_path), "PYTHONPATH": str(ROOT / "grader")}
    script = subprocess.Popen(
        [sys.executable, "-c", SCRIPT_WITH_A_WORKER],
        env=environment,
        stdout=subprocess.PIPE,
        # A shell starts background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with script.stdout:
        assert script.stdout.readline() == b"ready\n"
        script.send_signal(number)
        assert script.wait(60) == 130
    assert processes_with(tmp_path) == []


def test_a_memory_limit_counts_children():
    hog = f"{sys.executable} -c 'import time; kept = b\"x\" * (200 << 20); time.sleep(600)'; true"
    limits = process.Limits(seconds=120, memory_bytes=100 << 20)
    assert process.run(["sh", "-c", hog], limits=limits).exceeded == "memory"


def test_a_flood_of_output_keeps_its_start_and_end():
    output = process.run(["seq", "100000"], limits=process.Limits(output_bytes=100)).output
    assert output.startswith("1\n2\n") and output.endswith("\n100000\n") and len(output) < 120
