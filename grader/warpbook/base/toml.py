"""Reads a TOML file into a typed record. Every complaint names the file and the key."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec

from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.sources import read_text

T = TypeVar("T")

Text = Annotated[str, msgspec.Meta(pattern=r"\S")]
if TYPE_CHECKING:
    Number = float
else:  # Finite and not negative. A whole number stays an int, so that reports print it as one.
    Number = Annotated[int, msgspec.Meta(ge=0)] | Annotated[float, msgspec.Meta(ge=0, le=1e15)]

# msgspec's words, and those for someone who is editing a TOML file.
_WORDING = (
    (r"Object missing required field (`.*`)", r"\1 is missing"),
    (r"Invalid enum value (.*)", r"\1 is not one of the values allowed"),
    (r" matching regex '\\\\S'", " that is not blank"),
    (r">= ([\d.]*\d)", r"that is \1 or more"),
    (r"`int \| float`|`float`|`int`(?= that is)", "a number"),
    (r"`int`", "a whole number"),
    (r"`str`", "text"),
    (r"`array`", "a list"),
    (r"`object`", "a table"),
)


class TomlError(WarpbookError):
    pass


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every record read from TOML. `__post_init__` refuses with a ValueError."""


def read_toml(
    path: Path,
    kind: type[T],
    *,
    format: int = 1,
    may_be_empty: bool = False,
    ignore_own_keys: bool = False,
) -> T:
    """Reads a file whose key `format`, which `kind` does not declare, must be as given.

    With `ignore_own_keys`, a top-level key that resembles none of `kind`'s only gets a warning.
    """
    text = read_text(path)
    try:
        values = msgspec.toml.decode(text)
    except msgspec.DecodeError as error:
        raise TomlError(f"{path} is not valid TOML: {error}", _lookalike(text, error)) from None
    if (found := values.pop("format", format if may_be_empty and not values else None)) is None:
        raise TomlError(f"{path}: `format` is missing", f"Begin it with `format = {format}`.")
    if type(found) is not int:
        raise TomlError(f"{path}: `format` must be a whole number, without quotes")
    if found != format:
        raise TomlError(f"{path}: this warpbook reads format {format}, not format {found}")
    if ignore_own_keys:
        known = getattr(kind, "__struct_encode_fields__", ())
        for key in [key for key in values if key not in known and not _nearest(key, known)]:
            announce(f"{path}: unknown key `{key}` is ignored.")
            del values[key]
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        raise _refusal(path, kind, error) from None


def toml_text(record: object, *, format: int = 1) -> str:
    """Writes a record so that `read_toml` reads it back. TOML has no None, so it is left out."""
    values = _without_none(msgspec.to_builtins(record))
    return msgspec.toml.encode({"format": format, **values}).decode()


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(each) for key, each in value.items() if each is not None}
    return [_without_none(each) for each in value] if isinstance(value, list | tuple) else value


def _nearest(key: str, known: Iterable[str]) -> str:
    return next(iter(difflib.get_close_matches(key.lower(), list(known), n=1, cutoff=0.7)), "")


def _lookalike(text: str, error: msgspec.DecodeError) -> str:
    """Names the character where parsing stopped, if it is one that a word processor puts in."""
    at = re.search(r"line (\d+), column (\d+)", str(error))
    found = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :][:1] if at else ""
    if not at or found.isascii():
        return ""
    name = unicodedata.name(found, "special character").lower()
    return f"Line {at[1]} has a {name} (U+{ord(found):04X}) there. Type that part again."


def _refusal(path: Path, kind: type[Any], error: msgspec.ValidationError) -> TomlError:
    problem, _, place = str(error).partition(" - at ")
    remedy = ""
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        tables = msgspec.json.schema_components([kind])[1].values()
        known = {key for table in tables for key in table.get("properties", ())} - {unknown[1]}
        problem, nearest = f"unknown key `{unknown[1]}`", _nearest(unknown[1], known)
        remedy = f"Did you mean `{nearest}`?" if nearest else ""
    for theirs, ours in _WORDING:
        problem = re.sub(theirs, ours, problem)
    if problem.startswith("Expected") and (key := re.search(r"\.(\w+)`$", place)):
        problem = f"`{key[1]}` must be{problem.removeprefix('Expected')}"
        place = f"{place[: key.start()]}`".removeprefix("`$`")
    place = re.sub(r"\[(\d+)\]", lambda index: f" (number {int(index[1]) + 1})", place)
    place = place.replace("$.", "").replace("[...]", "")
    return TomlError(f"{path}: {problem}, in {place}" if place else f"{path}: {problem}", remedy)
