"""An exercise as its exercise.toml describes it."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import read_text

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT = 1
DEFAULT_ARCH = 75
LEAST_THRESHOLD = 1.2  # Below this, the baseline itself could pass.
SCORED_STAGES = ("correct", "safe", "technique", "fast")
LIBRARIES = ("cublas", "cufft")
LIMITS = ("memory", "bus", "arithmetic")
DATA_KINDS = ("random", "skewed", "constant", "exact")

T = TypeVar("T")


class ManifestError(WarpbookError):
    pass


@dataclass(frozen=True)
class SpeedGoal:
    threshold: float
    size: str  # "16777216" or "4096x4096".
    baseline: str  # In words.


@dataclass(frozen=True)
class Bench:
    """What `warpbook bench` holds an exercise's answers against."""

    limit: str  # One of LIMITS.
    large_size: str = ""  # On a card, instead of the speed stage's size.
    data: tuple[str, ...] = ()  # Instead of the speed stage's data.
    library: str = ""  # What library.cu calls, in words.
    target: float | None = None  # The best solution's share of the library's speed, or the limit's.


@dataclass(frozen=True)
class Exercise:
    id: str
    chapter: str  # The folder's name, such as "02_indexing".
    title: str
    order: float
    signatures: tuple[str, ...]
    sizes: tuple[str, ...]
    hints: tuple[str, ...]
    finding_hints: Mapping[str, str]
    weights: Mapping[str, float]  # Only the stages that apply.
    speed: SpeedGoal | None
    arch: int
    libraries: tuple[str, ...]
    folder: Path  # The lesson and the manifest.
    checks_folder: Path
    solution: Path
    answer: Path  # The student's file.
    bench: Bench | None = None

    @property
    def file_name(self) -> str:
        return f"{self.id}.cu"

    @property
    def lesson(self) -> Path:
        return self.folder / "README.md"

    @property
    def stub(self) -> Path:
        return self.checks_folder / "stub.cu"

    @property
    def tuned_solution(self) -> Path:
        """Only some exercises have one."""
        return self.solution.with_name("tuned.cu")

    @property
    def max_score(self) -> float:
        return sum(self.weights.values())


class Table:
    """A TOML table whose every complaint names the file and the key."""

    def __init__(self, values: dict[str, Any], where: str) -> None:
        self.values = values
        self.where = where

    @classmethod
    def read(cls, path: Path) -> Table:
        try:
            table = cls(tomllib.loads(read_text(path)), str(path))
        except tomllib.TOMLDecodeError as error:
            raise ManifestError(f"{path} is not valid TOML: {error}") from None
        if (version := table.get("format", int)) != FORMAT:
            table.refuse(f"this warpbook reads format {FORMAT}, not format {version}")
        return table

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def refuse(self, problem: str) -> NoReturn:
        raise ManifestError(f"{self.where}: {problem}")

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values.keys() - set(keys):
            self.refuse(f"unknown key `{key}`; the keys here are {', '.join(keys)}")

    def raw(self, key: str) -> Any:
        if key not in self.values:
            self.refuse(f"`{key}` is missing")
        return self.values[key]

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.raw(key) if default is None else self.values.get(key, default)
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            names = {str: "text", int: "a whole number", list: "a list", dict: "a table"}
            self.refuse(f"`{key}` must be {names.get(kind, kind.__name__)}")
        return value

    def number(self, key: str, least: float = 0) -> float:
        value = self.raw(key)
        if type(value) not in (int, float) or not least <= value < math.inf:
            self.refuse(f"`{key}` must be a number, {least:g} or more")
        number: float = value
        return number

    def texts(self, key: str) -> tuple[str, ...]:
        values = self.get(key, list, [])
        if not all(isinstance(value, str) and value.strip() for value in values):
            self.refuse(f"`{key}` must be a list of texts")
        return tuple(values)

    def table(self, key: str) -> Table:
        return Table(self.get(key, dict, {}), f"{self.where} [{key}]")

    def tables(self, key: str) -> list[Table]:
        values = self.get(key, list, [])
        if not all(isinstance(value, dict) for value in values):
            self.refuse(f"`{key}` must be a list of tables")
        return [Table(value, f"{self.where} [[{key}]] {n}") for n, value in enumerate(values, 1)]


def _size(table: Table, value: object) -> str:
    if not re.fullmatch(r"\d+(x\d+){0,2}", str(value)):
        table.refuse(f'{value!r} is not a size; write 257 or "37x19"')
    return str(value)


def _speed_goal(table: Table) -> SpeedGoal:
    table.allow_only(("threshold", "size", "baseline"))
    size = _size(table, table.raw("size"))
    return SpeedGoal(table.number("threshold", least=1), size, table.get("baseline", str))


def _bench(table: Table) -> Bench:
    table.allow_only(("limit", "large_size", "data", "library", "target"))
    bench = Bench(
        limit=table.get("limit", str),
        large_size=_size(table, table.raw("large_size")) if "large_size" in table else "",
        data=table.texts("data"),
        library=table.get("library", str, ""),
        target=table.number("target") if "target" in table else None,
    )
    if bench.limit not in LIMITS:
        table.refuse(f"`limit` must be one of {', '.join(LIMITS)}")
    for kind in set(bench.data) - set(DATA_KINDS):
        table.refuse(f"unknown data `{kind}`; there are {', '.join(DATA_KINDS)}")
    return bench


def _weights(table: Table) -> dict[str, float]:
    table.allow_only(SCORED_STAGES)
    return {s: table.number(s) for s in SCORED_STAGES if s in table or s == "correct"}


def read_exercise(manifest: Path, work: Path) -> Exercise:
    """Reads <book>/exercises/<chapter>/<id>/exercise.toml. The answer lies under `work`."""
    table = Table.read(manifest)
    folder = manifest.parent
    book, chapter, name = folder.parents[2], folder.parent.name, table.get("id", str)
    if name != folder.name or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        table.refuse("`id` must be the folder's name, in lower-case letters, digits and _")
    exercise = Exercise(
        id=name,
        chapter=chapter,
        title=table.get("title", str),
        order=table.number("order"),
        signatures=table.texts("signatures"),
        sizes=tuple(_size(table, size) for size in table.get("sizes", list)),
        hints=table.texts("hints"),
        finding_hints={
            kind: table.table("finding_hints").get(kind, str)
            for kind in table.table("finding_hints").values
        },
        weights=_weights(table.table("weights")),
        speed=_speed_goal(table.table("speed")) if "speed" in table else None,
        arch=table.get("arch", int, DEFAULT_ARCH),
        libraries=table.texts("libraries"),
        folder=folder,
        checks_folder=book / "grader" / "checks" / chapter / name,
        solution=book / "solutions" / chapter / name / f"{name}.cu",
        answer=work / "exercises" / chapter / name / f"{name}.cu",
        bench=_bench(table.table("bench")) if "bench" in table else None,
    )
    if not exercise.sizes or not exercise.signatures:
        table.refuse("`sizes` and `signatures` each need at least one entry")
    if ("fast" in exercise.weights) != (exercise.speed is not None):
        table.refuse("a `fast` weight and a [speed] table go together")
    if exercise.bench and not exercise.speed:
        table.refuse("a [bench] table needs a [speed] table")
    if ("safe" in exercise.weights) == bool(exercise.libraries):
        table.refuse(
            "an exercise has a `safe` weight, unless `libraries` keep it off the simulator"
        )
    for library in set(exercise.libraries) - set(LIBRARIES):
        table.refuse(f"unknown library `{library}`; there are {', '.join(LIBRARIES)}")
    return exercise
