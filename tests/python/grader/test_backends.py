from dataclasses import replace

import pytest
from students import UNGUARDED

from warpbook.base.architecture import Arch
from warpbook.base.errors import WarpbookError
from warpbook.base.sources import Source
from warpbook.grading.programs import build_targets, compile_answer, why_it_cannot_run
from warpbook.student.debugging import gpu_tools
from warpbook.toolchain import backend
from warpbook.toolchain.backend import Backend, Driver, Gpu, choose_backend

T4 = Gpu("Tesla T4", 75)


def test_a_gpu_that_answers_is_used(session, monkeypatch):
    monkeypatch.setattr(backend, "find_driver", lambda: Driver(0, 99000, (T4,)))
    assert choose_backend("auto", session.toolchain) == Backend("gpu", T4, may_fall_back=True)
    assert choose_backend("gpu", session.toolchain) == Backend("gpu", T4)
    assert choose_backend("sim", session.toolchain) == Backend("sim")


@pytest.mark.parametrize(
    ("driver", "why"),
    [
        (Driver(0, 11080, (T4,)), "driver supports CUDA 11.8"),
        (Driver(0, 99000, (Gpu("GTX 1060", 61),)), "need sm_75"),
        (Driver(0, 99000, (Gpu("Tomorrow", 990),)), "cannot compile for the Tomorrow"),
        (Driver(803, 13000, ()), "error 803"),
    ],
)
def test_an_unusable_gpu_falls_back_and_says_why(session, monkeypatch, driver, why):
    monkeypatch.setattr(backend, "find_driver", lambda: driver)
    chosen = choose_backend("auto", session.toolchain)
    assert chosen.name == "sim" and why in chosen.obstacle.problem and chosen.obstacle.remedy
    with pytest.raises(WarpbookError, match=why):
        choose_backend("gpu", session.toolchain)


def test_asking_for_a_gpu_without_one_is_an_error(session, monkeypatch):
    monkeypatch.setattr(backend, "find_driver", lambda: None)
    assert choose_backend("auto", session.toolchain) == Backend("sim")
    with pytest.raises(WarpbookError, match="no NVIDIA GPU"):
        choose_backend("gpu", session.toolchain)


def test_an_exercise_newer_than_the_gpu_is_not_run_on_it(session, exercise):
    on_gpu = replace(session, backend=Backend("gpu", T4))
    assert build_targets(on_gpu, exercise) == ["checks_vector_add", "baseline_gpu_vector_add"]
    assert "needs sm_80" in why_it_cannot_run(on_gpu, replace(exercise, arch=Arch(80)))


def test_a_debugger_goes_around_the_gpus_runner(session, exercise, tmp_path, monkeypatch):
    """The stand-in for cuda-gdb notes its arguments, and never starts the runner."""
    tool = tmp_path / "tool"
    tool.write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$0.arguments"\n')
    tool.chmod(0o755)
    monkeypatch.setattr(gpu_tools, "find_tool", lambda *_: str(tool))
    session.build.ensure("checks_vector_add")
    on_gpu = replace(session, backend=Backend("gpu", T4))
    source = Source(exercise.answer, UNGUARDED)
    assert not gpu_tools.run_on_gpu(on_gpu, exercise, source, "n = 1", 1, "cuda-gdb")
    *_, separator, runner, answer, _ = (tmp_path / "tool.arguments").read_text().splitlines()
    assert separator == "--args" and runner.endswith("/runner_gpu")
    programs = compile_answer(on_gpu, exercise, source, 1, debuggable=True)
    assert answer == str(programs.for_gpu)
