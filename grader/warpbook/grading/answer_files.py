"""The files that make up an answer: <id>.cu, the manifest's `more_files`, and their headers."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from warpbook.base.includes import LocalHeaders, local_headers
from warpbook.base.sources import Source, decode, read_text, same_text
from warpbook.content.manifest import Exercise
from warpbook.content.stubs import is_untouched, more_stubs, recorded_stub
from warpbook.grading.unpacking import copy_number, first_name_of


def _beside(answer: Path, name: str) -> Path | None:
    """Canvas calls a second upload of kernels.cu kernels-1.cu."""
    if (exact := answer.with_name(name)).is_file():
        return exact
    copies = (p for p in answer.parent.glob("*") if first_name_of(p.name).lower() == name.lower())
    return max(copies, key=lambda path: copy_number(path.name), default=None)


def _more_includes(exercise: Exercise, text: str, path: Path) -> list[str]:
    """An #include line for each further file, unless the answer has one already."""
    found = [each for name in exercise.more_files if (each := _beside(path, name))]
    included = local_headers(text, path.parent, ()).files if found else {}
    return [f'#include "{each.name}"\n' for each in found if each.resolve() not in included]


def other_files(exercise: Exercise, text: str, path: Path) -> LocalHeaders:
    """All of the answer but `text` itself, which is that of `path`."""
    return local_headers("".join([text, *_more_includes(exercise, text, path)]), path.parent, ())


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
    lines = _more_includes(exercise, source.text, source.path)
    return [source, *(replace(source, text=line) for line in lines)]


def is_unstarted(exercise: Exercise, text: str, path: Path) -> bool:
    """Whether every file of the answer is still its stub."""
    stubs = more_stubs(exercise)
    found = {name: each for name in exercise.more_files if (each := _beside(path, name))}
    return is_untouched(exercise, text) and all(
        name in stubs and same_text(read_text(each), decode(stubs[name]))
        for name, each in found.items()
    )
