"""Links a whole program. On the simulator, a call of what NVIDIA's libraries hold is refused."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from warpbook.toolchain.commands import Toolchain
from warpbook.toolchain.compiler import CompileFailure, Product
from warpbook.toolchain.session import Session

_RUNTIME = ("cudart", "cudart_static", "cudadevrt")
# These need a GPU. The simulator has stand-ins for some of their functions.
_NVIDIA_LIBRARY = re.compile(
    r"(cuda|cu(blas|fft|rand|sparse|solver|dnn|tensor|pti|libos|file)\w*|nccl|npp\w+|nvidia-ml"
    r"|nv(rtc|JitLink|jpeg|ToolsExt|blas))(_static)?"
)
_LIBRARY_FUNCTION = re.compile(
    r"__cuda|(cu(blas|fft|rand|sparse|solver|dnn|tensor|pti)|nccl|npp[is]?"
    r"|nv(rtc|JitLink|jpeg|tx|ml))[A-Z]"
)
_UNDEFINED = re.compile(r"undefined reference to `(\w+)'")


def link_program(
    session: Session, objects: Sequence[Product], libraries: Sequence[str], flags: Sequence[str]
) -> Path:
    on_gpu = session.backend.name == "gpu"
    arguments = list(flags)
    for name in libraries:
        if name not in _RUNTIME and (on_gpu or not _NVIDIA_LIBRARY.fullmatch(name)):
            arguments.append(session.toolchain.libraries.get(name) or f"-l{name}")
    command = f"link_program_{session.backend.name}"
    try:
        return session.compiler.link(command, objects, libraries=arguments).path
    except CompileFailure as failure:
        undefined = sorted(set(_UNDEFINED.findall(failure.log)))
        lacking = [name for name in undefined if _is_nvidias(name, session.toolchain)]
        if on_gpu or not lacking:
            raise
    # Refused when called, and no sooner: a program may well take another path.
    code = 'extern "C" void warpbook_sim_refuse(const char*);\n' + "".join(
        f'extern "C" void {name}() {{ warpbook_sim_refuse("{_as_written(name)}"); }}\n'
        for name in lacking
    )
    return session.compiler.link(command, objects, libraries=arguments, code=code).path


def _as_written(symbol: str) -> str:
    """NVIDIA's headers rename functions: cuMemAlloc links as cuMemAlloc_v2."""
    return re.sub(r"(_v\d|_pt(ds|sz))+$", "", symbol)


def _is_nvidias(symbol: str, toolchain: Toolchain) -> bool:
    """A program's own function may be called cudaInit, and its file be left out by mistake."""
    if not re.match(r"cu(da)?[A-Z]", symbol):
        return bool(_LIBRARY_FUNCTION.match(symbol))
    declared = re.compile(rf"\b{_as_written(symbol)}\(".encode())
    return any(
        declared.search(each.read_bytes()) for each in toolchain.cuda_include.glob("cuda*.h")
    )
