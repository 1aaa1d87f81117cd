"""Finds the machine's compilers, and tells whether one works by trying it."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from warpbook.base import process
from warpbook.base.errors import WarpbookError
from warpbook.base.scratch import scratch_folder

OLDEST_CUDA = (12, 0)

_LIMITS = process.Limits(seconds=600)
_CXX_REMEDY = "Install GCC 11 or newer (on Debian and Ubuntu: sudo apt install g++), or set CXX."
# The newest features that the harness uses. Linking shows that the library is there too.
_CXX_PROBE = """#include <charconv>
#include <span>
int main(int, char** argv) { std::to_chars(*argv, *argv, 1.0); }
"""


class UnusableTool(WarpbookError):
    """A tool is missing, or failed when it was tried."""


def version_of(program: Path) -> tuple[int, ...]:
    """Empty if the program does not run."""
    try:
        finished = process.run([program, "--version"], limits=_LIMITS)
    except WarpbookError:
        return ()
    match = re.search(r"release (\d+)\.(\d+)", finished.output)
    match = match or re.search(r"(\d+)\.(\d+)\.\d+", finished.output)
    return (int(match[1]), int(match[2])) if finished.ok and match else ()


def programs(names: Iterable[str | Path | None]) -> list[Path]:
    """Those that exist, in order, and each once under however many names."""
    found: dict[Path, Path] = {}
    for path in filter(None, (shutil.which(name) for name in names if name)):
        found.setdefault(Path(path).resolve(), Path(path).absolute())
    return list(found.values())


def choose_cxx(preferred: str | None = None) -> Path:
    named = os.environ.get("CXX")
    versioned = [f"g++-{version}" for version in range(20, 10, -1)]
    names = [named] if named else [preferred, "c++", "g++", *versioned, "clang++"]
    complaints = []
    for cxx in programs(names):
        with scratch_folder() as scratch:
            (scratch / "probe.cpp").write_text(_CXX_PROBE, encoding="utf-8")
            finished = process.run([cxx, "-std=c++20", "probe.cpp"], cwd=scratch, limits=_LIMITS)
        if finished.ok:
            return cxx
        complaint = re.search(r".*(error|fatal).*", finished.output)
        complaints.append(
            f"{cxx} does not compile C++20{f': {complaint[0]}' if complaint else '.'}"
        )
    missing = f"CXX names {named}, which was not found." if named else "no C++ compiler was found."
    raise UnusableTool("\n".join(complaints) or missing, _CXX_REMEDY)


def installed_nvccs(preferred: str | None = None) -> list[Path]:
    roots = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH")]
    roots += ["/usr/local/cuda", "/opt/cuda"]
    return programs([preferred, "nvcc", *(Path(root, "bin", "nvcc") for root in roots if root)])


def require_nvcc(nvcc: Path) -> None:
    if version_of(nvcc) < OLDEST_CUDA:
        raise UnusableTool(f"{nvcc} is not a working nvcc of CUDA {OLDEST_CUDA[0]} or newer.")


def host_compiler_for(nvcc: Path, cxx: Path, cmake: Path, book: Path) -> str:
    """A path, or "default". cmake/HostCompiler.cmake tries each with the build's own flags."""
    require_nvcc(nvcc)
    script = book / "cmake" / "HostCompiler.cmake"
    with scratch_folder() as scratch:
        finished = process.run(
            [cmake, f"-DNVCC={nvcc}", f"-DCXX={cxx}", "-P", script],
            cwd=scratch,
            env={**os.environ, "TMPDIR": str(scratch), "LC_ALL": "C"},
            limits=_LIMITS,
        )
    if not finished.ok:
        # CMake indents a message, and not the lines that it puts around it.
        said = re.search(r"^  +(\S.*)", finished.output, re.MULTILINE)
        raise UnusableTool(said[1] if said else f"{nvcc} could not be tried.")
    return finished.output.strip().splitlines()[-1]
