"""Compiles one answer into what the judge loads."""

from __future__ import annotations

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.grading.answer_files import translation_units
from warpbook.toolchain.backend import Gpu, GpuTooOld
from warpbook.toolchain.compiler import CompileFailure, Product
from warpbook.toolchain.session import Session


@dataclass(frozen=True)
class Programs:
    for_simulator: Path | None
    debug_ptx: tuple[Path, ...]  # One for each .cu file.
    for_gpu: Path | None
    warnings: str


def simulator_control_in(programs: Programs) -> str:
    """A function that the answer names, and with which it could wipe its findings. Or empty."""
    compiled = programs.for_simulator.read_bytes() if programs.for_simulator else b""
    named = re.search(rb"warpbook_sim_(begin|end)\0", compiled)
    return f"warpbook_sim_{named[1].decode()}" if named else ""


def unlisted_library(programs: Programs, exercise: Exercise) -> str:
    """A library that the answer uses, though on a GPU it would not be linked with it. Or empty."""
    compiled = programs.for_simulator.read_bytes() if programs.for_simulator else b""
    first_calls = rb"(cublas|cufft)(?:Create_v2|Create|Plan[123]d|PlanMany)\0"
    used = {name.decode() for name in re.findall(first_calls, compiled)}
    return min(used - set(exercise.libraries), default="")


def missing_libraries(session: Session, exercise: Exercise) -> list[str]:
    """The simulator misses none, as it has stand-ins."""
    needed = exercise.libraries if session.backend.gpu else ()
    return [name for name in needed if not session.toolchain.libraries.get(name)]


def arch_obstacle(exercise: Exercise, gpu: Gpu) -> str:
    """Empty if the GPU has the instructions that the exercise needs."""
    if exercise.arch.runs_on(gpu.arch):
        return ""
    return f"the exercise needs sm_{exercise.arch}, and the {gpu.name} is sm_{gpu.arch}"


def gpu_obstacle(session: Session, exercise: Exercise) -> str:
    """Empty if the exercise can run on the session's GPU, or there is none."""
    if missing := missing_libraries(session, exercise):
        return f"the exercise needs {missing[0]}, which this CUDA toolkit lacks"
    return arch_obstacle(exercise, session.backend.gpu) if session.backend.gpu else ""


def why_it_cannot_run(session: Session, exercise: Exercise) -> str:
    """Empty if the exercise can run on this session's back end."""
    obstacle = gpu_obstacle(session, exercise)
    return obstacle and f"{obstacle}; use --backend sim"


def build_targets(session: Session, exercise: Exercise) -> list[str]:
    if why_it_cannot_run(session, exercise):
        return []
    timed_on_gpu = exercise.speed is not None and session.backend.gpu is not None
    return [f"checks_{exercise.id}", *([f"baseline_gpu_{exercise.id}"] if timed_on_gpu else [])]


def compile_answer(
    session: Session,
    exercise: Exercise,
    source: Source,
    jobs: int,
    *,
    debuggable: bool = False,
    on_spare_core: Callable[[], None] = lambda: None,
    gpu_only: bool = False,
) -> Programs:
    """Raises CompileFailure or GpuTooOld."""
    compiler, gpu = session.compiler, session.backend.gpu
    libraries = [Path(session.toolchain.libraries[name] or name) for name in exercise.libraries]
    link_flags = [flag for path in libraries for flag in (str(path), f"-Wl,-rpath,{path.parent}")]

    units = translation_units(exercise, source)

    def make(command: str) -> list[Product]:
        flags = ["-G"] if debuggable and command != "debug_ptx" else []
        flags += [] if source.path.suffix == ".cu" else ["-x", "cu"]
        gpu_arch = gpu.arch if gpu and command == "compile_gpu" else None
        arch = session.toolchain.arch_for(exercise.arch, gpu_arch)
        try:
            made = [
                compiler.compile(command, unit, arch=arch, gpu_arch=gpu_arch, flags=flags)
                for unit in units
            ]
        except CompileFailure:
            if command == "debug_ptx":  # nvcc compiles some right code only when it optimises.
                return []
            # This counts only if the commands before it, those for the simulator, succeeded.
            if gpu and command != commands[0] and arch < session.toolchain.arch_for(exercise.arch):
                raise GpuTooOld(gpu) from None
            raise
        if command == "debug_ptx":  # This one ends first, which leaves its core free.
            on_spare_core()
            return made
        linked = compiler.link("link_answer", made, libraries=link_flags if gpu_arch else ())
        return [Product(linked.path, "".join(each.log for each in made))]

    # An exercise with libraries may have no stage that needs the simulator.
    gpu_only |= bool(gpu and exercise.libraries and "safe" not in exercise.weights)
    commands = [] if gpu_only else ["compile_sim", "debug_ptx"]
    commands += ["compile_gpu"] if gpu else []
    if jobs == 1:
        products = [make(command) for command in commands]
    else:
        with ThreadPoolExecutor(jobs) as pool:
            products = list(pool.map(make, commands))
    paths = {
        command: tuple(each.path for each in made)
        for command, made in zip(commands, products, strict=True)
    }
    return Programs(
        for_simulator=next(iter(paths.get("compile_sim", ())), None),
        debug_ptx=paths.get("debug_ptx", ()),
        for_gpu=next(iter(paths.get("compile_gpu", ())), None),
        warnings=products[0][0].log,
    )
