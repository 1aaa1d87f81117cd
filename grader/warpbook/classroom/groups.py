"""A groups file: a CSV with a row for each member, so that all get their group's mark."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from warpbook.base.errors import WarpbookError
from warpbook.classroom.download import Student
from warpbook.classroom.gradebook import Gradebook
from warpbook.classroom.roster import Person, Roster
from warpbook.classroom.sheet import Row, Sheet, cell, plain

_GROUP = ("group", "group_name", "group name", "team")
# The surest first. These are the headings of Canvas's and Moodle's own files, and obvious ones.
_MEMBER = (
    *("canvas_user_id", "id", "identifier", "login_id", "username", "email address", "email"),
    *("user_id", "student", "member", "name", "full name"),
)
_NO_GROUP = ("", "default group")  # The second is Moodle's word for it.

Member = Sequence[str]  # The keys by which one person may be found.
Groups = Mapping[str, Sequence[Member]]


def _is_groups_header(header: Row, _rows: list[Row]) -> bool:
    headings = set(map(plain, header))
    return bool(headings.intersection(_GROUP) and headings.intersection(_MEMBER))


def read_groups(path: Path) -> Groups:
    if (sheet := Sheet.read(path, _is_groups_header)) is None:
        raise WarpbookError(
            f"{path} is not a groups file.",
            "It needs the header `group,student`, and then a row for each member.",
        )
    groups: dict[str, list[Member]] = {}
    spellings: dict[str, str] = {}
    group_column, member_columns = sheet.column(*_GROUP), sheet.columns(*_MEMBER)
    for row in (row for row in sheet.rows if row != sheet.header):
        name = cell(row, group_column)
        keys = [re.sub(r"^Participant |(?<=\d)\.0$", "", cell(row, n)) for n in member_columns]
        if plain(name) not in _NO_GROUP and any(keys):
            name = spellings.setdefault(plain(name), name)
            groups.setdefault(name, []).append([key for key in keys if key])
    if not groups:
        raise WarpbookError(f"{path} puts nobody in a group.")
    return groups


def names_a_group(gradebook: Gradebook, students: Sequence[Student]) -> bool:
    """Whether it is Moodle's worksheet of a group assignment, and so says who is in which."""
    column = gradebook.sheet.column(*_GROUP) if gradebook.system == "moodle" else None
    groups = {plain(cell(row, column)) for row in gradebook.sheet.rows}.difference(_NO_GROUP)
    return any(plain(student.name) in groups for student in students)


def _is_group_itself(person: Person, group: str) -> bool:
    """Canvas also names a group's files for the group, but gives them the id of a member."""
    own = person.own
    return bool(own and own.system != "canvas" and plain(own.name) == plain(group))


def _find(keys: Member, roster: Roster) -> Person | None:
    return next((found[0] for key in keys if len(found := roster.find(key)) == 1), None)


def _share_submission(group: str, members: Sequence[Person], handed_in: Sequence[Student]) -> None:
    newest = max(handed_in, key=lambda each: each.recency, default=None)
    for member in members:
        member.submitter = newest
        if newest and len(handed_in) > 1:
            ids = ", ".join(each.id for each in handed_in)
            member.remarks.append(f"{group} has submissions from {ids}; graded {newest.id}'s")


def with_groups(roster: Roster, groups: Groups, path: Path) -> Roster:
    whole = {name: [p for p in roster.people if _is_group_itself(p, name)] for name in groups}
    people = Roster(set(roster.people).difference(*whole.values()))
    has_gradebook = any(person.entry for person in people.people)
    strangers: dict[str, Person] = {}
    for name, listed in groups.items():
        members: list[Person] = []
        for keys in listed:
            if (member := _find(keys, people)) is None:
                member = strangers.setdefault(keys[0], Person(keys[0], keys[-1]))
                member.remarks = [f"is in {path.name}, but not in the gradebook"] * has_gradebook
            if member.group not in ("", name):
                raise WarpbookError(f"{path} puts {keys[0]} in both {member.group} and {name}.")
            members += [] if member.group else [member]
            member.group = name
        handed_in = [each.own for each in (*whole[name], *members) if each.own]
        _share_submission(name, members, handed_in)
    return Roster([*people.people, *strangers.values()])
