"""The check under way, as the lesson's page shows it."""

from __future__ import annotations

from contextlib import suppress

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import read_text
from warpbook.content.manifest import Exercise
from warpbook.pages.rendering import render
from warpbook.reports.text import closing_remark, speed_words, verdict_words
from warpbook.student import progress
from warpbook.student.checker import Check, Checker

_MOST_FINDINGS = 3
_MOST_NOTES = 2


def _verdict(check: Check, building: str) -> tuple[str, str]:
    """A status and a sentence."""
    if check.trouble:
        return "error", f"No verdict: {check.trouble}"
    if not check.result:
        return "running", f"{building or 'Checking'} …"
    word, rest = verdict_words(check.result, check.exercise)
    # Here a replay is a page, so the command that repeats the inputs would only confuse.
    return check.result.status, f"{word}: {rest.partition(' Replay it with')[0]}".replace("`", "")


def _html(checker: Checker, check: Check) -> str:
    result, text, following = check.result, "", None
    with suppress(WarpbookError, OSError):  # Then the check's own finding says why.
        text = read_text(check.exercise.answer)
    remarks = [f"Speed: {speed_words(speed)}." for speed in result.speeds] if result else []
    if result and (remark := closing_remark(result)):
        remarks.append(remark)
    if result and result.status in progress.DONE:
        known = progress.load(checker.session.workspace)
        following = known.next_exercise(checker.catalogue, after=check.exercise)
    notes = result.notes[:_MOST_NOTES] if result else ()
    return render(
        "student/web/work.html",
        check=check,
        findings=[*check.findings[:_MOST_FINDINGS], *notes],
        remarks=remarks,
        following=following,
        text=text,
    )


def state_for(checker: Checker, exercise: Exercise, seen: str) -> dict[str, object] | None:
    """What live.js needs on a page of `exercise`. None if that is still the version `seen`."""
    check, building = checker.current, checker.building
    status, verdict = _verdict(check, building)
    stages = [stage.state for stage in check.stages]
    version = str(hash((check.number, status, verdict, len(check.findings), *stages)))
    if version == seen:
        return None
    is_here = check.exercise == exercise
    elsewhere = f"You have moved on to {check.exercise.id}. Save this file, or press Check again."
    return {
        "version": version,
        "check": check.number,
        "exercise": check.exercise.id,
        "bySave": check.by_save,
        "status": status if is_here else "",
        "verdict": verdict if is_here else elsewhere,
        "html": _html(checker, check) if is_here else "",
    }
