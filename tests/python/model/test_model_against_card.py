"""The counters and the cost model, against what benchmarks/calibration recorded on an H100."""

import functools
import itertools
import json
import runpy
import statistics
from pathlib import Path
from types import SimpleNamespace

import pytest

CALIBRATION = Path(__file__).parents[3] / "benchmarks" / "calibration"
compare = SimpleNamespace(**runpy.run_path(str(CALIBRATION / "compare.py")))
timings = functools.cache(compare.timings)

# Off by more than a factor of two. docs/cost-model.md gives the causes.
KNOWN_MISSES = {"strided writes: stride 32", "get and give back 4 KB: device"}


def test_the_six_counters_equal_nsight_computes(tmp_path):
    report = tmp_path / "report.json"
    names = compare.simulate("patterns", {"report": str(report), "checks": False})
    launches = json.loads(report.read_text())["launches"]
    for name, launch, measured in zip(names, launches, compare.recorded("patterns"), strict=True):
        counted = {key: launch["counters"][key] for key in measured if key != "case"}
        assert {"case": name, **counted} == measured


@pytest.mark.parametrize("program", ["micro", "techniques", "transfers"])
def test_the_times_that_the_model_was_fitted_to(program):
    errors = {
        f"{row.group}: {row.case}": compare.factor(row.measured, row.modelled)
        for row in timings(program)
    }
    assert len(errors) == len(compare.recorded(program))
    assert {name for name, error in errors.items() if error > 2} == KNOWN_MISSES & set(errors)
    assert statistics.median(errors.values()) < 1.15


def test_tensor_kernels_are_timed_within_half_and_large_steps_are_in_order():
    rows = timings("tensor")
    assert len(rows) == len(compare.recorded("tensor"))
    assert [row.case for row in rows if compare.factor(row.measured, row.modelled) > 1.5] == []
    for slow, fast in itertools.permutations(rows, 2):
        if (
            slow.group == fast.group
            and "product" in slow.group
            and slow.measured > 1.3 * fast.measured
        ):
            assert slow.modelled > fast.modelled, (slow.case, fast.case)


def test_nine_of_ten_held_out_speedups_are_within_a_factor_of_two():
    pairs = compare.pairs(timings("held_out"))
    assert len(pairs) >= 20
    assert len([pair for pair in pairs if pair.error > 2]) <= len(pairs) / 10


def test_a_change_that_gains_nothing_is_modelled_as_no_gain():
    pairs = compare.pairs(timings("held_out") + timings("techniques"))
    level = [pair for pair in pairs if pair.measured < compare.NO_GAIN]
    assert len(level) >= 10
    assert [pair for pair in level if pair.modelled >= compare.LEAST_THRESHOLD] == []


def test_a_sample_of_blocks_gives_the_time_of_the_whole_grid():
    groups = ["transpose", "histogram", "stencil of radius 1"]
    sampled = {(row.group, row.case): row.report for row in timings("techniques")}
    compared = 0
    for row in map(json.loads, compare.simulate("techniques", {"checks": False}, groups)):
        whole, part = row["report"], sampled[row["group"], row["case"]]
        assert not whole["sampled"]
        if part["sampled"]:
            compared += 1
            assert part["modelled_seconds"] == pytest.approx(whole["modelled_seconds"], rel=0.15)
    assert compared >= 5
