"""Gives hints one step at a time, starting from what the last check found."""

from rich.console import Console
from rich.text import Text

from warpbook.base.console import printable
from warpbook.base.workspace import Workspace
from warpbook.content.manifest import Exercise
from warpbook.diagnostics import nudge_for
from warpbook.student import progress


def _say(console: Console, title: str, text: str, style: str = "") -> None:
    console.print(Text.assemble((f"{title}: ", "bold"), printable(text.strip()), style=style))


def give_hint(console: Console, workspace: Workspace, exercise: Exercise) -> None:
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

    if about_finding or (advice and exhausted):
        _say(console, "The last check found", entry.finding_message)
        _say(console, "Hint", advice)
        console.print(
            f"`warpbook explain {kind}` says more about this kind of mistake.", style="dim"
        )
    if about_finding:
        return
    for number, hint in enumerate(exercise.hints[: entry.hints_shown], 1):
        older = number < entry.hints_shown and not exhausted
        _say(console, f"Hint {number} of {len(exercise.hints)}", hint, "dim" if older else "")
    if exhausted and exercise.solution.exists():
        console.print(f"That is all. `warpbook solution {exercise.id} --force` shows the answer.")
