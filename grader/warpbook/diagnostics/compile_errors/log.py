"""Reads the messages of nvcc's front end, of the host compiler, and of ptxas and the linker."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_FRONT_END = re.compile(
    r"(?P<file>\S.*?)\((?P<line>\d+)\): (?:catastrophic )?(?P<level>error|warning|note|remark)"
    r"(?: #[\w-]+)?: (?P<text>.*)"
)
_HOST = re.compile(
    r"(?P<file>\S.*?):(?P<line>\d+):(?:(?P<column>\d+):)? (?:fatal )?"
    r"(?P<level>error|warning|note): (?P<text>.*)"
)
_UNPLACED = re.compile(
    r"(?:(?:ptxas|nvlink|cicc).*?|\S+: |)(?P<level>error|fatal|warning)\s*: (?P<text>.*)"
)
_LINKER = re.compile(
    r"(?:(?:\S*\bld\S*: )?(?P<file>[^:]+):(?P<line>\d+):)?"
    r".*?(?P<text>(?:undefined reference to|multiple definition of) `.*?')"
)
_CALLER = re.compile(r" at line (\d+) of (.+?)\s*$")
_INCLUDER = re.compile(r"(?:In file included| +) from (.+?):(\d+)")
_SUMMARIES = ("Ptx assembly aborted", "ld returned")


@dataclass
class Message:
    level: str
    text: str
    file: str = ""
    line: int = 0
    column: int | None = None  # From 0.
    details: list[str] = field(default_factory=list)
    callers: list[tuple[str, int]] = field(default_factory=list)  # What led into a header.


def _begin(line: str) -> Message | None:
    if match := _FRONT_END.fullmatch(line) or _HOST.fullmatch(line):
        column = match.groupdict().get("column")
        place = match["file"], int(match["line"]), int(column) - 1 if column else None
        return Message(match["level"], match["text"], *place)
    if match := _LINKER.match(line):
        return Message("error", match["text"], match["file"] or "", int(match["line"] or 0))
    if not line.startswith(" ") and (match := _UNPLACED.fullmatch(line)):
        return Message(match["level"].replace("fatal", "error"), match["text"])
    return None


def _blocks(log: str) -> Iterator[tuple[Message, list[str]]]:
    """Each message, with the lines that follow it."""
    message: Message | None = None
    rest: list[str] = []
    includers: list[tuple[str, int]] = []
    for line in log.split("\n"):
        if including := _INCLUDER.match(line):
            includers.append((including[1], int(including[2])))
        elif begun := _begin(line):
            if message:
                yield message, rest
            message, rest = begun, []
            message.callers, includers = includers, []
        else:
            rest.append(line)
    if message:
        yield message, rest


def parse(log: str) -> list[Message]:
    """Errors and warnings. A note only adds its callers to the message before it."""
    messages: list[Message] = []
    for message, rest in _blocks(log):
        if any(summary in message.text for summary in _SUMMARIES):
            continue
        if message.level in ("error", "warning"):
            messages.append(message)
            caret = next((n for n, line in enumerate(rest) if line.strip() == "^"), None)
            if caret is not None:
                # The front end quotes the line indented by two, and before it any details.
                message.column = max(0, rest[caret].index("^") - 2)
                message.details = [line.strip() for line in rest[: max(0, caret - 1)]]
        if messages:
            callers = (_CALLER.search(line) for line in rest)
            messages[-1].callers += [(match[2], int(match[1])) for match in callers if match]
    return messages
