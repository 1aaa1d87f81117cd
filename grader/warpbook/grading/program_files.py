"""What the text of a program's files says about how to build them, and where an error lies."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from warpbook.base.includes import LocalHeaders, local_headers
from warpbook.base.sources import Source, decode, without_comments
from warpbook.diagnostics.compile_errors.log import parse

_CUDA_SYNTAX = re.compile(r"\b__global__\b|<<<[^;]*>>>\s*\(")
_OPENMP_HEADER = re.compile(r"#\s*include\s*[<\"]omp\.h")


def file_to_quote(log: str, sources: Sequence[Source]) -> Source:
    """The file of the user's whose lines are quoted: that of the first error, or that led to it."""
    first = next((Path(each.file) for each in parse(log) if each.level == "error"), Path())
    for source in sources:
        if first == source.path:
            return source
        if first.resolve() in _headers_of(source).files:
            return Source.read(first)
    return next((each for each in sources if str(each.path) in log), sources[0])


def _headers_of(source: Source) -> LocalHeaders:
    return local_headers(source.text, source.path.parent, source.include_folders)


def _code_with_headers(source: Source) -> str:
    texts = [source.text, *map(decode, _headers_of(source).contents)]
    return "\n".join(map(without_comments, texts))


def is_cuda(source: Source) -> bool:
    """A .cpp file with kernels needs no -x cu, unless it is written to compile either way."""
    if source.path.suffix in (".cu", ".c"):
        return source.path.suffix == ".cu"
    code = without_comments(_code_with_headers(source), keep_literals=False)
    return bool(_CUDA_SYNTAX.search(code)) and "__CUDACC__" not in code


def needs_openmp(source: Source) -> bool:
    """Code that tests _OPENMP builds either way, and is left as it is asked for."""
    code = without_comments(source.text)
    return bool(_OPENMP_HEADER.search(code)) and "_OPENMP" not in code
