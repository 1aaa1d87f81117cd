"""The compiler commands, as CMake wrote them to toolchain.json."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.architecture import OLDEST_ARCH, Arch


@dataclass(frozen=True)
class Toolchain:
    nvcc: Path
    cuda_root: Path
    cuda_include: Path
    cuda_version: str
    host_compiler: str  # Of nvcc: a path, or "default".
    sim_arch: int  # Of the simulated GPU.
    libraries: Mapping[str, str | None]
    commands: Mapping[str, Sequence[str]]

    @classmethod
    def read(cls, path: Path) -> Toolchain:
        data = json.loads(path.read_text(encoding="utf-8"))
        return cls(
            nvcc=Path(data["nvcc"]),
            cuda_root=Path(data["cuda_root"]),
            cuda_include=Path(data["cuda_include"]),
            cuda_version=str(data["cuda_version"]),
            host_compiler=data["host_compiler"],
            sim_arch=int(data["sim_arch"]),
            libraries=data["libraries"],
            commands=data["commands"],
        )

    @property
    def cuda_major(self) -> int:
        return int(self.cuda_version.split(".")[0])

    def arch_for(self, needed: Arch = OLDEST_ARCH, gpu_arch: int | None = None) -> Arch:
        """What to compile for: the simulated GPU, or the real one if that is older."""
        return max(needed, Arch(min(self.sim_arch, gpu_arch or self.sim_arch)))

    def command(self, name: str, **values: str | int | Sequence[str]) -> list[str]:
        """Fills in a command's placeholders. One that is a whole argument may take a list."""
        argv: list[str] = []
        for argument in self.commands[name]:
            whole = values.get(argument[1:-1]) if re.fullmatch(r"\{\w+\}", argument) else None
            if isinstance(whole, list | tuple):
                argv += whole
            else:
                argv.append(re.sub(r"\{(\w+)\}", lambda match: str(values[match[1]]), argument))
        return argv
