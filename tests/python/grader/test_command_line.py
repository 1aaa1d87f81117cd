import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from students import BROKEN, LAUNCHER, RIGHT, ROOT, UNGUARDED

from warpbook.cli import command_names
from warpbook.content.stubs import stub_of
from warpbook.student.editor import write_editor_settings


def test_list_json_names_each_students_file(student, catalogue):
    data = json.loads(student.run("list", "--json").stdout)
    assert data["format"] == 1
    assert [each["id"] for each in data["exercises"]] == [exercise.id for exercise in catalogue]
    assert all(Path(each["path"]).name == f"{each['id']}.cu" for each in data["exercises"])
    assert all(each["chapter"] and each["title"] for each in data["exercises"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "vektor_add"], "Did you mean vector_add?"),
        (["check", "02_indexing"], "is a chapter.\nName one of vector_add, "),
        (["grade", "--solutions", "--submission", "."], "cannot be used together"),
        (["grade", "--submission", "nowhere.zip"], "nowhere.zip"),
        (["grade", "--json", "exercises"], "is a folder"),
        (["grade", "--json", "mine.cu"], "would replace mine.cu"),
        (["grade", "--backend", "cpu"], "cpu"),
        (["debug", "--thread", "one"], "--thread takes"),
        (["solution", "vector_add"], "--force"),
        (["grade-class", "in", "--out", "out", "--slurm-option", "time=5"], "--executor slurm"),
        (["chek"], "chek"),
    ],
)
def test_wrong_use_names_the_cause(student, arguments, cause):
    done = student.run(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("jobs", ["-1", "2.5", "all", "²"])
def test_a_bad_number_of_jobs_is_named(student, jobs):
    done = student.run("check", "vector_add", WARPBOOK_JOBS=jobs)
    assert done.returncode == 2 and "WARPBOOK_JOBS must be a whole number" in done.stderr


def test_a_missing_toolkit_is_a_short_message(student, tmp_path):
    missing = {"WARPBOOK_NVCC": "/no/such/nvcc", "WARPBOOK_BUILD_DIR": str(tmp_path / "build")}
    done = student.run("check", "vector_add", **missing)
    assert done.returncode == 2
    assert "/no/such/nvcc" in done.stderr and len(done.stderr.splitlines()) == 2


def test_a_wrong_toolkit_leaves_the_build_as_it_was(student, session):
    before = session.build.cache_variables()
    assert student.run("check", "vector_add", WARPBOOK_NVCC="/no/such/nvcc").returncode == 2
    assert session.build.cache_variables() == before


def test_doctor_gives_each_problem_a_remedy(student):
    done = student.run("doctor", WARPBOOK_NVCC="/no/such/nvcc", CXX="no-such-compiler")
    assert done.returncode == 1
    assert re.search(r"problem +CUDA toolkit .*\n +Correct it", done.stdout)
    assert re.search(r"problem +C\+\+ compiler .*\n +Install GCC", done.stdout)


def test_without_a_terminal_the_state_is_printed_once(student, catalogue):
    done = student.run()
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(catalogue.exercises[0].id)
    assert "Not started" in done.stdout and "0 of" in done.stdout


def test_hints_start_from_the_finding_and_come_one_at_a_time(student, exercise):
    student.save(UNGUARDED)
    said = [student.run("hint", "vector_add").stdout for _ in range(3)]
    assert exercise.finding_hints["out-of-bounds"] in said[0] and exercise.hints[0] not in said[0]
    assert exercise.hints[0] in said[1] and exercise.hints[1] not in said[1]
    assert exercise.hints[1] in said[2] and exercise.hints[2] not in said[2]


def test_solution_is_a_diff_against_the_students_file(student):
    student.save(BROKEN)
    shown = student.run("solution", "vector_add", "--force").stdout
    assert "-  if (i < n) c[i] = a[i] + bb[i];" in shown and "\n+" in shown
    assert student.file.read_text() == BROKEN


def test_reset_keeps_every_version_byte_for_byte(student, exercise):
    versions = {RIGHT.encode("utf-16"), b"\xff not text \0"}
    for version in versions:
        student.save(version)
        assert student.run("reset", "vector_add").returncode == 0
        assert student.file.read_bytes() == stub_of(exercise)
    assert {file.read_bytes() for file in student.workspace.state.glob("backups/*")} == versions


def test_a_damaged_progress_file_is_rebuilt_from_the_answers(student):
    student.save(RIGHT)
    student.workspace.state.mkdir()
    (student.workspace.state / "progress.json").write_text('{"format": 1, "exer')
    assert re.search(r"vector_add +passed +[\d.]+x modelled", student.run("list").stdout)
    assert student.run("list").stderr == ""
    assert "@@" in student.run("solution", "vector_add").stdout


def test_progress_is_rebuilt_on_the_chosen_back_end(student):
    student.workspace.state.mkdir()
    (student.workspace.state / "progress.json").write_text("")
    done = student.run("list", WARPBOOK_BACKEND="gpu", CUDA_VISIBLE_DEVICES="")
    assert "no NVIDIA GPU answers" in done.stderr


def test_the_shell_completes_exercise_names(student):
    words = {"COMP_WORDS": "warpbook check vector_a", "COMP_CWORD": "2"}
    assert student.run(_WARPBOOK_COMPLETE="complete_bash", **words).stdout.split() == ["vector_add"]


def test_help_lists_every_command_without_importing_the_grader():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", LAUNCHER[1], "--help"], capture_output=True, text=True
    )
    assert [name for name in command_names() if f"  {name} " not in done.stdout] == ["cmake"]
    assert "warpbook.grading" not in done.stderr
    groups = re.split(r"^For (students|instructors|scripts):$", done.stdout, flags=re.MULTILINE)
    listed = dict(zip(groups[1::2], groups[2::2], strict=True))
    assert "  hint " in listed["students"] and "  export " in listed["instructors"]
    assert "  grade " in listed["scripts"]
    assert "..." not in "".join(listed.values())


@pytest.mark.parametrize(("platform", "advice"), [("win32", "WSL 2"), ("darwin", "dev container")])
def test_other_systems_get_directions(platform, advice):
    code = f"import runpy, sys; sys.platform = {platform!r}\n"
    code += "runpy.run_path('warpbook', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2 and advice in done.stderr


@pytest.mark.skipif(
    not any(Path(p, "clangd").exists() for p in os.get_exec_path()), reason="no clangd"
)
def test_clangd_understands_an_answer(student, workspace, catalogue, session):
    write_editor_settings(workspace, catalogue, session.toolchain)
    student.save(BROKEN)
    argv = ["clangd", f"--check={student.file}", "--check-lines=1"]
    log = subprocess.run(argv, capture_output=True, text=True).stderr
    (error,) = [line for line in log.splitlines() if line.startswith("E[")]
    assert "undeclared identifier 'bb'" in error
