"""Sets of files, held by their paths within a book until they are written or zipped."""

from __future__ import annotations

import io
import posixpath
import re
import stat
import zipfile
from pathlib import Path

from warpbook.content.manifest import Exercise
from warpbook.content.stubs import stub_of

Files = dict[str, bytes]

TEMPLATES = Path(__file__).with_name("templates")

# By name, so that an instructor's drafts and notes in an exercise's folder stay private.
_PUBLIC = ("README.md", "exercise.toml", "driver.cpp", "example.cpp", "*.h", "*.cuh", "*.c")
_PICTURES = ("*.png", "*.svg", "*.jpg")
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
        and not any(name.is_relative_to(each) for each in without)
    }


def place_of(exercise: Exercise) -> str:
    return f"{exercise.chapter}/{exercise.id}"


def public_files(exercise: Exercise) -> Files:
    """The clean stub and all that a student may read, with the chapter's introduction."""
    paths = [path for kind in (*_PUBLIC, *_PICTURES) for path in exercise.folder.glob(kind)]
    files = {f"exercises/{place_of(exercise)}/{path.name}": path.read_bytes() for path in paths}
    files[f"exercises/{place_of(exercise)}/{exercise.file_name}"] = stub_of(exercise)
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
