"""Which case reaches a debugger or a profiler on the GPU."""

import subprocess
from dataclasses import replace

import pytest
from students import UNGUARDED

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import Source
from warpbook.grading.programs import compile_answer
from warpbook.profile import nsight
from warpbook.student.debugging import gpu_tools
from warpbook.toolchain.backend import Backend, Gpu


@pytest.fixture
def on_gpu(session):
    return replace(session, backend=Backend("gpu", Gpu("H100", 90)))


@pytest.fixture
def tool(tmp_path, monkeypatch):
    """A stand-in that notes its arguments, and never starts the runner."""
    path = tmp_path / "tool"
    path.write_text('#!/bin/sh\nprintf "%s\\n" "$@" >> "$0.arguments"\n')
    path.chmod(0o755)
    monkeypatch.setattr(gpu_tools, "find_tool", lambda *_: str(path))
    return path


def runners_started(tool):
    arguments = tool.with_suffix(".arguments")
    return arguments.read_text().count("/runner_gpu\n") if arguments.exists() else 0


def test_a_debugger_goes_around_the_gpus_runner(on_gpu, exercise, tool):
    on_gpu.build.ensure("checks_vector_add")
    source = Source(exercise.answer, UNGUARDED)
    assert not gpu_tools.run_on_gpu(on_gpu, exercise, source, "n = 1", 1, "cuda-gdb")
    *_, separator, runner, answer, _ = tool.with_suffix(".arguments").read_text().splitlines()
    assert separator == "--args" and runner.endswith("/runner_gpu")
    programs = compile_answer(on_gpu, exercise, source, 1, debuggable=True)
    assert answer == str(programs.for_gpu)


@pytest.mark.parametrize(
    ("name", "case"),
    [
        pytest.param("tma_tiles", "4x1x1, whole numbers, drift 3", id="safe-and-correct"),
        pytest.param("tma_tiles", "8x40x35, whole numbers, drift -1", id="safe"),
        pytest.param("tma_tiles", "256x128x6", id="technique"),
        pytest.param("vector_add", "n = 16777216", id="fast"),
    ],
)
def test_a_case_of_any_stage_reaches_the_tool_once(on_gpu, catalogue, tool, name, case):
    exercise = catalogue.get(name)
    on_gpu.build.ensure(f"checks_{name}")
    gpu_tools.run_on_gpu(on_gpu, exercise, Source.read(exercise.answer), case, 1, "memcheck")
    assert runners_started(tool) == 1


def test_a_case_that_no_check_has_is_an_error(on_gpu, exercise, tool):
    on_gpu.build.ensure("checks_vector_add")
    with pytest.raises(WarpbookError, match="no case called 'n=1'"):
        gpu_tools.run_on_gpu(on_gpu, exercise, Source.read(exercise.answer), "n=1", 1, "memcheck")
    assert runners_started(tool) == 0


def test_a_case_for_simulated_devices_says_why_the_tool_stays_idle(on_gpu, catalogue, tool, capfd):
    exercise, case = catalogue.get("device_query"), "n = 1, devices in order 0"
    on_gpu.build.ensure("checks_device_query")
    gpu_tools.run_on_gpu(on_gpu, exercise, Source.read(exercise.answer), case, 1, "memcheck")
    assert runners_started(tool) == 0
    assert "needs simulated devices" in capfd.readouterr().err


def test_lines_that_went_to_the_terminal_are_not_taken_for_missing(session, catalogue, tool, capfd):
    exercise = catalogue.get("hello_threads")
    session.build.ensure("checks_hello_threads")
    source = Source.read(exercise.solution)
    assert gpu_tools.run_on_gpu(session, exercise, source, "1x1", 1, "memcheck")
    assert "Hello from" in capfd.readouterr().out


def test_a_profiler_sees_the_gpu_run_an_exercise_without_a_fast_stage(on_gpu, catalogue, tool):
    exercise = catalogue.get("tma_tiles")
    argv = nsight.answer_on_gpu(on_gpu, exercise, Source.read(exercise.answer), "256x128x6")
    subprocess.run([*argv, f"--wrap-card={tool}"], check=False)
    assert runners_started(tool) == 1
