"""Who is in the class: the download's students, joined with the gradebook's rows."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from warpbook.base.errors import WarpbookError
from warpbook.classroom.download import Student
from warpbook.classroom.gradebook import Entry, Gradebook
from warpbook.classroom.sheet import plain

T = TypeVar("T")


def loosely(key: str) -> str:
    """A spreadsheet drops an id's leading zeros."""
    return re.sub(r"^0+(?=\d+$)", "", plain(key))


def given_name_first(name: str) -> str:
    """Canvas writes "Family, Given"."""
    family, _, given = name.partition(",")
    return plain(f"{given} {family}")


class Index(Generic[T]):
    """Finds items by their keys. An exact key beats a loose one, and an id beats an alias."""

    def __init__(
        self, items: Iterable[T], id_of: Callable[[T], str], aliases: Callable[[T], Iterable[str]]
    ) -> None:
        self._tiers: tuple[dict[str, list[T]], ...] = ({}, {}, {})
        for item in items:
            keys = ({id_of(item)}, {loosely(id_of(item))}, set(map(loosely, aliases(item))))
            for tier, own in zip(self._tiers, keys, strict=True):
                for key in own - {""}:
                    tier.setdefault(key, []).append(item)

    def with_id(self, key: str) -> list[T]:
        return self._tiers[0].get(key) or self._tiers[1].get(loosely(key), [])

    def find(self, key: str) -> list[T]:
        return self.with_id(key) or self._tiers[2].get(loosely(key), [])


@dataclass(eq=False)
class Person:
    """One row of the reports."""

    id: str
    name: str
    own: Student | None = None  # What they handed in themselves.
    submitter: Student | None = None  # Whose files are graded: their own, or their group's.
    entry: Entry | None = None
    why_no_entry: str = "matches no row"
    group: str = ""
    remarks: list[str] = field(default_factory=list)

    @property
    def aliases(self) -> list[str]:
        entry = self.entry
        listed = [entry.id, *entry.logins, *entry.registry_ids] if entry else []
        return [
            self.name,
            given_name_first(self.name),
            *([self.own.name] if self.own else []),
            *listed,
        ]


class Roster:
    def __init__(self, people: Iterable[Person]) -> None:
        self.people = sorted(people, key=lambda each: (each.name.casefold(), each.id))
        self._index = Index(self.people, lambda each: each.id, lambda each: each.aliases)
        self._groups = Index(self.people, lambda each: each.group, lambda _: ())

    def find(self, key: str) -> list[Person]:
        return self._index.find(key)

    def named(self, key: str) -> list[Person]:
        """One person, or a group's members, or nobody. Raises if it could be several people."""
        if len(found := self.find(key)) > 1:
            ids = " or ".join(each.id for each in found)
            raise WarpbookError(f"several students are called {key}; use {ids}.")
        return found or self._groups.find(key)

    def pick(self, keys: Sequence[str]) -> list[Person]:
        for key in keys:
            if not self.named(key):
                known = [word for person in self.people for word in (person.id, person.name)]
                nearest = difflib.get_close_matches(key, known, n=1)
                remedy = f"Did you mean {nearest[0]}?" if nearest else ""
                raise WarpbookError(f"there is no student {key}.", remedy)
        return [person for key in keys for person in self.named(key)]


def _share_a_word(one: str, other: str) -> bool:
    return not set(re.findall(r"\w+", plain(one))).isdisjoint(re.findall(r"\w+", plain(other)))


def _entries_of(student: Student, system: str, index: Index[Entry]) -> list[Entry]:
    if student.system == "folder":
        return index.find(student.id)
    if student.system != system:  # One system's numbers mean nothing in another.
        return []
    found = index.with_id(student.id)
    if system == "moodle":  # It numbers groups and participants in the same way.
        return [each for each in found if not each.name or _share_a_word(each.name, student.name)]
    return found


def roster_of(
    students: Sequence[Student], gradebook: Gradebook | None, groups: Iterable[str] = ()
) -> Roster:
    """A submission in the name of one of `groups` is nobody's own, unless its id is a member's."""
    people = [Person(each.id, each.name, each, each) for each in students]
    if gradebook is None:
        return Roster(people)
    index = Index(
        gradebook.entries,
        lambda each: each.id,
        lambda each: (*each.logins, *each.registry_ids, each.name, given_name_first(each.name)),
    )
    group_names = set(map(plain, groups))
    matches = [
        []
        if each.system != "canvas" and plain(each.name) in group_names
        else _entries_of(each, gradebook.system, index)
        for each in students
    ]
    claims = Counter(entry.number for entries in matches for entry in entries)
    for person, entries in zip(people, matches, strict=True):
        if len(entries) == 1 and claims[entries[0].number] == 1:
            person.entry, person.name = entries[0], entries[0].name or person.name
        elif entries:
            person.why_no_entry = "has no row that is theirs alone"
        elif gradebook.system == "moodle" and (rows := index.with_id(person.id)):
            person.why_no_entry = f"matches no row, as that number's has the name {rows[0].name}"
    taken = {each.id for each in people if plain(each.name) not in group_names or each.entry}
    for entry in (each for each in gradebook.entries if not claims[each.number]):
        free_id = f"row {entry.number + 1}" if entry.id in taken else entry.id
        taken.add(free_id)
        people.append(Person(free_id, entry.name or entry.id, entry=entry))
    return Roster(people)
