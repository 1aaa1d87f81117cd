"""One raw finding, with the phrases that the wording of every kind needs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from warpbook.base.units import counted
from warpbook.diagnostics import snippets
from warpbook.diagnostics.places import Locator, Place
from warpbook.diagnostics.record import Label
from warpbook.diagnostics.symbols import short_name
from warpbook.records.findings import FactType, FindingRecord, SiteRecord, facts_of

WARP_SIZE = 32
CALL_OR_LAUNCH = r"cu(?:da|blas|fft)[A-Z]\w+|\w+(?=\s*<<<)"
VERBS = {"read": "reads", "write": "writes", "atomic": "atomically updates", "access": "uses"}


def coordinates(values: Sequence[int]) -> str:
    return str(values[0]) if len(values) == 1 else f"({', '.join(map(str, values))})"


def _position(
    own: Sequence[int] | None, of_all: Sequence[Sequence[int] | None]
) -> Sequence[int] | None:
    """A site's block or thread, without the axes on which every site is at 0."""
    used = [axis for other in of_all for axis, value in enumerate(other or ()) if value]
    return own[: max(used, default=0) + 1] if own else None


@dataclass(frozen=True)
class Site:
    role: str = ""
    places: tuple[Place, ...] = ()  # The user's own lines, innermost first.
    block: Sequence[int] | None = None
    thread: Sequence[int] | None = None

    @property
    def place(self) -> Place | None:
        return self.places[0] if self.places else None

    @property
    def where(self) -> str:
        return f"line {self.place.line}" if self.place else "this point"

    @property
    def who(self) -> str:
        return f"thread {coordinates(self.thread)}" if self.thread else "a thread"

    @property
    def who_exactly(self) -> str:
        return f"{self.who} of block {coordinates(self.block)}" if self.block else self.who

    @property
    def verb(self) -> str:
        return VERBS.get(self.role, "uses")

    def label(self, text: str, *, call: str = "", buffer: str = "") -> Label | None:
        """Underlines the call that matches `call`, or the access that fits this site's role."""
        place = self.place
        if place is None:
            return None
        if call:
            start, end = snippets.call(place, call)
        elif self.role in VERBS:
            start, end = snippets.access(place, self.role, buffer)
        else:
            start, end = snippets.statement(place)
        return Label(str(place.file.path), place.line, place.source, start, end, text)


@dataclass(frozen=True)
class Words:
    """What a wording function makes of a case."""

    message: str
    labels: Sequence[Label | None] = ()
    seen: Sequence[str] = ()
    note: str = ""
    question: str = ""
    repeats: str = "time"  # What the finding's count counts.


def read_sites(records: Sequence[SiteRecord], locator: Locator) -> list[Site]:
    blocks, threads = [site.block for site in records], [site.thread for site in records]
    return [
        Site(
            site.role,
            tuple(locator.places(site.lines, site.frames)),
            _position(site.block, blocks),
            _position(site.thread, threads),
        )
        for site in records
    ]


@dataclass
class Case:
    kind: str
    problem: str
    count: int
    sites: list[Site]
    facts: Mapping[str, int | str]
    declared: Mapping[str, FactType]  # Asking for any other fact is our slip, and raises.

    @classmethod
    def read(cls, finding: FindingRecord, locator: Locator) -> Case:
        sites = read_sites(finding.sites, locator)
        return cls(
            finding.kind,
            finding.problem,
            finding.count,
            sites,
            finding.facts,
            facts_of(finding.kind),
        )

    @property
    def first(self) -> Site:
        return self.sites[0] if self.sites else Site()

    @property
    def second(self) -> Site:
        return self.sites[1] if len(self.sites) > 1 else Site()

    def site(self, *roles: str) -> Site:
        return next((site for site in self.sites if site.role in roles), Site())

    def has(self, fact: str, of_type: FactType | None = None) -> bool:
        if fact not in self.declared or of_type not in (None, self.declared[fact]):
            raise KeyError(f"{self.kind} has no {of_type or 'fact'} called {fact}")
        return fact in self.facts

    def text(self, fact: str, default: str = "") -> str:
        return (str(self.facts[fact]) if self.has(fact, "text") else "") or default

    def number(self, fact: str, default: int = 0) -> int:
        return int(self.facts[fact]) if self.has(fact, "number") else default

    def flag(self, fact: str) -> bool:
        return self.has(fact, "flag")

    @property
    def kernel(self) -> str:
        return short_name(self.text("kernel"))

    @cached_property
    def name(self) -> str:
        """The buffer's name in the user's terms, or "" if it has none."""
        if given := self.text("buffer"):
            return short_name(given)
        allocated = self.site("allocated").place
        return snippets.allocated_name(allocated) if allocated else ""

    @property
    def buffer(self) -> str:
        if self.name:
            return f"`{self.name}`"
        if allocated := self.site("allocated").place:
            return f"the buffer from line {allocated.line}"
        space = self.text("space")
        if space == "local":
            return "a local array"
        return f"{space} memory" if space in ("shared", "constant") else "a buffer"

    @cached_property
    def _declaration(self) -> snippets.Declaration | None:
        # A helper function may stand above the declaration, but its caller does not.
        places = self.site("allocated").places[:1] or self.first.places
        found = (snippets.declaration(place, self.name) for place in places if self.name)
        return next(filter(None, found), None)

    @property
    def element_bytes(self) -> int | None:
        if self._declaration:
            return self._declaration.element_bytes
        # A wider access may well be a vector over narrower elements.
        return self.number("access_bytes") if self.number("access_bytes") in (1, 2, 4) else None

    @property
    def element(self) -> str:
        """`tile[3][4]` where the type is known, else `byte 208 of tile`."""
        if not self.has("offset"):
            return self.buffer
        offset, size, declared = self.number("offset"), self.element_bytes, self._declaration
        if declared and not declared.is_array and offset == 0:
            return self.buffer
        extents = declared.inner_extents if declared else ()
        if size is None or offset % size or not all(extents):
            return f"byte {offset:,} of {self.buffer}"
        index, subscripts = offset // size, ""
        for extent in reversed(extents):
            index, inner = divmod(index, extent or 1)
            subscripts = f"[{inner}]{subscripts}"
        if not self.name.replace(".", "").replace("[", "").replace("]", "").isidentifier():
            return f"element {offset // size:,} of {self.buffer}"
        return f"{self.name}[{index}]{subscripts}"

    @property
    def extent(self) -> str:
        """`1,000 elements (4,000 bytes)`."""
        total, size = self.number("buffer_bytes"), self.element_bytes
        if size is None or size == 1 or total % size or not total:
            return counted(total, "byte")
        return f"{counted(total // size, 'element')} ({total:,} bytes)"

    def access_label(self, text: str = "") -> Label | None:
        site = self.first
        return site.label(text or f"{site.who} {site.verb} {self.element}", buffer=self.name)

    def allocation_label(self, text: str = "") -> Label | None:
        text = text or f"allocated here: {self.extent}"
        return self.site("allocated").label(text, call=r"cuda\w+|malloc")

    def launch_label(self, text: str = "launched here") -> Label | None:
        return self.site("launch").label(text, call=r"\w+(?=\s*<<<)|cudaLaunch\w+")

    def call_label(self, text: str) -> Label | None:
        return self.first.label(text, call=CALL_OR_LAUNCH)

    @property
    def whereabouts(self) -> str:
        """`block 3 of blur`."""
        block = f"block {coordinates(self.first.block)}" if self.first.block else ""
        if block and self.kernel:
            return f"{block} of {self.kernel}"
        return block or (f"kernel {self.kernel}" if self.kernel else "")
