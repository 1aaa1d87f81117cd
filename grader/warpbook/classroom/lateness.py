"""How many days late a submission is, from whatever the course system tells."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from warpbook.classroom.gradebook import Entry
from warpbook.classroom.overrides import Override
from warpbook.classroom.roster import Person
from warpbook.classroom.sheet import plain
from warpbook.classroom.wording import counted
from warpbook.content.course import Assignment, LatePolicy

_UNIT_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_SPAN = rf"(\d+) ({'|'.join(_UNIT_SECONDS)})s?"
_MOODLE_LATE = re.compile(rf"((?:{_SPAN} )+)late")
_MOODLE_DATES = ("%A, %d %B %Y", "%A, %B %d, %Y")
_MOODLE_TIMES = ("%I:%M %p", "%H:%M")


@dataclass(frozen=True)
class Lateness:
    submitted: str | None = None
    due: str | None = None
    marked_late: bool = False
    days: int | None = None  # None if nothing tells.
    percent_off: float = 0
    slip_days: int = 0  # How many of `days` they paid for.
    slip_days_left: int | None = None  # None if the course gives none.


def _moodle_time(text: str) -> datetime | None:
    for form in (f"{date}, {time}" for date in _MOODLE_DATES for time in _MOODLE_TIMES):
        with suppress(ValueError):
            return datetime.strptime(plain(text), form)
    return None


def _moodle_overdue(entry: Entry, by_clock: timedelta | None) -> timedelta | None:
    """What Moodle's status says, which allows for the extensions that were granted there."""
    status = plain(entry.status)
    if not (late := _MOODLE_LATE.search(status)):
        return timedelta(0) if status.startswith("submitted") else None
    spans = [(int(count), _UNIT_SECONDS[unit]) for count, unit in re.findall(_SPAN, late[1])]
    least = timedelta(seconds=sum(count * unit for count, unit in spans) + 1)
    # Moodle gives two units and rounds down: "3 days" may be 3 days and 59 minutes.
    second_unit = max((unit for unit in _UNIT_SECONDS.values() if unit < spans[0][1]), default=1)
    fits = by_clock is not None and least <= by_clock <= least + timedelta(seconds=second_unit)
    return by_clock if fits else least


def _by_moodle(
    entry: Entry, late: LatePolicy, by_clock: timedelta | None
) -> tuple[int | None, str]:
    overdue = _moodle_overdue(entry, by_clock)
    clock_days = None if by_clock is None else late.days_in(by_clock)
    if overdue is None:
        return clock_days, ""
    days = late.days_in(overdue)
    if clock_days in (None, days) or "extension" in plain(entry.status):
        return days, ""
    return days, (
        f"{counted(days, 'day')} late by Moodle's status, which was taken, "
        f"but {clock_days} by the course's due date"
    )


def lateness_of(
    person: Person, assignment: Assignment, overrides: Sequence[Override]
) -> tuple[Lateness, str]:
    """The days late, before any penalty, and what the instructor should check about them."""
    student, entry = person.submitter, person.entry
    extension = next((each.due for each in overrides if each.due), None)
    due = extension or assignment.due
    if student is None:
        return Lateness(due=due.isoformat() if due else None), ""
    submitted = student.submitted or (_moodle_time(entry.submitted) if entry else None)
    by_clock = None
    if submitted and due:
        submitted = submitted.replace(tzinfo=(assignment.due or due).tzinfo)
        by_clock = submitted - due

    days, doubt = None, ""
    if entry and entry.status and student.system != "blackboard" and not (extension and submitted):
        days, doubt = _by_moodle(entry, assignment.late, by_clock)
    elif by_clock is not None:
        days = assignment.late.days_in(by_clock)
    elif student.system == "canvas":
        days = int(student.marked_late)
        doubt = "Canvas does not say how late; counted as one day" if days else ""
    if extension and not submitted and days != 0:
        days = 0
        doubt = "the time of submission is unknown, so the extension was taken to cover it"
    for decided in (each for each in overrides if each.days_late is not None):
        days, doubt = decided.days_late, ""
    times = (each.isoformat() if each else None for each in (submitted, due))
    lateness = Lateness(next(times), next(times), student.marked_late, days)
    return lateness, f"{doubt}; set `days_late` to settle it" if doubt else ""
