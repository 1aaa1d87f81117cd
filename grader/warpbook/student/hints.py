"""Gives hints one step at a time, starting from what the last check found."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from warpbook.base.console import printable
from warpbook.base.workspace import Workspace
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import nudge_for
from warpbook.student import progress


@dataclass(frozen=True)
class Hint:
    title: str  # Empty for a remark on where to look next.
    text: str
    is_faint: bool = False


def take_hint(workspace: Workspace, exercise: Exercise) -> list[Hint]:
    """The next hint, with those before it."""
    with progress.editing(workspace) as known:
        entry = known.entry(exercise)
        kind = entry.finding_kind if known.status(exercise) == "failed" else ""
        advice = exercise.finding_hints.get(kind) or nudge_for(kind)
        about_finding = bool(advice) and entry.finding_hinted != kind
        exhausted = entry.hints_shown >= len(exercise.hints)
        if about_finding:
            entry.finding_hinted = kind
        elif not exhausted:
            entry.hints_shown += 1

    hints = []
    if about_finding or (advice and exhausted):
        hints += [
            Hint("The last check found", entry.finding_message),
            Hint("Hint", advice),
            Hint("", f"`warpbook explain {kind}` says more about this kind of mistake.", True),
        ]
    if about_finding:
        return hints
    for number, hint in enumerate(exercise.hints[: entry.hints_shown], 1):
        older = number < entry.hints_shown and not exhausted
        hints.append(Hint(f"Hint {number} of {len(exercise.hints)}", hint, older))
    if exhausted and exercise.solution.exists():
        command = f"warpbook solution {exercise.id} --force"
        hints.append(Hint("", f"That is all. `{command}` shows the answer."))
    return hints


def print_hints(console: Console, hints: Iterable[Hint]) -> None:
    for hint in hints:
        title = (f"{hint.title}: " if hint.title else "", "bold")
        style = "dim" if hint.is_faint else ""
        console.print(Text.assemble(title, printable(hint.text.strip()), style=style))
