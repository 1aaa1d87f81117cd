"""Examines the machine for `doctor`. It changes and fetches nothing."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from warpbook.base import process
from warpbook.base.errors import WarpbookError
from warpbook.base.files import is_on_remote_drive
from warpbook.base.workspace import Workspace
from warpbook.toolchain import tools
from warpbook.toolchain.backend import find_driver, find_obstacle, targets_of
from warpbook.toolchain.compiler import scratch_folder

_LIMITS = process.Limits(seconds=120)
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


def _compile_trouble(argv: list[str | Path], name: str, code: str) -> str:
    """The compiler's first complaint about `code`, or nothing if it compiles."""
    with scratch_folder() as scratch:
        (scratch / name).write_text(code, encoding="utf-8")
        finished = process.run([*argv, "-c", name], cwd=scratch, limits=_LIMITS)
    complaint = re.search(r"^.*(error|fatal).*$", finished.output, re.MULTILINE)
    return "" if finished.ok else complaint[0][-300:] if complaint else f"status {finished.status}"


def _host_compiler(cxx: Path | None) -> Observation:
    remedy = "Install GCC 11 or newer (on Debian and Ubuntu: sudo apt install g++), or set CXX."
    if cxx is None:
        return Observation("problem", "C++ compiler", "none was found", remedy)
    code = "#include <charconv>\n#include <span>\nvoid f(char* p) { std::to_chars(p, p, 1.0); }\n"
    if trouble := _compile_trouble([cxx, "-std=c++20"], "probe.cpp", code):
        return Observation("problem", "C++ compiler", f"{cxx} lacks C++20: {trouble}", remedy)
    return Observation("ok", "C++ compiler", f"{cxx} {_dotted(tools.version_of(cxx))}")


def _fetchable(subject: str, found: Path | None) -> Observation:
    if found is None:
        return Observation("warning", subject, "missing or too old", _FETCHED_LATER)
    return Observation("ok", subject, f"{found} {_dotted(tools.version_of(found))}")


def _compatibility(nvcc: Path, cxx: Path) -> Observation:
    argv: list[str | Path] = [nvcc, "-ccbin", cxx, "-std=c++17", "-arch=compute_75"]
    if trouble := _compile_trouble(argv, "probe.cu", "__global__ void probe() {}\n"):
        return Observation(
            "problem",
            "nvcc with it",
            f"a kernel does not compile: {trouble}",
            "Set CXX to a GCC that this toolkit supports, or WARPBOOK_NVCC to a newer nvcc; "
            "then delete the build folder.",
        )
    return Observation("ok", "nvcc with it", "compiles a kernel")


def _graphics(nvcc: Path | None) -> Iterator[Observation]:
    driver = find_driver()
    if driver is None:
        yield Observation("ok", "GPU", "none answers, so the simulator runs everything")
        if Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi"):
            yield Observation(
                "warning",
                "driver",
                "parts of NVIDIA's driver are here, but it offers no card",
                "See what nvidia-smi says, and whether CUDA_VISIBLE_DEVICES hides the card.",
            )
        return
    if driver.version:
        supported = f"{driver.version // 1000}.{driver.version % 1000 // 10}"
        yield Observation("ok", "driver", f"supports CUDA {supported}")
    for card in driver.cards:
        yield Observation("ok", "GPU", f"{card.name}, sm_{card.arch}")
    if nvcc and (obstacle := find_obstacle(driver, tools.version_of(nvcc)[0], targets_of(nvcc))):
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
    elif importlib.util.find_spec("watchfiles") is None:
        yield Observation("ok", "saves", "noticed by polling, since watchfiles is not installed")


def examine(workspace: Workspace) -> Iterator[Observation]:
    yield Observation("ok", "Python", f"{sys.executable} {sys.version.split()[0]}")
    yield _fetchable("CMake", tools.find_cmake(workspace.tools))
    yield _fetchable("Ninja", tools.find_ninja(workspace.tools))
    nvcc, cxx = None, tools.find_cxx()
    try:
        nvcc = tools.find_nvcc(workspace.tools)
        yield _fetchable("CUDA toolkit", nvcc)
    except WarpbookError as error:
        yield Observation("problem", "CUDA toolkit", error.message, error.remedy)
    yield _host_compiler(cxx)
    if nvcc and cxx:
        yield _compatibility(nvcc, cxx)
    yield from _graphics(nvcc)
    yield from _surroundings(workspace)
