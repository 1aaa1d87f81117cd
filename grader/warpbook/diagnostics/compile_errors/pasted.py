"""Characters that come along when code is pasted from a PDF, a web page or a word processor."""

import unicodedata

from warpbook.base.sources import Source, without_comments
from warpbook.diagnostics import Diagnostic, Label, Remark

_MOST_REPORTED = 5
_LOOKALIKES = {
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‘’‚′´", "'"),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("×∗", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    **{"、": ",", "。": ".", "【": "[", "】": "]", "《": "<", "》": ">", "ˆ": "^", "∼": "~"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "≪": "<<", "≫": ">>", "⋘": "<<<", "⋙": ">>>"},
}


def _meant(char: str) -> str:
    plain = _LOOKALIKES.get(char) or unicodedata.normalize("NFKC", char)
    return plain if plain.isascii() else ""


def _is_stray(char: str) -> bool:
    # Letters of any script are fine in names.
    return not char.isascii() and (bool(_meant(char)) or not f"a{char}".isidentifier())


def _diagnostic(source: Source, char: str, places: list[tuple[int, int]]) -> Diagnostic:
    line, column = places[0]
    name = unicodedata.name(char, "character with no name").lower()
    meant = _meant(char)
    advice = {"": "delete it.", " ": "type an ordinary space in its place."}.get(
        meant, f"type {meant} in its place."
    )
    remarks = [Remark("try", advice)]
    if others := sorted({number for number, _ in places[1:]}):
        listed = ", ".join(map(str, others[:10])) + (", ..." if others[10:] else "")
        remarks.insert(0, Remark("seen", f"again on line{'s' * (len(others) > 1)} {listed}"))
    text = source.text.split("\n")[line - 1]
    return Diagnostic(
        kind="pasted-character",
        message=f"the code holds a character that C++ does not know: {name} (U+{ord(char):04X})",
        file=str(source.path),
        line=line,
        labels=(Label(str(source.path), line, text, column, column + 1),),
        remarks=tuple(remarks),
    )


def pasted_characters(source: Source) -> list[Diagnostic]:
    """One diagnostic for each stray character outside comments and strings."""
    if source.text.isascii():
        return []
    places: dict[str, list[tuple[int, int]]] = {}
    code = without_comments(source.text, keep_literals=False)
    for number, line in enumerate(code.split("\n"), 1):
        for column, char in enumerate(line):
            if _is_stray(char):
                places.setdefault(char, []).append((number, column))
    return [_diagnostic(source, *each) for each in list(places.items())[:_MOST_REPORTED]]
