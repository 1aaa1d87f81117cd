"""Compiles one answer into what the judge loads."""

from __future__ import annotations

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from warpbook.content.manifest import Exercise
from warpbook.toolchain.compiler import Product, Source
from warpbook.toolchain.session import Session


@dataclass(frozen=True)
class Programs:
    for_simulator: Path | None
    debug_ptx: Path | None
    for_gpu: Path | None
    warnings: str

    @property
    def for_card(self) -> Path | None:  # OLD
        return self.for_gpu


def simulator_control_in(programs: Programs) -> str:
    """With these functions an answer could wipe its own findings and counters."""
    compiled = programs.for_simulator.read_bytes() if programs.for_simulator else b""
    named = re.search(rb"warpbook_sim_(begin|end)\0", compiled)
    return f"warpbook_sim_{named[1].decode()}" if named else ""


def missing_libraries(session: Session, exercise: Exercise) -> list[str]:
    return [name for name in exercise.libraries if not session.toolchain.libraries.get(name)]


def why_it_cannot_run(session: Session, exercise: Exercise) -> str:
    """Empty if the exercise can run on this session's back end."""
    card = session.backend.card
    if exercise.libraries and card is None:
        return f"it needs a GPU, because the simulator cannot run {exercise.libraries[0]}"
    if missing := missing_libraries(session, exercise):
        return f"it needs {missing[0]}, which this CUDA toolkit lacks"
    if card and card.arch < exercise.arch:
        return (
            f"it needs sm_{exercise.arch}, and the {card.name} is sm_{card.arch}; use --backend sim"
        )
    return ""


def build_targets(session: Session, exercise: Exercise) -> list[str]:
    if why_it_cannot_run(session, exercise):
        return []
    timed_on_card = exercise.speed is not None and session.backend.card is not None
    return [f"checks_{exercise.id}", *([f"baseline_gpu_{exercise.id}"] if timed_on_card else [])]


def compile_answer(
    session: Session,
    exercise: Exercise,
    source: Source,
    jobs: int,
    *,
    debuggable: bool = False,
    on_spare_core: Callable[[], None] = lambda: None,
    card_only: bool = False,
) -> Programs:
    """Raises CompileFailure. An exercise with libraries is compiled for a card, even with none."""
    compiler = session.compiler
    card = max(session.backend.card.arch, exercise.arch) if session.backend.card else None
    libraries = [Path(session.toolchain.libraries[name] or name) for name in exercise.libraries]
    link_flags = [flag for path in libraries for flag in (str(path), f"-Wl,-rpath,{path.parent}")]

    def make(command: str) -> Product:
        flags = ["-G"] if debuggable and command != "debug_ptx" else []
        made = compiler.compile(command, source, arch=exercise.arch, card=card, flags=flags)
        if command == "debug_ptx":  # It takes under half as long as the others.
            on_spare_core()
            return made
        return Product(compiler.link("link_answer", [made], libraries=link_flags).path, made.log)

    commands = [] if exercise.libraries or card_only else ["compile_sim", "debug_ptx"]
    commands += ["compile_gpu"] if card or exercise.libraries else []
    if jobs == 1:
        products = [make(command) for command in commands]
    else:
        with ThreadPoolExecutor(jobs) as pool:
            products = list(pool.map(make, commands))
    paths = {command: product.path for command, product in zip(commands, products, strict=True)}
    return Programs(
        paths.get("compile_sim"), paths.get("debug_ptx"), paths.get("compile_gpu"), products[0].log
    )
