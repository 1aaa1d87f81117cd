"""The files that make up an answer: <id>.cu, the manifest's `more_files`, and their headers."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from warpbook.base.includes import LocalHeaders, local_headers
from warpbook.base.sources import Source, decode, read_text, same_text
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import is_untouched, more_stubs, recorded_stub

# Where a submission has each of `more_files`. With None, they are looked for beside the answer.
Places = Mapping[str, Path] | None


def _more_files(exercise: Exercise, answer: Path, places: Places) -> Mapping[str, Path]:
    if places is not None:
        return places
    return {
        name: each for name in exercise.more_files if (each := answer.with_name(name)).is_file()
    }


def _more_includes(exercise: Exercise, text: str, path: Path, places: Places) -> list[str]:
    """An #include line for each further file, unless the answer has one already."""
    found = _more_files(exercise, path, places)
    included = local_headers(text, path.parent, ()).files if found else {}
    return [
        f'#include "{os.path.relpath(each, path.parent)}"\n'
        for name, each in found.items()
        if each.resolve() not in included and path.with_name(name).resolve() not in included
    ]


def other_files(exercise: Exercise, text: str, path: Path, places: Places = None) -> LocalHeaders:
    """All of the answer but `text` itself, which is that of `path`."""
    includes = _more_includes(exercise, text, path, places)
    return local_headers("".join([text, *includes]), path.parent, ())


def quotable_files(exercise: Exercise, source: Source) -> list[Path]:
    """The answer's other files, but for any that an #include reaches outside the student's work."""
    files = other_files(exercise, source.text, source.path, source.more_files).files
    return [
        path
        for path in files
        if path.is_relative_to((source.within or source.path.parent).resolve())
    ]


def with_given_headers(exercise: Exercise, source: Source) -> Source:
    """The headers that came with the stub need not be handed in."""
    stubs = [recorded_stub(exercise) or b"", *more_stubs(exercise).values()]
    is_given = any(local_headers(decode(each), exercise.folder, ()).files for each in stubs)
    if not is_given or exercise.folder in source.header_folders:
        return source
    return replace(source, include_folders=(*source.include_folders, exercise.folder))


def translation_units(exercise: Exercise, source: Source) -> list[Source]:
    """A further file is compiled through an #include, so findings name it as they do a header."""
    source = with_given_headers(exercise, source)
    lines = _more_includes(exercise, source.text, source.path, source.more_files)
    return [source, *(replace(source, text=line) for line in lines)]


def is_unstarted(exercise: Exercise, text: str, path: Path, places: Places = None) -> bool:
    """Whether every file of the answer is still its stub."""
    stubs = more_stubs(exercise)
    return is_untouched(exercise, text) and all(
        name in stubs and same_text(read_text(each), decode(stubs[name]))
        for name, each in _more_files(exercise, path, places).items()
    )
