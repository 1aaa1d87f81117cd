"""Single key presses from the terminal."""

from __future__ import annotations

import contextlib
import os
import re
import select
import sys
import termios
import tty

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:[\[O][0-9;]*.)?")
END_OF_INPUT = "\x04"


class Keyboard:
    def __enter__(self) -> Keyboard:
        self._descriptor = sys.stdin.fileno()
        self._settings = termios.tcgetattr(self._descriptor)
        tty.setcbreak(self._descriptor, termios.TCSANOW)
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(termios.error):  # The terminal may have been closed.
            termios.tcsetattr(self._descriptor, termios.TCSANOW, self._settings)

    def read(self, seconds: float) -> str:
        """The keys pressed within `seconds`. Arrows and the like are dropped."""
        if not select.select([self._descriptor], [], [], seconds)[0]:
            return ""
        try:
            typed = os.read(self._descriptor, 64).decode(errors="ignore")
        except OSError:
            typed = ""
        return _ESCAPE_SEQUENCE.sub("", typed).lower() if typed else END_OF_INPUT
