"""The term's slip days. A file beside the course file keeps who was late for which assignment."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

import msgspec

from warpbook.base.console import announce
from warpbook.classroom.lateness import Lateness
from warpbook.classroom.roster import Person, given_name_first, loosely
from warpbook.classroom.store import Damaged, read_checked, write_checked
from warpbook.content.course import Assignment, Course


class _Late(msgspec.Struct, frozen=True):
    name: str
    keys: tuple[str, ...]
    days: int

    def is_about(self, other: _Late) -> bool:
        if self.keys and other.keys:
            return not set(self.keys).isdisjoint(other.keys)
        return self.has_name_of(other)

    def has_name_of(self, other: _Late) -> bool:
        return given_name_first(self.name) == given_name_first(other.name)


class _LedgerFile(msgspec.Struct):
    assignments: dict[str, list[_Late]]


def _late(person: Person, days: int = 0) -> _Late:
    entry, student = person.entry, person.submitter
    keys = [*entry.logins] if entry else []
    if entry and entry.id_lasts:
        keys += [entry.id, person.id]
    elif not entry and not (student and student.system == "moodle"):
        keys.append(person.id)
    return _Late(person.name, tuple(sorted(set(map(loosely, keys)))), days)


class SlipDays:
    def __init__(self, course: Course, assignment: Assignment, people: Collection[Person]) -> None:
        self._path = course.path.with_suffix(".slip-days.json")
        self._allowance, self._assignment = assignment.term_slip_days, assignment
        place = course.assignments.index(assignment)
        self._earlier = [each for each in course.assignments[:place] if each.late.slip_days]
        self._later = [each for each in course.assignments[place + 1 :] if each.late.slip_days]
        try:
            kept = read_checked(self._path, _LedgerFile)
        except Damaged:
            announce(f"{self._path} is damaged. Grading each assignment again, in order, mends it.")
            kept = None
        self._ledger = kept.assignments if kept else {}
        self._people = [_late(each) for each in people]
        recorded = (late for each in self._earlier for late in self._ledger.get(each.id, ()))
        # Ids differ from one course system to the next. These can be told only by their names.
        self._unmatched = {late for late in recorded if not any(map(late.is_about, self._people))}

    def strangers(self) -> list[str]:
        """Those who were late before, and are not in this class by id or by name."""
        lost = (late for late in self._unmatched if not any(map(late.has_name_of, self._people)))
        return sorted({late.name for late in lost})

    def spend(self, person: Person, lateness: Lateness) -> tuple[Lateness, str]:
        """Earlier assignments have the first call on them. Also returns any doubt."""
        left, asked, doubt = self._allowance, _late(person), ""
        for each in self._earlier:
            recorded = self._ledger.get(each.id, ())
            own = [late for late in recorded if late.is_about(asked)]
            if not own and (
                own := [o for o in recorded if o in self._unmatched and o.has_name_of(asked)]
            ):
                doubt = f"the slip days spent on {each.id} were matched by name alone"
            left -= min(left, own[0].days if own else 0, each.late.slip_days)
        spent = min(left, lateness.days or 0, self._assignment.late.slip_days)
        unknown = ", ".join(each.id for each in self._earlier if each.id not in self._ledger)
        if unknown and spent:
            doubt = f"may have no slip days left; grade {unknown} first"
        return replace(
            lateness, slip_days=spent, slip_days_left=left - spent
        ), doubt if lateness.days else ""

    def save(self, days_late: Mapping[Person, int]) -> list[str]:
        """Returns the later assignments that must be graded again for this."""
        now = [_late(person, days) for person, days in days_late.items()]
        before = self._ledger.get(self._assignment.id, [])
        others = [each for each in before if not any(each.is_about(new) for new in now)]
        after = self._ledger[self._assignment.id] = [*others, *(each for each in now if each.days)]
        write_checked(self._path, _LedgerFile(self._ledger))
        changed = set(before) != set(after)
        return [each.id for each in self._later if changed and each.id in self._ledger]
