"""`warpbook explain`: what a kind of finding, or a term of the glossary, means."""

import difflib
import shutil
import textwrap
from typing import Annotated

import typer

from warpbook.base.errors import WarpbookError
from warpbook.content.glossary import look_up, read_terms
from warpbook.diagnostics.kinds import KINDS, Kind

_WIDEST = 100


def _complete(incomplete: str) -> list[str]:
    return [name for name in KINDS if name.startswith(incomplete)]


def _fill(text: str, width: int, first: str = "") -> str:
    return textwrap.fill(
        text,
        width,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_on_hyphens=False,
    )


def _page(name: str, kind: Kind, width: int) -> str:
    parts = [_fill(f"{name}: {kind.summary}", width)]
    parts += [_fill(paragraph, width) for paragraph in kind.meaning.split("\n\n")]
    if kind.example:
        parts.append(textwrap.indent(kind.example, "    "))
    parts.append("\n".join(["Usual causes", *(_fill(each, width, "  - ") for each in kind.causes)]))
    parts.append(_fill(kind.nudge, width, "Try: "))
    return "\n\n".join(parts)


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KIND | TERM]",
            help="The word in brackets after `error`, or a term such as `bank conflict`.",
            autocompletion=_complete,
            show_default=False,
        ),
    ] = None,
) -> None:
    """Explain a kind of finding with its usual causes, or a term of the glossary."""
    width = max(40, min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST))
    if not words:
        column = max(map(len, KINDS)) + 2
        for name, each in KINDS.items():
            print(_fill(each.summary, width, name.ljust(column)))
        return
    asked = " ".join(words)
    name = asked.lower().rpartition("[")[2].strip("]: ").replace("_", "-").replace(" ", "-")
    if name in KINDS:
        print(_page(name, KINDS[name], width))
        return
    terms = read_terms()
    if term := look_up(terms, asked):
        print(_fill(f"{', '.join(term.names)}: {term.meaning}", width))
        return
    known = [*KINDS, *(each for term in terms for each in term.names)]
    close = difflib.get_close_matches(name, known, n=1)
    raise WarpbookError(
        f"there is no kind of finding called {asked}, and no such term in the glossary.",
        f"Did you mean {close[0]}?" if close else "`warpbook explain` lists the kinds.",
    )
