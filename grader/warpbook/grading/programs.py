"""Compiles one answer into what the judge loads."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event

from warpbook.base.sources import Source
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import Diagnostic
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


def forbidden_call(programs: Programs, exercise: Exercise, source: Source) -> Diagnostic | None:
    """Of a function that could wipe the findings, or of a library that a GPU's link would lack."""
    compiled = programs.for_simulator.read_bytes() if programs.for_simulator else b""
    if control := re.search(rb"(warpbook_sim_(?:begin|end))\0", compiled):
        message = f"the answer names {control[1].decode()}, which only the checks may call"
        return Diagnostic("tampering", message, str(source.path))
    first_calls = rb"(cublas|cufft)(?:Create_v2|Create|Plan[123]d|PlanMany)\0"
    used = {name.decode() for name in re.findall(first_calls, compiled)}
    if unlisted := used - set(exercise.libraries):
        message = f"the answer calls {min(unlisted)}, which this exercise is not linked with"
        return Diagnostic("missing-function", message, str(source.path))
    return None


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
    on_linked: Callable[[Path], None] = lambda _: None,
    gpu_only: bool = False,
) -> Programs:
    """Raises CompileFailure or GpuTooOld. `on_linked` gets the simulator's library at once."""
    compiler, gpu = session.compiler, session.backend.gpu
    libraries = [Path(session.toolchain.libraries[name] or name) for name in exercise.libraries]
    link_flags = [flag for path in libraries for flag in (str(path), f"-Wl,-rpath,{path.parent}")]
    units = translation_units(exercise, source)
    language = [] if source.path.suffix == ".cu" else ["-x", "cu"]
    sim_arch = session.toolchain.arch_for(exercise.arch)
    unoptimised_ptx = partial(compiler.unoptimised_ptx, arch=sim_arch, flags=language)
    flags = ["-G", *language] if debuggable and all(map(unoptimised_ptx, units)) else language
    # An exercise with libraries may have no stage that needs the simulator.
    gpu_only |= bool(gpu and exercise.libraries and "safe" not in exercise.weights)
    core_is_free, has_failed = Event(), Event()
    if jobs > 2:
        core_is_free.set()

    def link(objects: list[Product], libraries: Sequence[str] = ()) -> Product:
        linked = compiler.link("link_answer", objects, libraries=libraries)
        return Product(linked.path, "".join(each.log for each in objects))

    def for_simulator() -> Product:
        build = replace(compiler, on_core_free=core_is_free.set if jobs > 1 else None).compile
        try:
            objects = [build("compile_sim", unit, arch=sim_arch, flags=flags) for unit in units]
        except BaseException:
            has_failed.set()
            raise
        finally:
            core_is_free.set()
        library = link(objects)
        on_linked(library.path)
        return library

    def unoptimised() -> tuple[Path, ...]:
        core_is_free.wait()
        if has_failed.is_set():
            return ()
        made = [unoptimised_ptx(unit) for unit in units]
        return tuple(filter(None, made)) if all(made) else ()

    def for_gpu(gpu: Gpu) -> Product:
        arch = session.toolchain.arch_for(exercise.arch, gpu.arch)
        build = partial(compiler.compile, "compile_gpu", arch=arch, gpu_arch=gpu.arch, flags=flags)
        try:
            objects = [build(unit) for unit in units]
        except CompileFailure:
            if arch < sim_arch and not gpu_only:  # Raised only if the simulator's compile passed.
                raise GpuTooOld(gpu) from None
            raise
        return link(objects, link_flags)

    pool = ThreadPoolExecutor(jobs)
    try:
        simulated = None if gpu_only else pool.submit(for_simulator)
        ptx = None if gpu_only else pool.submit(unoptimised)
        native = pool.submit(for_gpu, gpu) if gpu else None
        libraries_made = [each.result() for each in (simulated, native) if each]
        return Programs(
            for_simulator=simulated.result().path if simulated else None,
            debug_ptx=ptx.result() if ptx else (),
            for_gpu=native.result().path if native else None,
            warnings=libraries_made[0].log,
        )
    finally:
        pool.shutdown(cancel_futures=True)
