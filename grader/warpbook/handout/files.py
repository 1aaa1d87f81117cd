"""Sets of files, held by their paths within a book until they are written or zipped."""

from __future__ import annotations

import io
import posixpath
import re
import stat
import zipfile
from collections.abc import Iterable
from pathlib import Path

from warpbook.base.includes import local_headers
from warpbook.base.sources import decode
from warpbook.content.known_answers import ANSWERS_FILE
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import more_stubs, stub_of

Files = dict[str, bytes]

TEMPLATES = Path(__file__).with_name("templates")

_PRIVATE_NAME = re.compile(r"solution|draft|notes|private", re.IGNORECASE)
_CODE_OR_LINK = re.compile(
    rb"^```.*?^```|^    [^\n]*|`[^`\n]*`"
    rb"|\[(?P<text>[^\[\]]+)\]\((?P<page>[\w./-]+\.md)(?:#[\w-]*)?\)",
    re.MULTILINE | re.DOTALL,
)


def files_below(folder: Path, prefix: str, *, without: tuple[str, ...] = ()) -> Files:
    """`without` names files and folders by their paths below `folder`."""
    found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        f"{prefix}/{name}": (folder / name).read_bytes()
        for name in found
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
        and not name.name.endswith("~")
        and not any(name.is_relative_to(each) for each in without)
    }


def place_of(exercise: Exercise) -> str:
    return f"{exercise.chapter}/{exercise.id}"


def _included_by(texts: Iterable[bytes], folder: Path) -> set[Path]:
    return {path for text in texts for path in local_headers(decode(text), folder, ()).files}


def _stubs(exercise: Exercise) -> Files:
    return {exercise.file_name: stub_of(exercise), **more_stubs(exercise)}


def withheld(exercise: Exercise) -> list[str]:
    """The files beside the lesson that may be an answer or an instructor's own notes."""
    stubs = _stubs(exercise)
    needed = _included_by(stubs.values(), exercise.folder)
    names = (name.removeprefix("/") for name in files_below(exercise.folder, ""))
    return [
        name
        for name in names
        if name.lower().endswith(".cu") or _PRIVATE_NAME.search(name)
        if name not in stubs and (exercise.folder / name).resolve() not in needed
    ]


def hidden_files(exercise: Exercise) -> Files:
    """The hidden checks with their data and headers, but no known answer."""
    folder = exercise.checks_folder
    baseline = [path.read_bytes() for path in folder.glob("baseline.cu")]
    needed = {*_included_by(baseline, folder), (folder / "baseline.cu").resolve()}
    answers = (path for path in folder.rglob("*.cu") if path.resolve() not in needed)
    without = (ANSWERS_FILE, *(str(path.relative_to(folder)) for path in answers))
    return files_below(folder, f"grader/checks/{place_of(exercise)}", without=without)


def public_files(exercise: Exercise) -> Files:
    """The clean stubs and all that a student may read, with the chapter's introduction."""
    place = f"exercises/{place_of(exercise)}"
    files = files_below(exercise.folder, place, without=tuple(withheld(exercise)))
    files |= {f"{place}/{name}": stub for name, stub in _stubs(exercise).items()}
    if (introduction := exercise.folder.parent / "README.md").is_file():
        files[f"exercises/{exercise.chapter}/README.md"] = introduction.read_bytes()
    return files


def without_dead_links(files: Files) -> Files:
    """A link to a page that was left out becomes plain text."""

    def mended(name: str) -> bytes:
        def kept(found: re.Match[bytes]) -> bytes:
            if not found["page"]:
                return found[0]
            page = posixpath.join(posixpath.dirname(name), found["page"].decode())
            return found[0] if posixpath.normpath(page) in files else found["text"]

        return _CODE_OR_LINK.sub(kept, files[name])

    return files | {name: mended(name) for name in files if name.endswith(".md")}


def _mode(content: bytes) -> int:
    return 0o755 if content.startswith(b"#!") else 0o644


def write_files(folder: Path, files: Files) -> None:
    """A file that is already right keeps its date, so a build of the folder stays fresh."""
    for name, content in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(_mode(content))


def zipped(files: Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | _mode(content)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
