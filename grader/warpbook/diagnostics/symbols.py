"""Names and source lines for what the compiler left as symbols and addresses."""

from __future__ import annotations

import functools
import re
import shutil
from collections.abc import Sequence

from warpbook.base import process

_LIMITS = process.Limits(seconds=30)


def _output_of(tool: str, *arguments: str) -> str:
    """Both tools come with the linker. Without them a finding is only less precise."""
    if shutil.which(tool) is None:
        return ""
    finished = process.run([tool, *arguments], limits=_LIMITS)
    return finished.output if finished.ok else ""


@functools.cache
def short_name(symbol: str) -> str:
    """`tile` for the mangled form of `ns::blur<4>(float*)::tile`; `blur` for that kernel's own."""
    name = symbol
    if mangled := re.search(r"_Z\w+", symbol):
        name = _output_of("c++filt", "--", mangled[0]).strip() or symbol
    elif not re.fullmatch(r"[\w:<>, *&]+\(.*\)(::\w+)?|(\w+::)+\w+", symbol) or "[" in symbol:
        return symbol
    name = name.replace("(anonymous namespace)", "")
    while (shorter := re.sub(r"\([^()]*\)|<[^<>]*>", "", name)) != name:
        name = shorter
    words = re.findall(r"\w+", name)
    return words[-1] if words else symbol


def host_lines(module: str, offsets: Sequence[int]) -> dict[int, list[tuple[str, int]]]:
    """For each code offset: its file and line, then those of the calls it was inlined into."""
    addresses = [hex(offset) for offset in offsets]
    found: dict[int, list[tuple[str, int]]] = {offset: [] for offset in offsets}
    current: list[tuple[str, int]] = []
    for row in _output_of("addr2line", "-a", "-i", f"--exe={module}", *addresses).splitlines():
        if re.fullmatch(r"0x[0-9a-f]+", row):
            current = found.get(int(row, 16), [])
        elif match := re.fullmatch(r"(.+):(\d+)(?: \(discriminator \d+\))?", row):
            current.append((match[1], int(match[2])))
    return found
