"""Every sample program gives its finding on its marked lines, and no right program gives any."""

import functools
import os
import re
from pathlib import Path

import pytest
from programs import CASES, MISTAKES, PROGRAMS, all_mistakes_in_one

from warpbook.base.architecture import Arch
from warpbook.base.sources import Source
from warpbook.diagnostics import render_text
from warpbook.grading.whole_program import build_program, run_program
from warpbook.records.options import ProcessOptions
from warpbook.toolchain.session import Session

SNAPSHOTS = Path(__file__).with_name("snapshots")
OPPOSITE_SEED = 1  # It starts the second of two blocks first.


@functools.cache
def simulator():
    return Session.open("sim")


@functools.cache
def built(source, arch=None):
    return build_program(simulator(), [source], arch=arch, pre_run=True)


def run_mistake(sample, *defines):
    source = Source(PROGRAMS / "mistakes/all.cu", all_mistakes_in_one(), defines=defines)
    return run_program(simulator(), built(source, Arch.parse("90a")), [sample.name])


def run_case(sample, seed=0):
    # Lower limits are reached sooner. One endless loop shows that the usual ones end it too.
    is_long = sample.kinds & {"hang", "hang/no-progress", "unsupported"} or "long" in sample.name
    hurry = is_long and sample.name != "stride_of_zero"
    options = ProcessOptions(limit_scale=0.05 if hurry else 1, seed=seed)
    return run_program(simulator(), built(Source.read(sample.file)), [sample.name], options)


def shown(outcome):
    return "\n\n".join(map(render_text, [*outcome.unsupported, *outcome.findings]))


def assert_right(outcome):
    assert shown(outcome) == ""
    assert outcome.exit_code == 0


def first_of(outcome, sample):
    listed = getattr(outcome, sample.listed_in)
    assert listed, shown(outcome)
    return listed[0]


def assert_as_marked(outcome, sample):
    if not sample.kinds:
        assert [note.problem for note in outcome.notes if note.kind == "race"] in (
            [],
            ["same-value"],
        )
        return assert_right(outcome)
    if sample.listed_in == "notes" and sample in CASES:
        assert_right(outcome)
    unexpected = outcome.findings if sample.listed_in == "unsupported" else outcome.unsupported
    assert not unexpected, shown(outcome)
    first = first_of(outcome, sample)
    assert {first.kind, f"{first.kind}/{first.problem}"} & sample.kinds, shown(outcome)
    assert first.file == str(sample.file), shown(outcome)
    assert first.line in sample.lines, shown(outcome)
    assert first.remarks[-1].title == "try"
    return None


@pytest.mark.parametrize("sample", MISTAKES, ids=str)
def test_mistake(sample):
    assert_as_marked(run_mistake(sample), sample)


@pytest.mark.parametrize("sample", [sample for sample in MISTAKES if sample.kinds], ids=str)
def test_wording(sample, monkeypatch):
    """After a deliberate change, UPDATE_SNAPSHOTS=1 writes the snapshots anew."""
    outcome = run_mistake(sample)
    monkeypatch.chdir(sample.file.parent)
    text = re.sub(
        r"address 0x[0-9a-f]+", "address 0x...", render_text(first_of(outcome, sample), 100)
    )
    snapshot = SNAPSHOTS / f"{sample.name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text + "\n")
    assert text + "\n" == snapshot.read_text()


@pytest.mark.parametrize("sample", MISTAKES, ids=str)
def test_fixed_mistake(sample, capfd):
    assert_right(run_mistake(sample, "FIXED"))
    assert capfd.readouterr().out == "ok\n"


@pytest.mark.parametrize("sample", CASES, ids=str)
def test_case(sample):
    assert_as_marked(run_case(sample), sample)


@pytest.mark.parametrize("sample", [s for s in CASES if s.file.stem == "memory_model"], ids=str)
def test_case_in_another_order(sample):
    assert_as_marked(run_case(sample, seed=OPPOSITE_SEED), sample)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("default_stream_captured", "the legacy default stream cannot be captured"),
        ("stale_graph", "the graph `frame` uses"),
        ("packed_texture_rows", "a multiple of 32 bytes, and this one is 132"),
        ("host_assert", "an assert in the host code failed"),
    ],
)
def test_a_host_side_message_names_the_cause(name, words):
    [sample] = [each for each in CASES if each.name == name]
    assert words in run_case(sample).findings[0].message
