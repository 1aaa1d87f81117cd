"""Chooses between the GPU and the simulator."""

from __future__ import annotations

import ctypes
import json
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from warpbook.base import process
from warpbook.base.errors import WarpbookError
from warpbook.content.manifest import DEFAULT_ARCH
from warpbook.toolchain.commands import Toolchain

_NO_DEVICE = 100
_STUB_LIBRARY = 34
_OLDEST_DRIVER = {12: 525, 13: 580}


@dataclass(frozen=True)
class Card:
    name: str
    arch: int  # 90 for compute capability 9.0.


@dataclass(frozen=True)
class Driver:
    status: int  # What cuInit returned; negative if the driver crashed or hung.
    version: int  # The newest CUDA that it supports: 13000 for 13.0.
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Obstacle:
    """Why a card that is there cannot be used."""

    problem: str
    remedy: str


@dataclass(frozen=True)
class Backend:
    name: Literal["gpu", "sim"]
    card: Card | None = None
    obstacle: Obstacle | None = None


def find_driver() -> Driver | None:
    """None if the machine has no NVIDIA card."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    argv = [sys.executable, "-I", str(Path(__file__).with_name("driver_probe.py"))]
    finished = process.run(argv, limits=process.Limits(seconds=60))
    if not finished.ok:
        return Driver(-1, 0, ())
    answer = json.loads(finished.output.splitlines()[-1])
    if answer["status"] in (_NO_DEVICE, _STUB_LIBRARY) or not (answer["status"] or answer["cards"]):
        return None
    return Driver(answer["status"], answer["version"], tuple(Card(**c) for c in answer["cards"]))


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
    card = driver.cards[0]
    if card.arch < DEFAULT_ARCH:
        return Obstacle(
            f"the {card.name} is sm_{card.arch}, and the exercises need sm_{DEFAULT_ARCH} or newer",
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
    if card.arch not in targets:
        return Obstacle(
            f"this CUDA {cuda_major} toolkit cannot compile for the {card.name} (sm_{card.arch})",
            "Install a newer toolkit, and set WARPBOOK_NVCC to its nvcc.",
        )
    return None


def choose_backend(requested: str, toolchain: Toolchain) -> Backend:
    """`requested` is auto, gpu or sim. Callers show the `obstacle` of a fall-back."""
    if requested == "sim":
        return Backend("sim")
    driver = find_driver()
    if driver is None:
        if requested == "gpu":
            raise WarpbookError("no NVIDIA GPU answers on this machine.", "Use --backend sim.")
        return Backend("sim")
    obstacle = find_obstacle(driver, toolchain.cuda_major, targets_of(toolchain.nvcc))
    if obstacle is None:
        return Backend("gpu", driver.cards[0])
    if requested == "gpu":
        raise WarpbookError(f"the GPU cannot be used: {obstacle.problem}.", obstacle.remedy)
    return Backend("sim", obstacle=obstacle)
