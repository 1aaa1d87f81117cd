import json
import subprocess
import sys
from dataclasses import replace

import pytest
from students import RIGHT, ROOT, wait_until

from warpbook.base.errors import WarpbookError
from warpbook.grading.results import ExerciseResult, StageResult
from warpbook.student import progress, study

COUNTER = """
import sys
from pathlib import Path
from warpbook.student import progress
from warpbook.base.workspace import Workspace
workspace = Workspace.at(Path(sys.argv[1]), Path(sys.argv[2]))
for _ in range(int(sys.argv[3])):
    with progress.editing(workspace) as known:
        known.exercises.setdefault("vector_add", progress.Entry()).hints_shown += 1
"""


def count_hints(workspace, times):
    argv = [sys.executable, "-c", COUNTER, ROOT, workspace.work, str(times)]
    return subprocess.Popen(argv, cwd=ROOT / "grader")


def store(workspace, content):
    workspace.state.mkdir(exist_ok=True)
    (workspace.state / "progress.json").write_text(content)


def test_two_copies_lose_none_of_each_others_changes(workspace, exercise):
    assert [copy.wait() for copy in [count_hints(workspace, 25), count_hints(workspace, 25)]] == [
        0,
        0,
    ]
    assert progress.load(workspace).entry(exercise).hints_shown == 50


def test_a_kill_leaves_the_file_whole_and_unlocked(workspace, exercise):
    writer = count_hints(workspace, 10**6)
    wait_until(lambda: progress.load(workspace).entry(exercise).hints_shown > 5)
    writer.kill()
    writer.wait()
    with progress.editing(workspace) as known:
        assert not known.rebuilding and known.entry(exercise).hints_shown > 5


def test_format_1_opens_and_a_pass_holds_only_for_its_text(workspace, exercise):
    entry = {
        "status": "passed",
        "digest": progress.digest_of(RIGHT),
        "best_speedups": {"measured": 9},
    }
    data = {"format": 1, "current": "", "rebuilding": False, "exercises": {"vector_add": entry}}
    store(workspace, json.dumps(data))
    known = progress.load(workspace)
    assert known.status(exercise) == "not-started"
    exercise.answer.write_text(RIGHT, newline="\r\n")
    assert known.status(exercise) == "passed"
    exercise.answer.write_text(RIGHT.replace("+ b", "- b"))
    assert known.status(exercise) == "edited"


def test_a_pass_holds_only_for_the_headers_that_it_was_given_with(workspace, exercise):
    header = exercise.answer.with_name("kernel.cuh")
    header.write_text(RIGHT)
    exercise.answer.write_text(text := '#include "kernel.cuh"\n')
    passed = ExerciseResult(exercise.id, "", "passed", 100, 100, "sim", 1, exercise.answer)
    headers = progress.headers_digest_of(exercise, text, exercise.answer)
    passed = replace(passed, digest=progress.digest_of(text), headers_digest=headers)
    progress.record(workspace, exercise, passed)
    header.write_text(RIGHT, newline="\r\n")
    assert progress.load(workspace).status(exercise) == "passed"
    header.write_text(RIGHT.replace("+ b", "- b"))
    assert progress.load(workspace).status(exercise) == "edited"


def test_a_header_saved_during_a_check_does_not_get_its_pass(session, exercise):
    header = exercise.answer.with_name("kernel.cuh")
    header.write_text(RIGHT)
    exercise.answer.write_text('#include "kernel.cuh"\n')

    def save_once_built(update):
        if update == StageResult("builds", "passed"):
            header.write_text(RIGHT.replace("+ b", "- b"))

    assert study.check(session, exercise, listener=save_once_built).status == "passed"
    assert progress.load(session.workspace).status(exercise) == "edited"
    header.write_text(RIGHT)
    assert progress.load(session.workspace).status(exercise) == "passed"


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1}', "\0\0", '{"format": "1"}'])
def test_a_damaged_file_is_kept_aside(workspace, exercise, content):
    store(workspace, content)
    progress.set_current(workspace, exercise)
    assert progress.load(workspace).rebuilding
    assert [file.read_text() for file in workspace.state.glob("*.damaged-*")] == [content]


def test_a_newer_format_is_left_alone(workspace, exercise):
    store(workspace, '{"format": 2}')
    with pytest.raises(WarpbookError, match="newer warpbook"):
        progress.set_current(workspace, exercise)
    assert (workspace.state / "progress.json").read_text() == '{"format": 2}'
