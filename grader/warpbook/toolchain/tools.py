"""Chooses the build tools: the machine's own where they work, and otherwise our downloads."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from warpbook import locations
from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.workspace import Workspace
from warpbook.toolchain import probes
from warpbook.toolchain.probes import UnusableTool


@dataclass(frozen=True)
class Download:
    group: str  # Names its lock file in requirements/, and its folder.
    title: str
    program: str  # Within that folder.
    oldest: tuple[int, int]  # The oldest version that will do.
    finish: Callable[[Path], None] | None = None

    def path(self, tools: Path) -> Path:
        return tools / self.group / self.program

    def is_current(self, tools: Path) -> bool:
        return locations.stamp(tools / self.group, self.group).exists()

    def find(self, tools: Path) -> Path | None:
        found = probes.programs([self.group, self.path(tools)])
        return next((each for each in found if probes.version_of(each) >= self.oldest), None)

    def fetch(self, tools: Path) -> Path:
        from warpbook import uv

        try:
            if not self.is_current(tools):
                uv.fetch(tools, self.group, self.title, self.finish)
        except locations.SetUpError as error:
            raise UnusableTool(str(error)) from None
        return self.path(tools)


def _add_toolkit_links(folder: Path) -> None:
    """NVIDIA's Python packages lack the names that nvcc and CMake look for."""
    root = folder / "nvidia" / "cu13"
    for link, target in (("lib64", "lib"), ("lib/libcudart.so", "libcudart.so.13")):
        if not (root / link).exists():
            (root / link).symlink_to(target)


CMAKE = Download("cmake", "CMake", "cmake/data/bin/cmake", (3, 22))
NINJA = Download("ninja", "Ninja", "bin/ninja", (1, 10))
CUDA = Download(
    "cuda", "the CUDA toolkit", "nvidia/cu13/bin/nvcc", probes.OLDEST_CUDA, _add_toolkit_links
)


@dataclass(frozen=True)
class Nvcc:
    path: Path
    host_compiler: str


@contextmanager
def _naming_the_variable(named: str) -> Iterator[None]:
    try:
        yield
    except UnusableTool as error:
        raise UnusableTool(
            f"WARPBOOK_NVCC names {named}, but {error.message}",
            "Correct it, or unset it to let warpbook find or fetch the toolkit.",
        ) from None


def named_nvcc() -> Path | None:
    """The one that the user insists on. Whether it starts can be told with no C++ compiler."""
    if not (named := os.environ.get("WARPBOOK_NVCC")):
        return None
    path = Path(shutil.which(named) or named).absolute()
    with _naming_the_variable(named):
        probes.require_nvcc(path)
    return path


def machine_nvcc(
    workspace: Workspace, cmake: Path, cxx: Path, preferred: str | None = None
) -> tuple[Nvcc | None, list[str]]:
    """The first of the machine's own that works, and what is wrong with those before it."""
    if named := named_nvcc():
        with _naming_the_variable(str(named)):
            return try_nvcc(named, workspace, cmake, cxx), []
    complaints: list[str] = []
    for path in probes.installed_nvccs(preferred):
        try:
            if path != CUDA.path(workspace.tools):
                return try_nvcc(path, workspace, cmake, cxx), complaints
        except UnusableTool as error:
            complaints.append(error.message)
    return None, complaints


def try_nvcc(path: Path, workspace: Workspace, cmake: Path, cxx: Path) -> Nvcc:
    return Nvcc(path, probes.host_compiler_for(path, cxx, cmake, workspace.plain_book()))


def _downloaded_nvcc(workspace: Workspace, cmake: Path, cxx: Path) -> Nvcc:
    try:
        CUDA.fetch(workspace.tools)
    except UnusableTool:
        if not CUDA.path(workspace.tools).exists():
            raise
        announce("Today's CUDA toolkit could not be fetched, so the earlier download stays.")
    try:
        return try_nvcc(CUDA.path(workspace.tools), workspace, cmake, cxx)
    except UnusableTool as error:
        raise WarpbookError(
            f"no CUDA compiler works here; this is not about your code.\n{error.message}",
            "Install a GCC that this nvcc supports, or set WARPBOOK_NVCC to a newer nvcc.",
        ) from None


def choose_tools(workspace: Workspace, configured: Mapping[str, str]) -> dict[str, str]:
    """As CMake's cache variables. The compilers that a build is `configured` with come first."""
    tools = workspace.tools
    cxx = probes.choose_cxx(configured.get("CMAKE_CXX_COMPILER"))
    cmake = CMAKE.find(tools) or CMAKE.fetch(tools)
    nvcc, complaints = machine_nvcc(workspace, cmake, cxx, configured.get("WARPBOOK_NVCC"))
    for complaint in complaints:
        announce(f"Passing over a toolkit. {complaint}")
    nvcc = nvcc or _downloaded_nvcc(workspace, cmake, cxx)
    chosen = {
        "CMAKE_COMMAND": cmake,
        "CMAKE_MAKE_PROGRAM": NINJA.find(tools) or NINJA.fetch(tools),
        "CMAKE_CXX_COMPILER": cxx,
        "WARPBOOK_NVCC": nvcc.path,
        "WARPBOOK_NVCC_HOST_COMPILER": nvcc.host_compiler,
        "WARPBOOK_DOWNLOADS": tools,
    }
    # A machine whose only GCC is g++-12 has no `cc` for CMake to find.
    if cxx.name.startswith("g++-"):
        chosen["CMAKE_C_COMPILER"] = cxx.with_name(cxx.name.replace("g++", "gcc"))
    return {name: str(value) for name, value in chosen.items()}


def fingerprint(configured: Mapping[str, str]) -> str:
    """Changes when the tools must be tried again, as after an upgrade of the system."""
    parts = [os.environ.get(name, "") for name in ("CXX", "WARPBOOK_NVCC")]
    parts += [str(os.confstr("CS_GNU_LIBC_VERSION")), locations.stamp(Path(), CUDA.group).name]
    for name in ("CMAKE_CXX_COMPILER", "WARPBOOK_NVCC", "WARPBOOK_NVCC_HOST_COMPILER"):
        for path in probes.programs([configured.get(name)]):
            parts.append(f"{path.resolve()} {path.stat().st_size} {int(path.stat().st_mtime)}")
    return "\n".join(parts)
