"""What the compiler made of each kernel: the PTX of its source lines, and its spills."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.base import process
from warpbook.base.scratch import scratch_folder
from warpbook.diagnostics.places import Locator, Place
from warpbook.records.findings import SourceLine
from warpbook.toolchain.session import Session

# Code for the simulator holds its PTX as plain text.
_MODULE = re.compile(rb"\.version \d+\.\d+\s+\.target (?P<target>\w+)[^\0]*")
_FUNCTION = re.compile(r"^[.\w ]*\.(?:entry (?P<kernel>[\w$]+)|func)\b", re.MULTILINE)
_LOCATION = re.compile(r"\.loc\s+(\d+ \d+ \d+)(?:.*inlined_at (\d+ \d+ \d+))?")
_SPILLS = re.compile(
    r"Function properties for (\S+)\s+(\d+) bytes stack frame, (\d+) bytes spill stores"
)
_LIMITS = process.Limits(seconds=300)

Line = tuple[Path, int]


@dataclass(frozen=True)
class Assembly:
    ptx: Mapping[Line, Sequence[str]]
    stack_bytes: int | None = None  # Of a thread. These two are None if ptxas did not say.
    spilled_bytes: int | None = None


def _ptx_by_line(body: str, files: Mapping[str, str], locator: Locator) -> dict[Line, list[str]]:
    """Code that was inlined from a header counts for the user's line that called it."""
    lines: dict[Line, list[str]] = defaultdict(list)
    places: dict[str, Place | None] = {}
    place = None
    for row in map(str.strip, body.splitlines()):
        if location := _LOCATION.match(row):
            file, line, _ = location[1].split()
            own = locator.places([SourceLine(files.get(file, ""), int(line), 0)])
            place = places[location[1]] = own[0] if own else places.get(location[2])
        elif place and row.endswith(";") and not row.startswith("."):
            lines[place.file.path, place.line].append(" ".join(row.split()))
    return lines


def _spills(session: Session, module: str, target: str) -> dict[str, tuple[int, int]]:
    toolchain = session.toolchain
    arch = target if target.endswith("a") else f"sm_{toolchain.sim_arch}"
    with scratch_folder() as scratch:
        (scratch / "module.ptx").write_text(module, encoding="utf-8")
        argv = [str(Path(toolchain.cuda_root, "bin", "ptxas")), "-v", f"-arch={arch}", "module.ptx"]
        log = process.run(argv, cwd=scratch, limits=_LIMITS, cancel=session.cancel).output
    return {name: (int(stack), int(spilled)) for name, stack, spilled in _SPILLS.findall(log)}


def _readable(names: Sequence[str]) -> list[str]:
    """As the simulator's report has them. The tool comes with the linker."""
    output = process.run(["c++filt", "--no-params", *names], limits=_LIMITS).output if names else ""
    return output.replace("(anonymous namespace)::", "").splitlines()


def read_assembly(session: Session, binary: Path, locator: Locator) -> dict[str, Assembly]:
    """By the kernel's signature."""
    found = {}
    for match in _MODULE.finditer(binary.read_bytes()):
        module = match[0].decode(errors="replace")
        files = dict(re.findall(r'\.file\s+(\d+) "([^"]*)"', module))
        if not files:  # ptxas leaves a copy without line information in the machine code.
            continue
        _, *parts = _FUNCTION.split(module)
        bodies = [
            (name, _ptx_by_line(body, files, locator))
            for name, body in zip(parts[::2], parts[1::2], strict=True)
        ]
        helpers = {line: ptx for name, lines in bodies if not name for line, ptx in lines.items()}
        kernels = {name: lines for name, lines in bodies if name}
        spills = _spills(session, module, match["target"].decode())
        for name, signature in zip(kernels, _readable(list(kernels)), strict=True):
            found[signature] = Assembly(helpers | kernels[name], *spills.get(name, ()))
    return found
