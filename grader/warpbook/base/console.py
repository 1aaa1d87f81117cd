"""Terminal output. Text is never read as markup, and never carries escape codes of its own."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control characters but tab and newline, direction overrides, and undecodable bytes of a path.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Returns `text` with whatever a terminal would obey spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def make_console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    # In a pipe, lines stay whole so that they can be searched.
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=piped)


def announce(message: str) -> None:
    """Says on stderr what is going on, leaving stdout to results."""
    print(printable(message), file=sys.stderr, flush=True)
