"""A launch that is merely long is our limit, and says how far it has come."""

import re

from programs import CASES
from test_finding_kinds import built, simulator

from warpbook.base.sources import Source
from warpbook.diagnostics import render_text
from warpbook.grading import long_runs
from warpbook.grading.whole_program import run_program
from warpbook.records.options import ProcessOptions

[LONG_LOOP] = [each for each in CASES if each.name == "long_counted_loop"]


def run_long_loop(limit_scale):
    program = built(Source.read(LONG_LOOP.file))
    options = ProcessOptions(limit_scale=limit_scale, device_memory=2**50)
    return run_program(simulator(), program, [LONG_LOOP.name], options)


def test_the_scale_that_is_named_does_suffice():
    refused = run_long_loop(0.001)
    assert not refused.findings
    [limit] = refused.unsupported
    text = render_text(limit, 200)
    needed = int(re.search(r"needs about ([\d,]+)", text)[1].replace(",", ""))
    assert "`--limit-scale 1` should do" in text

    enough = run_long_loop(1.25 * needed / 2e9)
    assert (enough.exit_code, enough.findings, enough.unsupported) == (0, [], [])
    assert run_long_loop(0.75 * needed / 2e9).unsupported


def test_progress_is_shown_only_while_the_simulator_makes_some(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(long_runs, "SECONDS_BETWEEN_LINES", 0)
    path = tmp_path / "progress"
    lines = long_runs.ProgressLines(path)
    lines.tick()
    path.write_text('{"launch": 3, "kernel": "darts(int)", "percent": 40}\n{"launch": 4, "ke')
    lines.tick()
    lines.tick()
    [line] = capfd.readouterr().err.splitlines()
    assert line.endswith(" s: launch 3, darts, about 40% done.")
