"""Short names for C++ symbols, and source lines for addresses in host code."""

from __future__ import annotations

import functools
import re
import shutil
from collections.abc import Sequence

from warpbook.base import process

_LIMITS = process.Limits(seconds=30)


@functools.cache
def short_name(symbol: str) -> str:
    """`tile` for `ns::blur<4>(float*)::tile`, and `blur` for that kernel. The harness demangles."""
    if not re.fullmatch(r".+::\w+|[\w:<>, *&]+\([^[]*\)", symbol):
        return symbol
    name = symbol.replace("(anonymous namespace)", "")
    while (shorter := re.sub(r"\([^()]*\)|<[^<>]*>", "", name)) != name:
        name = shorter
    words = re.findall(r"\w+", name)
    return words[-1] if words else symbol


def _addr2line(module: str, offsets: Sequence[int]) -> str:
    """The tool comes with the linker. Without it a finding is only less precise."""
    if shutil.which("addr2line") is None:
        return ""
    argv = ["addr2line", "-a", "-i", f"--exe={module}", *map(hex, offsets)]
    finished = process.run(argv, limits=_LIMITS)
    return finished.output if finished.ok else ""


def host_lines(module: str, offsets: Sequence[int]) -> dict[int, list[tuple[str, int]]]:
    """For each code offset: its file and line, then those of the calls it was inlined into."""
    found: dict[int, list[tuple[str, int]]] = {offset: [] for offset in offsets}
    current: list[tuple[str, int]] = []
    for row in _addr2line(module, offsets).splitlines():
        if re.fullmatch(r"0x[0-9a-f]+", row):
            current = found.get(int(row, 16), [])
        elif match := re.fullmatch(r"(.+):(\d+)(?: \(discriminator \d+\))?", row):
            current.append((match[1], int(match[2])))
    return found
