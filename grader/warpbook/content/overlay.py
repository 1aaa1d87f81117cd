"""Lays an instructor's exercises, solutions and checks over the stock book, file by file."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from warpbook.base.cache import key_of
from warpbook.base.console import announce
from warpbook.base.files import locked
from warpbook.base.sources import read_text
from warpbook.base.workspace import Workspace
from warpbook.content.manifest import FORMAT, Table

BOOK_FOLDERS = ("exercises", "solutions", "grader/checks")
_BUILD_FOLDERS = ("cmake", "harness")
_STOCK_SOLUTION = "stock_solution.cu"


def _files(root: Path, folders: Sequence[str]) -> dict[Path, Path]:
    found = (path for folder in folders for path in (root / folder).rglob("*"))
    return {path.relative_to(root): path for path in found if path.is_file()}


def _misplaced(book: Path, merged: Mapping[Path, Path]) -> Iterator[Path]:
    """Sources that no exercise reads, so that the stock ones would be used unnoticed."""
    for top in BOOK_FOLDERS:
        for name, path in sorted(_files(book, [top]).items()):
            manifest = Path("exercises", *name.relative_to(top).parts[:2], "exercise.toml")
            if path.suffix in (".cu", ".cpp", ".toml") and manifest not in merged:
                yield path


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _edits_fit(answer: Mapping[str, Any], text: str) -> bool:
    for edit in answer.get("edits", []):
        if text.count(edit["old"]) != 1:
            return False
        text = text.replace(edit["old"], edit["new"])
    return True


def _kept_answers(stock: Path, merged: Mapping[Path, Path]) -> Iterator[tuple[Path, bytes]]:
    """Known answers are edits of the solution. Where they do not fit, they edit the stock one."""
    for path in stock.glob("grader/checks/*/*/answers.toml"):
        name = path.relative_to(stock)
        solution = Path("solutions", *name.parts[2:4], f"{name.parent.name}.cu")
        if merged[name] != path or merged.get(solution) in (None, stock / solution):
            continue
        table, own = Table.read(path), read_text(merged[solution])
        roles = {
            role: [each.values for each in table.tables(role)] for role in ("mistake", "right")
        }
        if all("file" in each or _edits_fit(each, own) for some in roles.values() for each in some):
            continue
        lines = [f"format = {FORMAT}"]
        for role, answers in roles.items():
            lines.append(
                f"{role} = {_toml([{'file': _STOCK_SOLUTION} | each for each in answers])}"
            )
        yield name, "\n".join(lines).encode()
        yield name.with_name(_STOCK_SOLUTION), (stock / solution).read_bytes()


def overlaid(stock: Workspace, books: Sequence[Path]) -> Workspace:
    """Only what changed is copied again, so the copy's build stays fresh."""
    home = stock.build / "courses" / key_of(str(book) for book in books)[:16]
    copy = home / "book"
    merged = _files(stock.book, (*_BUILD_FOLDERS, *BOOK_FOLDERS))
    merged[Path("CMakeLists.txt")] = stock.book / "CMakeLists.txt"
    for book in books:
        own = _files(book, BOOK_FOLDERS)
        # A tuned solution would go on solving the stock problem.
        solved = {n.parent for n in own if n.parts[0] == "solutions" and n.stem == n.parent.name}
        merged = {
            n: p for n, p in merged.items() if n.parent not in solved or n.suffix != ".cu"
        } | own
    for path in (path for book in books for path in _misplaced(book, merged)):
        announce(f"Not used: {path} is not in the <chapter>/<id> folder of any exercise.")
    made = dict(_kept_answers(stock.book, merged))
    wanted = merged.keys() | made.keys()
    with locked(home / "lock"):
        for name, path in _files(copy, (*_BUILD_FOLDERS, *BOOK_FOLDERS)).items():
            if name not in wanted:
                path.unlink()
        for name in wanted:
            target, content = copy / name, made.get(name) or merged[name].read_bytes()
            if not target.is_file() or target.read_bytes() != content:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.unlink(missing_ok=True)
                target.write_bytes(content)
                target.chmod(0o444)  # Messages name the copy, and an edit of it would be lost.
    return replace(stock, book=copy, work=copy, build=home / "build")
