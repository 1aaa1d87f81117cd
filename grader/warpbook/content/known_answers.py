"""An exercise's known mistakes and other right answers, as its answers.toml lists them."""

from __future__ import annotations

from warpbook.base.toml import Table, Text

ANSWERS_FILE = "answers.toml"


class Edit(Table, frozen=True):
    old: str
    new: str


class KnownAnswer(Table, frozen=True, kw_only=True):
    name: str
    why: str = ""
    file: str | None = None  # Beside answers.toml. Without one, the edits apply to the solution.
    edits: tuple[Edit, ...] = ()

    def edited(self, text: str) -> str:
        """Raises ValueError if an edit does not fit `text`."""
        for edit in self.edits:
            if (count := text.count(edit.old)) != 1:
                raise ValueError(
                    f"`old` must match exactly once, but matches {count} times: {edit.old!r}"
                )
            text = text.replace(edit.old, edit.new)
        return text


class Mistake(KnownAnswer, frozen=True, kw_only=True):
    why: str
    stage: str
    kind: str | tuple[Text, ...]  # Any one of these findings will do.


class KnownAnswers(Table, frozen=True):
    mistake: tuple[Mistake, ...] = ()
    right: tuple[KnownAnswer, ...] = ()
