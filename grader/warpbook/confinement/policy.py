"""What a confined program may see."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.confinement import bubblewrap, landlock
from warpbook.confinement.seccomp import compiled_filter
from warpbook.confinement.view import View
from warpbook.toolchain.session import Session

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d")
_SEARCH_PATHS = ("LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH")
_KEPT_VARIABLES = ("PATH", "LANG", "LC_ALL", *_SEARCH_PATHS)
_KEPT_PREFIXES = ("CUDA_", "NVCC_", "WARPBOOK_SIM_")


@dataclass(frozen=True)
class Jail:
    """A `Sandbox`, whose arguments start `confine`."""

    confine: Path
    mechanism: str
    system: tuple[Path, ...]
    hidden: tuple[Path, ...]  # Even where they lie below a system folder.
    runs_answer: bool = False  # The compiler starts programs, which an answer may not.
    gpu: bool = False

    def __call__(self, scratch: Path, readable: Sequence[Path]) -> list[str]:
        hidden = _existing(path.resolve() for path in self.hidden)
        view = View(_existing(self.system), hidden, _existing(readable), scratch, self.gpu)
        in_namespaces = self.mechanism == "bubblewrap"
        calls = compiled_filter(runs_answer=self.runs_answer, in_namespaces=in_namespaces)
        argv = [str(self.confine), str(scratch), calls.hex()]
        argv += [word for name in _KEPT_VARIABLES for word in ("--keep", name)]
        argv += [word for start in _KEPT_PREFIXES for word in ("--keep-prefix", start)]
        return argv + (bubblewrap.arguments(view) if in_namespaces else landlock.arguments(view))


def _existing(paths: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(path.absolute() for path in paths if path.exists()))


def system_folders(session: Session) -> tuple[Path, ...]:
    """The operating system and the toolchain, wherever that was installed."""
    toolchain = session.toolchain
    folders = [*map(Path, _SYSTEM + _SETTINGS), toolchain.cuda_root, toolchain.cuda_include]
    if toolchain.nvcc.parents[1].resolve() == toolchain.cuda_root.resolve():
        folders.append(toolchain.nvcc.parents[1])
    for name in (toolchain.commands["link_answer"][0], toolchain.host_compiler, "as", "ld"):
        if tool := shutil.which(name):
            prefix = Path(tool).resolve().parents[1]
            # Only these, since the prefix may be a home folder.
            parts = ("bin", "include", "lib", "lib64", "libexec")
            folders += [prefix / part for part in parts] + list(prefix.glob("*-linux-gnu"))
    for variable in _SEARCH_PATHS:
        folders += [Path(at) for at in os.environ.get(variable, "").split(":") if at[:1] == "/"]
    return tuple(folders)


def hidden_folders(session: Session) -> tuple[Path, ...]:
    workspace = session.workspace
    book = [workspace.stock_book / n for n in ("solutions", "grader/checks", "exercises", ".git")]
    return (*book, workspace.build, workspace.cache, Path(tempfile.gettempdir()))
