from dataclasses import replace

import pytest

from warpbook.base.architecture import Arch
from warpbook.base.errors import WarpbookError
from warpbook.grading.programs import build_targets, why_it_cannot_run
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
