"""Makes a self-study workbook, and refreshes it without touching what the student changed."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.base.files import locked, write_atomically
from warpbook.content.catalogue import Catalogue
from warpbook.content.workbook import digest, handed_out, record_handed_out
from warpbook.handout.files import TEMPLATES, Files, public_files, without_dead_links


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
        "docs/glossary.md": (book / "docs" / "glossary.md").read_bytes(),
    }
    for exercise in catalogue:
        files |= public_files(exercise)
    return without_dead_links(files)


def refresh(folder: Path, files: Files) -> Refresh:
    if folder.exists() and not folder.is_dir():
        raise WarpbookError(f"{folder} is a file; name a folder.")
    if (folder / "harness").is_dir() and (folder / "grader").is_dir():
        raise WarpbookError(f"{folder} is a copy of the book already.", "Run ./warpbook there.")
    done = Refresh()
    with locked(folder / ".warpbook" / "init.lock"):
        digests = handed_out(folder)
        for name, content in files.items():
            path, wanted = folder / name, digest(content)
            found = digest(path.read_bytes()) if path.exists() else None
            if found not in (None, wanted, digests.get(name)):
                done.kept.append(name)
                if digests.get(name, wanted) != wanted:
                    done.outdated.append(name)
                continue
            if found != wanted:
                write_atomically(path, content)
                (done.updated if found else done.added).append(name)
            digests[name] = wanted
        record_handed_out(folder, digests)
    return done
