"""A program written against a release keeps working."""

import json

import pytest
from releases import ROOT, fields, read_json, warpbook
from surface import surface


@pytest.fixture(scope="module")
def today():
    return surface(ROOT)


@pytest.mark.parametrize("part", ["variables", "cmake_options", "headers"])
def test_no_name_is_gone(release, today, part):
    assert set(read_json(release / "surface.json")[part]) - set(today[part]) == set()


def test_each_command_keeps_its_flags(release, today):
    for name, flags in read_json(release / "surface.json")["commands"].items():
        assert set(flags) - set(today["commands"][name]) == set(), name


def test_each_exercise_keeps_its_place_and_signatures(release, today):
    released = read_json(release / "surface.json")["exercises"]
    assert {path: today["exercises"].get(path) for path in released} == released


RACE = ROOT / "tests/programs/mistakes/race--missing-syncthreads.cu"
COMMANDS = {
    "list": (0, ["--json"]),
    "grade": (1, ["vector_add", "--seed", "7", "--json", "-"]),
    "run": (1, [RACE, "--json", "-"]),
    "verify": (0, ["hello_threads", "--solutions-only", "--json", "-"]),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_json_keeps_its_fields(release, command):
    status, arguments = COMMANDS[command]
    printed = warpbook(release / "workbook", command, *arguments, status=status).stdout
    document = json.loads(printed[printed.index("{") :])  # A program's own output comes first.
    assert fields(read_json(release / "json" / f"{command}.json")) - fields(document) == set()
