"""Finds the local headers that a source file may include, so that the cache notices their edits."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.sources import MAX_SOURCE_BYTES, decode

_COMMENT = r"/\*.*?\*/"
_INCLUDE = re.compile(
    rf'^(?:[ \t]|{_COMMENT})*(?:#|%:)(?:[ \t]|{_COMMENT})*include\w*[ \t]*(?:"(.+?)"|<(.+?)>)?',
    re.MULTILINE,
)
_OTHER_READS = re.compile(r"__has_include|\.incbin|\.include|#\s*embed")
_MAX_HEADERS = 2000


@dataclass(frozen=True)
class LocalHeaders:
    files: Mapping[Path, bytes]  # By real path.
    complete: bool  # False if the file names something in a way that only the compiler can follow.

    @property
    def contents(self) -> list[bytes]:
        return list(self.files.values())

    def present(self, folder: Path, at: Path) -> None:
        """Makes `at` show `folder`: a link, unless a header in it must first be decoded."""
        folder = folder.resolve()
        wide = [path for path, content in self.files.items() if b"\0" in content]
        if folder in wide:
            at.write_text(decode(self.files[folder]), encoding="utf-8")
        elif any(path.is_relative_to(folder) for path in wide):
            at.mkdir()
            for entry in folder.iterdir():
                if entry.is_symlink():
                    (at / entry.name).symlink_to(entry)
                else:
                    self.present(entry, at / entry.name)
        else:
            at.symlink_to(folder)


def local_headers(text: str, folder: Path, include_folders: Sequence[Path]) -> LocalHeaders:
    """Follows every #include, whatever #if surrounds it. The toolkit's headers are left out."""
    found: dict[Path, bytes] = {}
    complete = True
    pending = [(text, folder)]
    while pending:
        text, here = pending.pop()
        text = text.replace("\\\n", "")
        complete = complete and not _OTHER_READS.search(text)
        for quoted, bracketed in _INCLUDE.findall(text):
            if not (name := quoted or bracketed):
                complete = False
                continue
            for base in [here, folder, *include_folders]:
                path = base / name
                try:
                    if path.resolve() in found or not path.is_file():
                        continue
                    if path.stat().st_size > MAX_SOURCE_BYTES or len(found) >= _MAX_HEADERS:
                        complete = False
                        continue
                    found[path.resolve()] = content = path.read_bytes()
                except (OSError, ValueError, RuntimeError):
                    complete = False
                    continue
                pending.append((decode(content), path.parent))
    return LocalHeaders(found, complete)
