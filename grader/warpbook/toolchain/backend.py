"""Chooses between the GPU and the simulator."""

from __future__ import annotations

import ctypes
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from warpbook.base import process
from warpbook.base.architecture import OLDEST_ARCH
from warpbook.base.errors import Unsupported, WarpbookError
from warpbook.toolchain.commands import Toolchain

_NO_DEVICE = 100
_STUB_LIBRARY = 34
_OLDEST_DRIVER = {12: 525, 13: 580}


@dataclass(frozen=True)
class Gpu:
    name: str
    arch: int  # 90 for compute capability 9.0.
    lacks: tuple[str, ...] = ()  # Optional features, such as "managed memory".


class GpuTooOld(Unsupported):
    """The code compiles for the simulated GPU, and not for the machine's."""

    def __init__(self, gpu: Gpu) -> None:
        self.reason = f"the code needs a newer GPU than the {gpu.name}, which is sm_{gpu.arch}"
        super().__init__(f"{self.reason}.", "Use --backend sim.")


@dataclass(frozen=True)
class Driver:
    status: int  # What cuInit returned; negative if the driver crashed or hung.
    version: int  # The newest CUDA that it supports: 13000 for 13.0.
    gpus: tuple[Gpu, ...]


@dataclass(frozen=True)
class Obstacle:
    """Why a GPU that is there cannot be used."""

    problem: str
    remedy: str


@dataclass(frozen=True)
class Backend:
    name: Literal["gpu", "sim"]
    gpu: Gpu | None = None
    obstacle: Obstacle | None = None
    may_fall_back: bool = False  # `auto` chose the GPU, so the simulator may give a verdict too.


def _ask_driver(*arguments: str) -> str | None:
    """The probe's JSON, or None if the driver crashed or hung."""
    argv = [sys.executable, "-I", str(Path(__file__).with_name("driver_probe.py")), *arguments]
    finished = process.run(argv, limits=process.Limits(seconds=60))
    return finished.output.splitlines()[-1] if finished.ok else None


def find_driver() -> Driver | None:
    """None if the machine has no NVIDIA GPU."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    if (answer := _ask_driver()) is None:
        return Driver(-1, 0, ())
    driver = msgspec.json.decode(answer, type=Driver)
    if driver.status in (_NO_DEVICE, _STUB_LIBRARY) or not (driver.status or driver.gpus):
        return None
    return driver


def free_gpu_memory() -> int | None:
    """In bytes, at this moment. None if the driver does not answer."""
    answer = _ask_driver("--free-bytes")
    return None if answer is None else int(answer)


def targets_of(nvcc: Path) -> set[int]:
    listed = process.run([nvcc, "--list-gpu-code"], limits=process.Limits(seconds=60))
    return {int(arch) for arch in re.findall(r"sm_(\d+)", listed.output)}


def find_obstacle(driver: Driver, cuda_major: int, targets: Collection[int]) -> Obstacle | None:
    if driver.status:
        how = f"error {driver.status}" if driver.status > 0 else "it crashed or hung"
        return Obstacle(
            f"NVIDIA's driver did not start ({how})",
            "See what nvidia-smi says; after a driver update, restart the machine.",
        )
    gpu = driver.gpus[0]
    if not OLDEST_ARCH.runs_on(gpu.arch):
        return Obstacle(
            f"the {gpu.name} is sm_{gpu.arch}, and the exercises need sm_{OLDEST_ARCH} or newer",
            "Work on the simulator, or take a free GPU on Colab.",
        )
    if driver.version // 1000 < cuda_major:
        oldest = _OLDEST_DRIVER.get(cuda_major)
        return Obstacle(
            f"the driver supports CUDA {driver.version // 1000}.{driver.version % 1000 // 10}, "
            f"too old for the CUDA {cuda_major} toolkit",
            f"Update the driver{f' to {oldest} or newer' if oldest else ''}, "
            "or set WARPBOOK_NVCC to the nvcc of a toolkit that it supports.",
        )
    if gpu.arch not in targets:
        return Obstacle(
            f"this CUDA {cuda_major} toolkit cannot compile for the {gpu.name} (sm_{gpu.arch})",
            "Install a newer toolkit, and set WARPBOOK_NVCC to its nvcc.",
        )
    return None


def choose_backend(requested: str, toolchain: Toolchain) -> Backend:
    """`requested` is auto, gpu or sim. If `auto` passes a GPU over, `obstacle` says why."""
    if requested == "sim":
        return Backend("sim")
    driver = find_driver()
    if driver is None:
        if requested == "gpu":
            raise WarpbookError("no NVIDIA GPU answers on this machine.", "Use --backend sim.")
        return Backend("sim")
    obstacle = find_obstacle(driver, toolchain.cuda_major, targets_of(toolchain.nvcc))
    if obstacle is None:
        return Backend("gpu", driver.gpus[0], may_fall_back=requested == "auto")
    if requested == "gpu":
        raise WarpbookError(f"the GPU cannot be used: {obstacle.problem}.", obstacle.remedy)
    return Backend("sim", obstacle=obstacle)
