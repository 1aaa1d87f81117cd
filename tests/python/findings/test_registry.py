"""Everything that depends on harness/protocol/findings.json agrees with it."""

import os
import re
from pathlib import Path

import pytest

from warpbook.diagnostics import KINDS, diagnose
from warpbook.diagnostics.case import Case
from warpbook.diagnostics.places import Locator
from warpbook.records.findings import FindingRecord, facts_of, registry

MANUAL = Path(__file__).parents[3] / "docs/records.md"
PROBLEMS = [(kind, each) for kind, spec in registry().kinds.items() for each in spec.problems]


def record(kind, problem, **facts):
    return FindingRecord(kind, problem, sites=(), facts=facts, count=1)


@pytest.mark.parametrize(("kind", "problem"), PROBLEMS)
def test_each_problem_has_words_with_all_its_facts_and_with_none(kind, problem):
    facts = {name: "x" if each == "text" else 1 for name, each in facts_of(kind).items()}
    for finding in (record(kind, problem), record(kind, problem, **facts)):
        found = diagnose(finding, [])
        assert found.message and "{" not in found.message
        assert found.remarks[-1].title == "try"


def test_each_kind_has_a_page():
    assert set(registry().kinds) <= set(KINDS)


def test_each_fact_has_one_type_and_some_kind_that_uses_it():
    typed = [name for names in registry().facts.values() for name in names]
    assert sorted(typed) == sorted({name for kind in registry().kinds for name in facts_of(kind)})


def test_each_note_is_one_of_its_kinds_problems():
    for spec in registry().kinds.values():
        assert {*spec.notes, *spec.notes_in_whole_programs} <= set(spec.problems)


@pytest.mark.parametrize(
    ("kind", "problem", "facts", "complaint"),
    [
        ("rase", "read-write", {}, "no finding rase/read-write"),
        ("race", "read-wirte", {}, "no finding race/read-wirte"),
        ("race", "read-write", {"ofset": 4}, "no fact called ofset"),
        ("race", "read-write", {"depth": 4}, "no fact called depth"),
        ("race", "read-write", {"offset": "4"}, "offset must be a number"),
    ],
)
def test_a_record_outside_the_registry_is_refused(kind, problem, facts, complaint):
    with pytest.raises(ValueError, match=complaint):
        record(kind, problem, **facts)


@pytest.mark.parametrize(
    ("read", "fact"),
    [(Case.text, "bufer"), (Case.number, "buffer"), (Case.flag, "offset"), (Case.has, "depth")],
)
def test_wording_that_asks_for_a_wrong_fact_raises(read, fact):
    with pytest.raises(KeyError, match=fact):
        read(Case.read(record("race", "read-write"), Locator([])), fact)


def table():
    def code(names):
        return " ".join(f"`{name}`" for name in names)

    rows = ["| Kind | Problems | Only notes | Its own facts |", "|---|---|---|---|"]
    for kind, spec in registry().kinds.items():
        failures = [each for each in spec.problems if each not in spec.notes]
        notes = code(spec.notes) + "".join(
            f"`{each}`, in a whole program" for each in spec.notes_in_whole_programs
        )
        rows.append(f"| `{kind}` | {code(failures)} | {notes} | {code(spec.facts)} |")
    return "".join(f"{row}\n" for row in rows)


def test_the_manuals_table_is_the_registry():
    """UPDATE_SNAPSHOTS=1 writes it anew."""
    current = re.sub(r"\| Kind \|.*\n(\|.*\n)*", table(), MANUAL.read_text())
    if os.environ.get("UPDATE_SNAPSHOTS"):
        MANUAL.write_text(current)
    assert table() in MANUAL.read_text()
