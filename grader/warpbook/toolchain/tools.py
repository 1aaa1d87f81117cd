"""Finds the build tools, and fetches those that are missing or too old."""

import os
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from warpbook.base import process
from warpbook.base.errors import WarpbookError
from warpbook.setup.packages import install

OLDEST_CMAKE = (3, 22)
OLDEST_NINJA = (1, 10)
OLDEST_CUDA = (12, 0)

_FETCHED_CMAKE = "cmake/cmake/data/bin/cmake"
_FETCHED_NINJA = "ninja/bin/ninja"
_FETCHED_NVCC = "cuda/nvidia/cu13/bin/nvcc"


@dataclass(frozen=True)
class BuildTools:
    cmake: Path
    ninja: Path
    nvcc: Path


def version_of(program: Path) -> tuple[int, ...]:
    """Empty if the program does not run."""
    try:
        finished = process.run([program, "--version"], limits=process.Limits(seconds=60))
    except WarpbookError:
        return ()
    match = re.search(r"release (\d+)\.(\d+)", finished.output)
    match = match or re.search(r"(\d+)\.(\d+)\.\d+", finished.output)
    return (int(match[1]), int(match[2])) if finished.ok and match else ()


def _first_usable(candidates: Iterable[str | Path | None], oldest: tuple[int, int]) -> Path | None:
    paths = (Path(candidate).absolute() for candidate in candidates if candidate)
    return next((path for path in paths if version_of(path) >= oldest), None)


def find_cxx() -> Path | None:
    names = [os.environ["CXX"]] if os.environ.get("CXX") else ["c++", "g++", "clang++"]
    return next((Path(found) for name in names if (found := shutil.which(name))), None)


def find_cmake(tools: Path) -> Path | None:
    return _first_usable([shutil.which("cmake"), tools / _FETCHED_CMAKE], OLDEST_CMAKE)


def find_ninja(tools: Path) -> Path | None:
    return _first_usable([shutil.which("ninja"), tools / _FETCHED_NINJA], OLDEST_NINJA)


def find_nvcc(tools: Path) -> Path | None:
    if named := os.environ.get("WARPBOOK_NVCC"):
        if found := _first_usable([shutil.which(named)], OLDEST_CUDA):
            return found
        raise WarpbookError(
            f"WARPBOOK_NVCC names {named}, which is not a working nvcc of CUDA 12 or newer.",
            "Correct it, or unset it to let warpbook find or fetch the toolkit.",
        )
    roots = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH")]
    roots += ["/usr/local/cuda", "/opt/cuda"]
    installed = [Path(root, "bin", "nvcc") for root in roots if root]
    return _first_usable([shutil.which("nvcc"), *installed, tools / _FETCHED_NVCC], OLDEST_CUDA)


def _add_toolkit_links(folder: Path) -> None:
    """NVIDIA's Python packages lack the names that nvcc and CMake look for."""
    root = folder / "nvidia" / "cu13"
    for link, target in (("lib64", "lib"), ("lib/libcudart.so", "libcudart.so.13")):
        if not (root / link).exists():
            (root / link).symlink_to(target)


def find_build_tools(tools: Path) -> BuildTools:
    if find_cxx() is None:
        raise WarpbookError(
            "no C++ compiler was found.",
            "Install GCC 11 or newer (on Debian and Ubuntu: sudo apt install g++).",
        )
    if (nvcc := find_nvcc(tools)) is None:
        toolkit = ["cuda-toolkit[nvcc,cudart,crt,nvvm,cccl]==13.0.*"]
        install(tools / "cuda", "the CUDA toolkit (nvcc)", toolkit, _add_toolkit_links)
        nvcc = tools / _FETCHED_NVCC
    if (cmake := find_cmake(tools)) is None:
        install(tools / "cmake", "CMake", ["cmake>=3.22,<4"])
        cmake = tools / _FETCHED_CMAKE
    if (ninja := find_ninja(tools)) is None:
        install(tools / "ninja", "Ninja", ["ninja>=1.11.1.2,<2"])
        ninja = tools / _FETCHED_NINJA
    return BuildTools(cmake, ninja, nvcc)
