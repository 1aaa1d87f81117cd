"""Findings as bare facts, and the registry of their kinds, problems and facts."""

import functools
from collections.abc import Mapping
from typing import Literal

import msgspec

from warpbook.locations import BOOK
from warpbook.records.strict import Dim3, Record

FactType = Literal["number", "flag", "text"]


class KindSpec(Record, frozen=True):
    problems: tuple[str, ...]
    notes: tuple[str, ...] = ()  # The problems that fail nothing.
    notes_in_whole_programs: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()


class Registry(Record, frozen=True):
    facts: dict[FactType, tuple[str, ...]]
    common_facts: tuple[str, ...]  # Any kind may have these.
    kinds: dict[str, KindSpec]


@functools.cache
def registry() -> Registry:
    text = (BOOK / "harness/protocol/findings.json").read_bytes()
    return msgspec.json.decode(text, type=Registry)


@functools.cache
def facts_of(kind: str) -> Mapping[str, FactType]:
    """The facts that a finding of this kind may have."""
    known = registry()
    types = {name: each for each, names in known.facts.items() for name in names}
    return {name: types[name] for name in (*known.common_facts, *known.kinds[kind].facts)}


class SourceLine(Record, frozen=True):
    file: str
    line: int
    column: int


class Frame(Record, frozen=True):
    """A return address in host code, as an offset into the file that holds the code."""

    module: str
    offset: int


class SiteRecord(Record, frozen=True):
    """Who did what, and where. Both `lines` and `frames` go from the innermost call outwards."""

    role: str
    lines: tuple[SourceLine, ...]
    frames: tuple[Frame, ...]
    block: Dim3 | None = None
    thread: Dim3 | None = None


class FindingRecord(Record, frozen=True):
    kind: str
    problem: str
    sites: tuple[SiteRecord, ...]  # The first is the one to point at.
    facts: dict[str, int | str]
    count: int  # This case and the others like it.

    def __post_init__(self) -> None:
        spec = registry().kinds.get(self.kind)
        if spec is None or self.problem not in spec.problems:
            raise ValueError(f"there is no finding {self.kind}/{self.problem}")
        declared = facts_of(self.kind)
        for name, value in self.facts.items():
            if name not in declared:
                raise ValueError(f"{self.kind} has no fact called {name}")
            if isinstance(value, str) != (declared[name] == "text"):
                raise ValueError(f"the fact {name} must be a {declared[name]}")
