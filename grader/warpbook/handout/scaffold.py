"""Starts a new exercise from a small one that is complete and sound."""

from __future__ import annotations

import re
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import read_exercise
from warpbook.content.stubs import STUBS_FILE, record_stubs
from warpbook.handout.files import TEMPLATES, Files, write_files

_PUBLIC = ("README.md", "exercise.toml", "driver.cpp", "problem.h", "example.cpp")
_HIDDEN = ("checks.cpp", "baseline.cu", "answers.toml")


def scaffold(book: Path, catalogue: Catalogue, chapter: str, name: str) -> list[Path]:
    """Returns the exercise's three folders. `catalogue` has the exercises that `book` joins."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
        raise WarpbookError(f"'{name}' is no id: use up to 64 lower-case letters, digits and _.")
    if not re.fullmatch(r"\d\d_[a-z0-9_]+", chapter):
        raise WarpbookError(f"'{chapter}' is no chapter: name it like 11_graphs.")
    folders = [f"{top}/{chapter}/{name}" for top in ("exercises", "solutions", "grader/checks")]
    taken = [exercise.folder for exercise in catalogue if exercise.id == name]
    taken += book.glob(f"exercises/*/{name}")
    taken += [book / folder for folder in folders if (book / folder).exists()]
    if taken:
        raise WarpbookError(f"{taken[0]} is there already.", "Choose another id.")

    orders = [exercise.order for exercise in catalogue if exercise.chapter == chapter]
    blanks = {"@ID@": name, "@ORDER@": f"{max(orders, default=0) + 1:g}"}

    def filled(template: str) -> bytes:
        text = (TEMPLATES / "exercise" / template).read_text(encoding="utf-8")
        return re.sub("|".join(blanks), lambda match: blanks[match[0]], text).encode()

    public, solved, hidden = folders
    files: Files = {f"{public}/{each}": filled(each) for each in _PUBLIC}
    files |= {f"{hidden}/{each}": filled(each) for each in _HIDDEN}
    files[f"{public}/{name}.cu"] = filled("stub.cu")
    files[f"{solved}/{name}.cu"] = filled("solution.cu")
    introduction = f"exercises/{chapter}/README.md"
    if not orders and not (book / introduction).exists():
        files[introduction] = f"# {chapter[3:].replace('_', ' ').capitalize()}\n".encode()
    write_files(book, files)
    if (book / STUBS_FILE).exists():
        record_stubs(book, [read_exercise(book / public / "exercise.toml", book)])
    return [book / folder for folder in folders]
