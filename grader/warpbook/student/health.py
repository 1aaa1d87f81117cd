"""Examines the machine for `doctor`. It changes and fetches nothing."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from warpbook.base.files import is_on_remote_drive
from warpbook.base.workspace import Workspace
from warpbook.toolchain import probes, tools
from warpbook.toolchain.backend import find_driver, find_obstacle, targets_of

_FETCHED_LATER = "The next check fetches it, which needs the network."


@dataclass(frozen=True)
class Observation:
    # A warning costs a feature; a problem means that no exercise can be checked.
    level: Literal["ok", "warning", "problem"]
    subject: str
    text: str
    remedy: str = ""


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def _found(subject: str, program: Path, detail: str = "") -> Observation:
    return Observation("ok", subject, f"{program} {_dotted(probes.version_of(program))}{detail}")


def _fetchable(subject: str, found: Path | None) -> Observation:
    if found is None:
        return Observation("warning", subject, "missing or too old", _FETCHED_LATER)
    return _found(subject, found)


def _toolchain(workspace: Workspace) -> Generator[Observation, None, Path | None]:
    """Tries the tools in the order that a build does, and returns the nvcc that it would take."""
    cmake = tools.CMAKE.find(workspace.tools)
    yield _fetchable("CMake", cmake)
    yield _fetchable("Ninja", tools.NINJA.find(workspace.tools))
    try:
        cxx = probes.choose_cxx()
        yield _found("C++ compiler", cxx)
    except probes.UnusableTool as error:
        cxx = None
        yield Observation("problem", "C++ compiler", error.message, error.remedy)
    subject = "CUDA toolkit"
    try:
        if cmake is None or cxx is None:
            tools.named_nvcc()
            yield Observation("warning", subject, "not tried without CMake and a C++ compiler")
            return None
        nvcc, complaints = tools.machine_nvcc(workspace, cmake, cxx)
        for complaint in complaints:
            yield Observation("warning", subject, complaint, "It is passed over.")
        if nvcc is None and tools.CUDA.is_current(workspace.tools):
            nvcc = tools.try_nvcc(tools.CUDA.path(workspace.tools), workspace, cmake, cxx)
    except probes.UnusableTool as error:
        yield Observation("problem", subject, error.message, error.remedy)
        return None
    if nvcc is None:
        yield _fetchable(subject, None)
        return None
    yield _found(subject, nvcc.path, f", with the host compiler {nvcc.host_compiler}")
    return nvcc.path


def _graphics(nvcc: Path | None) -> Iterator[Observation]:
    driver = find_driver()
    if driver is None:
        yield Observation("ok", "GPU", "none answers, so the simulator runs everything")
        if Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi"):
            yield Observation(
                "warning",
                "driver",
                "parts of NVIDIA's driver are here, but it offers no GPU",
                "See what nvidia-smi says, and whether CUDA_VISIBLE_DEVICES hides the GPU.",
            )
        return
    if driver.version:
        supported = f"{driver.version // 1000}.{driver.version % 1000 // 10}"
        yield Observation("ok", "driver", f"supports CUDA {supported}")
    for gpu in driver.gpus:
        yield Observation("ok", "GPU", f"{gpu.name}, sm_{gpu.arch}")
    if nvcc and (obstacle := find_obstacle(driver, probes.version_of(nvcc)[0], targets_of(nvcc))):
        text = f"the simulator, because {obstacle.problem}"
        yield Observation("warning", "back end", text, obstacle.remedy)
    elif nvcc:
        yield Observation("ok", "back end", "the GPU, with the simulator for safety checks")


def _surroundings(workspace: Workspace) -> Iterator[Observation]:
    if not os.access(workspace.work, os.W_OK):
        remedy = "Work in a copy that belongs to you."
        yield Observation("problem", "folder", f"{workspace.work} cannot be written", remedy)
    if shutil.disk_usage(workspace.work).free < 1 << 30:
        yield Observation("warning", "disk", "under 1 GiB is free", "Set-up needs about that much.")
    if not shutil.which("addr2line"):
        remedy = "Install binutils, or findings will not name lines of host code."
        yield Observation("warning", "addr2line", "missing", remedy)
    if is_on_remote_drive(workspace.work):
        remedy = "Builds are much faster on a Linux disk, such as your home folder in WSL."
        yield Observation("warning", "folder", "it is on a Windows or network drive", remedy)


def examine(workspace: Workspace) -> Iterator[Observation]:
    yield Observation("ok", "Python", f"{sys.executable} {sys.version.split()[0]}")
    nvcc = yield from _toolchain(workspace)
    yield from _graphics(nvcc)
    yield from _surroundings(workspace)
