"""Whatever goes wrong with the machine, a mark ends equal to a clean run's, or is empty."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from class_folders import ROOT, write

from warpbook.base.errors import Cause
from warpbook.diagnostics import Diagnostic
from warpbook.grading import batch
from warpbook.grading.results import Finding

CLASS = {"a_1_8_vector_add.cu": "right", "b_2_9_vector_add.cu": "slow"}
CLEAN = {"1": 100, "2": 70}
GRADEBOOK = "Student,ID,Section,Lab (1)\nA,1,S,{}\nB,2,S,{}\n"
KILLED = 99


@pytest.fixture
def grade(room):
    room.hand_in(CLASS)
    sheet = room.file("book.csv", GRADEBOOK.format("", ""))
    return lambda: room.grade("--gradebook", sheet, "--jobs", 1)


def assert_no_wrong_mark(room):
    if (room.out / "results.json").exists():
        assert all(total in (None, CLEAN[who]) for who, total in room.totals.items())
    if (room.out / "upload.csv").exists():
        allowed = itertools.product(("", 100), ("", 70))
        assert room.read("upload.csv") in [GRADEBOOK.format(*marks) for marks in allowed]


def assert_the_next_run_is_clean(room, grade):
    assert grade() == 1, room.said
    assert room.totals == CLEAN
    assert room.read("upload.csv") == GRADEBOOK.format(100, 70)
    assert [path for path in room.out.rglob("*") if path.suffix in (".tmp", ".partial")] == []


def with_fault_at(step, fault, room, grade):
    """Grades in a child, with `fault` just before its step-th change to the output folder.

    Returns what the child said, or None if the run has fewer steps.
    """
    changes = ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir")
    steps, said = itertools.count(), room.folder / "said"

    def audit(event, arguments):
        if event in changes and str(arguments[0]).startswith(str(room.out)):
            is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if not is_read and next(steps) == step:
                fault(arguments[0])

    said.write_text("")
    if (child := os.fork()) == 0:
        try:
            sys.addaudithook(audit)
            grade()
            said.write_text(room.said)
            os._exit(int(next(steps) > step))
        finally:
            os._exit(2)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 1, KILLED)
    return said.read_text() if status else None


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("fault", ["kill", "full disk", "truncation"])
def test_a_fault_at_each_step_of_a_run(room, grade, fault):
    def inject(path):
        if fault == "kill":
            os._exit(KILLED)
        if fault == "full disk":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        for stored in (*room.out.glob("students/**/*.*"), *room.out.glob("class.json")):
            if stored.is_file():
                os.truncate(stored, stored.stat().st_size // 2)

    for step in itertools.count():
        shutil.rmtree(room.out, ignore_errors=True)
        if (said := with_fault_at(step, inject, room, grade)) is None:
            break
        assert_no_wrong_mark(room)
        if fault == "full disk" and not (room.out / "upload.csv").exists():
            assert "is full" in said
            assert str(room.out) in said
        assert_the_next_run_is_clean(room, grade)
    assert step > 20


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"format": 1}', b"\0" * 50, None])
@pytest.mark.parametrize("name", ["class.json", "students/1/vector_add.json"])
def test_a_damaged_record_is_named_and_redone_with_the_same_seed(room, grade, name, damage):
    grade()
    seed, path = json.loads(room.read("results.json"))["seed"], room.out / name
    altered = path.read_bytes().replace(b'"seed": ', b'"seed": 1')
    path.write_bytes(altered if damage is None else damage)
    assert_the_next_run_is_clean(room, grade)
    assert f"{path} is damaged" in room.said
    assert room.graded == ([] if name == "class.json" else ["right"])
    assert json.loads(room.read("results.json"))["seed"] == seed


def test_a_truncated_kept_file_is_taken_from_the_download_again(room, grade):
    grade()
    kept = room.out / room.students["1"]["exercises"][0]["evidence"]["kept_file"]
    kept.write_text("ri")
    assert_the_next_run_is_clean(room, grade)
    assert f"{kept.parent} is damaged" in room.said
    assert kept.read_text() == "right"


TIME_LIMIT = Finding("correct", Diagnostic("hang", "still running", problem="time-limit"))


@pytest.mark.parametrize(
    "outcome",
    [
        {"status": "error", "cause": Cause.INTERNAL},
        {"status": "failed", "score": 0, "findings": (TIME_LIMIT,)},
    ],
)
def test_what_a_busy_machine_may_have_caused_is_tried_again(room, grade, monkeypatch, outcome):
    def badly_at_first(*arguments):
        result = really(*arguments)
        return replace(result, **outcome) if len(room.graded) == 1 else result

    really = batch.grade_answer
    monkeypatch.setattr(batch, "grade_answer", badly_at_first)
    assert_the_next_run_is_clean(room, grade)
    assert room.graded == ["right", "slow", "right"]


def test_a_real_compiler_in_trouble_and_a_truncated_cache(tmp_path, book):
    """Each run finds a different fault, and none of them may leave a zero."""
    write(tmp_path, {"class/a/hello_threads.cu": book.get("hello_threads").solution.read_bytes()})
    cache = tmp_path / "cache"
    # GCC starts its assembler through the PATH, which these scripts are put at the front of.
    names = ("as", f"{os.uname().machine}-linux-gnu-as")
    troubles = {
        "killed": "kill -9 $$",
        "out of memory": f'ulimit -v 3000; exec {shutil.which("as")} "$@"',
    }

    def total(trouble=None):
        path = os.environ["PATH"]
        if trouble:
            scripts = dict.fromkeys(names, f"#!/bin/sh\n{troubles[trouble]}\n")
            for script in write(tmp_path / "bin", scripts).iterdir():
                script.chmod(0o755)
            path = f"{tmp_path / 'bin'}:{path}"
        argv = [sys.executable, "-m", "warpbook", "grade-class", "class", "hello_threads"]
        variables = {"PATH": path, "WARPBOOK_CACHE_DIR": cache, "PYTHONPATH": ROOT / "grader"}
        argv += ["--out", "out", "--unconfined", "--student", "a"]
        subprocess.run(argv, cwd=tmp_path, env=os.environ | variables, check=False)
        return json.loads((tmp_path / "out/results.json").read_text())["students"][0]["total"]

    assert total() == 100
    products = [path for path in cache.rglob("*") if path.suffix in (".o", ".so", ".ptx")]
    assert products
    for path in products:
        os.truncate(path, path.stat().st_size // 2)
    assert [total("killed"), total("out of memory"), total()] == [None, None, 100]
