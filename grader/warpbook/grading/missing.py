"""Words for a symbol that the runner could not find."""

from __future__ import annotations

import difflib
import re

from warpbook.base.sources import Source, without_comments
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import Diagnostic, Label, Remark
from warpbook.diagnostics.compile_errors.causes import built_in_on_host
from warpbook.diagnostics.compile_errors.pasted import pasted_characters
from warpbook.toolchain.commands import Toolchain

_CALLED = re.compile(r"(\w+)\s*\(")
_DEFINED = re.compile(r"^[^\s#(){}=][^(){}=;\n]*?\b(\w+)\s*\([^;{}]*\)\s*\{", re.MULTILINE)


def belongs_to_runtime(symbol: str, toolchain: Toolchain) -> bool:
    """If so, it is our stand-in that lacks it, and the answer is not to blame."""
    if not re.fullmatch(r"cuda[A-Z]\w+", symbol):
        return False
    header = toolchain.cuda_include / "cuda_runtime_api.h"
    return symbol.encode() in header.read_bytes()


def _label_at(source: Source, start: int, end: int, text: str) -> Label:
    line_start = source.text.rfind("\n", 0, start) + 1
    line = source.text.count("\n", 0, start) + 1
    code = source.text.split("\n")[line - 1]
    return Label(str(source.path), line, code, start - line_start, end - line_start, text)


def _nearest_definition(source: Source, name: str) -> Label | None:
    code = without_comments(source.text, keep_literals=False)
    # Kernels come first, so that a host function of the same name replaces them.
    matches = sorted(_DEFINED.finditer(code), key=lambda match: "__global__" not in match[0])
    defined = {match[1]: match for match in matches}
    hosts = [each for each, match in defined.items() if "__global__" not in match[0]]
    nearest = [name] if name in defined else difflib.get_close_matches(name, hosts, n=1)
    if not nearest:
        return None
    match = defined[nearest[0]]
    if nearest[0] != name:
        why = "this one has another name"
    elif "__global__" in match[0]:
        why = "this is a kernel, but the checks call a host function that launches it"
    elif hidden := re.search(r"\b(static|inline)\b", match[0]):
        why = f"`{hidden[1]}` hides this one from other files"
    else:
        why = "this one differs in its parameters, its namespace or its linkage"
    return _label_at(source, match.start(1), match.end(1), why)


def _host_function_using(source: Source, variable: str) -> Label | None:
    code = without_comments(source.text, keep_literals=False)
    for used in re.finditer(rf"\b{variable}\b", code):
        for function in list(_DEFINED.finditer(code, 0, used.start()))[-1:]:
            if not re.search(r"__(global|device)__", function[0]):
                return _label_at(source, *function.span(1), "")
    return None


def explain_missing(symbol: str, exercise: Exercise, source: Source) -> Diagnostic:
    if pasted := pasted_characters(source):
        return pasted[0]
    name = symbol.partition("(")[0]
    signature = next((each for each in exercise.signatures if name in _CALLED.findall(each)), None)
    if signature:
        message = f"the checks call `{signature}`, which this file does not define"
        label = _nearest_definition(source, name)
        advice = "keep the stub's name and parameter types exactly, const included."
        if symbol == name:  # A C++ caller's symbol would list the parameters.
            advice = 'a C caller looks for the plain name, which only `extern "C"` keeps.'
    elif cause := built_in_on_host(symbol):
        variable = symbol.rpartition("_")[2]
        message = f"`{variable}` is used in a function that is not device code"
        label, advice = _host_function_using(source, variable), cause.advice
    else:
        message = f"`{symbol}` is used, but not defined"
        used = re.search(rf"\b{re.escape(name)}\b", without_comments(source.text))
        label = _label_at(source, *used.span(), "") if used else None
        where = " or ".join(("this file", *exercise.more_files))
        advice = f"define it in {where}: no other file or library is linked with it."
    return Diagnostic(
        kind="missing-function",
        message=message,
        file=str(source.path),
        line=label.line if label else None,
        labels=(label,) if label else (),
        remarks=(Remark("try", advice),),
    )
