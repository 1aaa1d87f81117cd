"""Builds and runs a whole CUDA program, on the simulator or on the GPU."""

from __future__ import annotations

import os
import re
import signal
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from warpbook.base import process
from warpbook.base.architecture import Arch
from warpbook.base.console import announce
from warpbook.base.errors import Unsupported, WarpbookError
from warpbook.base.scratch import scratch_folder
from warpbook.base.sources import Source
from warpbook.diagnostics import Diagnostic, diagnose_all, diagnose_unsupported
from warpbook.records.findings import FindingRecord
from warpbook.records.options import ProcessOptions
from warpbook.records.report import Report, decode_report
from warpbook.records.strict import encode
from warpbook.toolchain.backend import Backend, GpuTooOld, targets_of
from warpbook.toolchain.compiler import CompileFailure, Product
from warpbook.toolchain.session import Session

_SUFFIXES = (".cu", ".cpp", ".cc", ".cxx", ".c")
_NEEDS_DEVICE_LINK = re.compile(r"Unresolved extern function|is treated as a static definition")
_CUDA_SYMBOL = re.compile(r"undefined reference to `((?:__cuda|cuda|cu|nv)[A-Za-z]\w*)'")
_NVIDIA_NAME = re.compile(
    r"__cuda|cuda[A-Z]|cu[A-Z]|cu(blas|fft|rand|sparse|solver|dnn)|nv(rtc|tx|ml)"
)

_Compiled = tuple[list[Product], list[Path]]  # Objects, and unoptimised PTX.


@dataclass(frozen=True)
class Program:
    executable: Path
    sources: tuple[Source, ...]
    warnings: str = ""
    unoptimised_ptx: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Outcome:
    exit_code: int | None  # 128 plus the number of a fatal signal; None if it did not compile.
    findings: Sequence[Diagnostic] = ()
    notes: Sequence[Diagnostic] = ()
    unsupported: Sequence[Diagnostic] = ()  # Our limits, not the program's mistakes.
    report: Report | None = None  # None on a GPU, or if the simulator had no chance to write it.


def read_sources(
    files: Sequence[Path], include_folders: Sequence[Path] = (), defines: Sequence[str] = ()
) -> list[Source]:
    for folder in include_folders:
        if not folder.is_dir():
            raise WarpbookError(f"-I {folder} is not a folder.")
    for define in defines:
        if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?", define):
            raise WarpbookError(f"-D{define} does not start with a macro's name.")
    for file in files:
        if file.suffix not in _SUFFIXES:
            raise WarpbookError(
                f"{file} is not a source file ({', '.join(_SUFFIXES)}).",
                "Arguments for the program go after --, and headers need no mention.",
            )
    return [Source.read(file, include_folders, defines) for file in dict.fromkeys(files)]


def build_where_it_runs(
    session: Session,
    sources: Sequence[Source],
    *,
    arch: Arch | None,
    libraries: Sequence[str],
    pre_run: bool,
) -> tuple[Session, Program]:
    """What an older GPU cannot run is built for the simulator, if the back end was left to us."""
    build = partial(build_program, sources=sources, arch=arch, libraries=libraries, pre_run=pre_run)
    gpu, simulated = session.backend.gpu, changed(session, backend=Backend("sim"))
    if gpu is None or not session.backend.may_fall_back:
        return session, build(session)
    if arch and not arch.runs_on(gpu.arch):
        reason = f"the {gpu.name} is sm_{gpu.arch}, and cannot run sm_{arch}"
    else:
        try:
            return session, build(session)
        except CompileFailure:
            if arch or gpu.arch >= session.toolchain.sim_arch:
                raise
        reason = GpuTooOld(gpu).reason
    program = build(simulated)
    announce(f"Using the simulator: {reason}.")
    return simulated, program


def build_program(
    session: Session,
    sources: Sequence[Source],
    *,
    arch: Arch | None = None,
    libraries: Sequence[str] = (),
    pre_run: bool = False,
) -> Program:
    """Raises CompileFailure if the code is at fault. `libraries` are names, such as "cublas".

    With `pre_run`, the simulator also tries small launches unoptimised, on copies of their data.
    """
    if arch:
        _check_arch(session, arch)
    gpu = session.backend.gpu
    arch = arch or session.toolchain.arch_for(gpu_arch=gpu.arch if gpu else None)
    if session.backend.name == "sim":
        session.build.ensure("warpbook_sim")
    pre_run = pre_run and session.backend.name == "sim"
    try:
        objects, ptx = _compile(session, sources, arch, pre_run)
        log = "".join(each.log for each in objects)
    except CompileFailure as failure:
        objects, ptx, log = [], [], failure.log
        if len(sources) == 1 or not _NEEDS_DEVICE_LINK.search(log):
            raise
    if len(sources) > 1 and _NEEDS_DEVICE_LINK.search(log):
        sources, (objects, ptx) = _compile_as_one(session, sources, arch, pre_run)
        log = "".join(each.log for each in objects)
    return Program(_link(session, objects, libraries), tuple(sources), log, tuple(ptx))


def _check_arch(session: Session, arch: Arch) -> None:
    gpu = session.backend.gpu
    name, own = (gpu.name, gpu.arch) if gpu else ("simulated GPU", session.toolchain.sim_arch)
    if not arch.runs_on(own):
        raise Unsupported(f"the {name} is sm_{own}, and cannot run sm_{arch}.")
    if arch.number != own and arch.number not in (known := targets_of(session.toolchain.nvcc)):
        listed = ", ".join(map(str, sorted(known)))
        raise WarpbookError(f"this nvcc cannot compile for sm_{arch}.", f"It knows {listed}.")


def _compile(session: Session, sources: Sequence[Source], arch: Arch, pre_run: bool) -> _Compiled:
    command, gpu = f"compile_{session.backend.name}", session.backend.gpu

    def compile_one(source: Source) -> Product:
        return session.compiler.compile(
            command, source, arch=arch, gpu_arch=gpu.arch if gpu else None, is_program=True
        )

    def unoptimised(source: Source) -> Path | None:
        try:
            return session.compiler.compile("debug_ptx", source, arch=arch, is_program=True).path
        except CompileFailure:
            return None  # Some inline assembly compiles only when optimised.

    with ThreadPoolExecutor(session.jobs) as pool:
        objects = pool.map(compile_one, sources)
        device = [source for source in sources if pre_run and source.path.suffix == ".cu"]
        ptx = pool.map(unoptimised, device)
        return list(objects), [path for path in ptx if path]


def _compile_as_one(
    session: Session, sources: Sequence[Source], arch: Arch, pre_run: bool
) -> tuple[list[Source], _Compiled]:
    """Device code that calls across files is linked by compiling the .cu files as one."""
    device = [source for source in sources if source.path.suffix == ".cu"]
    host = [source for source in sources if source.path.suffix != ".cu"]
    whole = Source(
        device[0].path.with_name("all-files.cu"),
        "".join(f'#line 1 "warpbook-source/{each.staged_name}"\n{each.text}' for each in device),
        tuple(dict.fromkeys(folder for each in device for folder in each.header_folders)),
        device[0].defines,
    )
    try:
        return [*sources, whole], _compile(session, [whole, *host], arch, pre_run)
    except CompileFailure as failure:
        log = failure.log
        for source in device:
            log = source.restore_paths(log)
        if "Unresolved extern function" in log:
            raise CompileFailure(log) from None
        raise Unsupported(
            "these files share device code, which warpbook links by compiling them as one file, "
            "and as one file they clash:",
            f"{log.strip()}\nRename what clashes, or move the shared device code into a header.",
        ) from None


def _link(session: Session, objects: Sequence[Product], libraries: Sequence[str]) -> Path:
    on_gpu = session.backend.name == "gpu"
    arguments = []
    for name in libraries:
        if name in session.toolchain.libraries and not on_gpu:
            raise Unsupported(f"the simulator does not run {name}.", "It needs --backend gpu.")
        if name not in ("cudart", "cudart_static"):
            arguments.append(session.toolchain.libraries.get(name) or f"-l{name}")
    command = f"link_program_{session.backend.name}"
    try:
        return session.compiler.link(command, objects, libraries=arguments).path
    except CompileFailure as failure:
        missing = sorted(set(filter(_NVIDIA_NAME.match, _CUDA_SYMBOL.findall(failure.log))))
        if on_gpu or not missing:
            raise
        raise Unsupported(
            f"the simulator does not support {', '.join(missing)}.",
            "That is its limit, not your mistake. docs/simulator.md lists what it covers.",
        ) from None


def run_program(
    session: Session,
    program: Program,
    arguments: Sequence[str] = (),
    options: ProcessOptions | None = None,
) -> Outcome:
    """The program gets our stdin, stdout and stderr. `options` go to the simulator."""
    with scratch_folder() as scratch:
        path = scratch / "report.json"
        path.touch()
        settings = replace(
            options or ProcessOptions(),
            report=str(path),
            rehearsal_ptx=tuple(map(str, program.unoptimised_ptx)),
        )
        status = process.run(
            [program.executable, *arguments],
            env={**os.environ, "WARPBOOK_SIM_OPTIONS": encode(settings)},
            capture=False,
        ).status
        text = path.read_bytes()
    report = decode_report(text) if text else None
    if report and report.internal_errors:
        raise WarpbookError(
            f"the simulator failed: {report.internal_errors[0]}.", "That is not your mistake."
        )

    findings = report.findings if report else ()
    unsupported = report.unsupported if report else ()
    if status < 0 and status != -signal.SIGPIPE and not findings and not unsupported:
        name = signal.Signals(-status).name
        findings = (FindingRecord("crash", "signal", sites=(), facts={"signal": name}, count=1),)
    return Outcome(
        exit_code=status if status >= 0 else 128 - status,
        findings=diagnose_all(findings, program.sources),
        notes=diagnose_all(report.notes if report else (), program.sources, is_note=True),
        unsupported=diagnose_unsupported(unsupported, program.sources),
        report=report,
    )
