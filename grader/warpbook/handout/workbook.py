"""Makes a self-study workbook, and refreshes it without touching what the student changed."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from warpbook import __version__
from warpbook.base.cache import key_of
from warpbook.base.errors import WarpbookError
from warpbook.base.files import locked, write_atomically
from warpbook.base.workspace import WORKBOOK_FILE
from warpbook.content.catalogue import Catalogue
from warpbook.handout.files import TEMPLATES, Files, public_files, without_dead_links

FORMAT = 1


@dataclass
class Refresh:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # The student changed these.
    outdated: list[str] = field(default_factory=list)  # Kept, although the book's changed too.


def workbook_files(book: Path, catalogue: Catalogue) -> Files:
    # The section on other machines is about getting a copy of the whole book to run.
    guide = (book / "docs" / "students.md").read_bytes().partition(b"\n## Other machines")[0]
    files = {
        "README.md": (TEMPLATES / "workbook.md").read_bytes(),
        ".gitignore": (TEMPLATES / "gitignore").read_bytes(),
        "docs/students.md": guide.replace(b"./warpbook", b"warpbook"),
        "docs/simulator.md": (book / "docs" / "simulator.md").read_bytes(),
    }
    for exercise in catalogue:
        files |= public_files(exercise)
    return without_dead_links(files)


def _digest(content: bytes) -> str:
    """Git on Windows changes line ends, which is no edit of the student's."""
    return key_of([content.replace(b"\r\n", b"\n")])


def _handed_out(record: Path) -> dict[str, str]:
    """The digest of each file as `init` last wrote it. Without them, every file is kept."""
    try:
        data = json.loads(record.read_bytes())
        if data["format"] > FORMAT:
            raise WarpbookError(f"{record} was written by a newer warpbook.", "Update this one.")
        return dict(data["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def refresh(folder: Path, files: Files) -> Refresh:
    if folder.exists() and not folder.is_dir():
        raise WarpbookError(f"{folder} is a file; name a folder.")
    if (folder / "harness").is_dir() and (folder / "grader").is_dir():
        raise WarpbookError(f"{folder} is a copy of the book already.", "Run ./warpbook there.")
    done = Refresh()
    with locked(folder / ".warpbook" / "init.lock"):
        digests = _handed_out(folder / WORKBOOK_FILE)
        for name, content in files.items():
            path, wanted = folder / name, _digest(content)
            found = _digest(path.read_bytes()) if path.exists() else None
            if found not in (None, wanted, digests.get(name)):
                done.kept.append(name)
                if digests.get(name, wanted) != wanted:
                    done.outdated.append(name)
                continue
            if found != wanted:
                write_atomically(path, content)
                (done.updated if found else done.added).append(name)
            digests[name] = wanted
        record = {"format": FORMAT, "version": __version__, "files": digests}
        write_atomically(folder / WORKBOOK_FILE, json.dumps(record, indent=1) + "\n")
    return done
