"""Everything that a command needs in order to compile and run CUDA code."""

from __future__ import annotations

import threading
from dataclasses import dataclass

from warpbook.base.cache import Cache
from warpbook.base.console import announce
from warpbook.base.workspace import Workspace
from warpbook.toolchain.backend import Backend, choose_backend
from warpbook.toolchain.build import Build
from warpbook.toolchain.commands import Toolchain
from warpbook.toolchain.compiler import Compiler, Sandbox


@dataclass(frozen=True)
class Session:
    workspace: Workspace
    build: Build
    toolchain: Toolchain
    backend: Backend
    jobs: int
    sandbox: Sandbox | None = None  # Goes around the compiler.
    cancel: threading.Event | None = None
    runner_sandbox: Sandbox | None = None

    @classmethod
    def open(
        cls,
        backend: str = "auto",
        *,
        workspace: Workspace | None = None,
        jobs: int | None = None,
        prebuilt: bool = False,
    ) -> Session:
        workspace = workspace or Workspace.find()
        build = Build(workspace, jobs=jobs, prebuilt=prebuilt)
        toolchain = build.toolchain()
        chosen = choose_backend(backend, toolchain)
        if chosen.obstacle:
            announce(f"Using the simulator: {chosen.obstacle.problem}. {chosen.obstacle.remedy}")
        if chosen.gpu:
            build.options["WARPBOOK_CARD"] = str(chosen.gpu.arch)
        return cls(workspace, build, toolchain, chosen, build.jobs)

    @property
    def compiler(self) -> Compiler:
        return Compiler(self.toolchain, Cache(self.workspace.cache), self.sandbox, self.cancel)
