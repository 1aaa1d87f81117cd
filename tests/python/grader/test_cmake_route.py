"""Plain CMake and ctest, and an instructor's own books, on the build that `warpbook` uses."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from students import BROKEN, RIGHT, ROOT, UNGUARDED

from warpbook.content.catalogue import Catalogue
from warpbook.content.overlay import overlaid
from warpbook.content.stubs import is_untouched
from warpbook.grading.answer import grade_answer
from warpbook.handout.scaffold import scaffold
from warpbook.toolchain.build import BuildError
from warpbook.toolchain.session import Session


@pytest.fixture
def run(session, student):
    """Runs `cmake` or `ctest`."""
    programs = Path(session.build.cache_variables()["CMAKE_COMMAND"]).parent

    def run(program, *arguments):
        argv = [programs / program, *arguments]
        return subprocess.run(argv, env=student.environment, capture_output=True, text=True)

    return run


def test_ctest_passes_a_right_answer_and_says_why_a_wrong_one_fails(session, student, run):
    session.build.ensure("checks_vector_add")
    ctest = ("ctest", "--test-dir", session.build.folder, "--output-on-failure")
    for answer, passes, told in (
        (RIGHT, True, "100% tests passed"),
        (UNGUARDED, False, "error[out-of-bounds]"),
        (BROKEN, False, "vector_add.cu does not compile"),
    ):
        student.save(answer)
        done = run(*ctest, "-L", "^vector_add$")
        assert (done.returncode == 0, told in done.stdout) == (passes, True), done.stdout
    assert not (session.workspace.state / "progress.json").exists()


def test_plain_cmake_takes_extra_books_and_a_list_over_several_lines(
    session, catalogue, run, tmp_path
):
    own, build, answers = tmp_path / "own", tmp_path / "build", tmp_path / "answers"
    public, solved, _ = scaffold(own, catalogue, "90_extra", "mine")
    manifest = public / "exercise.toml"
    text = manifest.read_text().replace("safe = 10\n", "")
    manifest.write_text(text.replace("[weights]", 'libraries = [\n  "cufft",\n]\n[weights]'))
    answers.mkdir()
    (answers / "mine.cu").write_bytes((solved / "mine.cu").read_bytes())

    variables = session.build.cache_variables()
    kept = ("CMAKE_MAKE_PROGRAM", "CMAKE_CXX_COMPILER", "WARPBOOK_NVCC", "WARPBOOK_DOWNLOADS")
    settings = {name: variables[name] for name in kept}
    settings |= {
        "WARPBOOK_EXTRA_BOOKS": own,
        "WARPBOOK_ANSWERS": answers,
        "WARPBOOK_BACKEND": "sim",
    }
    options = [f"-D{name}={value}" for name, value in settings.items()]
    done = run("cmake", "-S", ROOT, "-B", build, "-G", variables["CMAKE_GENERATOR"], *options)
    assert done.returncode == 0, done.stderr

    listed = json.loads(run("ctest", "--test-dir", build, "--show-only=json-v1").stdout)["tests"]
    ids = {"mine", *(exercise.id for exercise in catalogue)}
    assert {test["name"] for test in listed} == {
        f"{i}.{s}" for i in ids for s in ("builds", "checks")
    }
    assert "[==[cufft]==]" in (build / "exercises.cmake").read_text()
    done = run("ctest", "--test-dir", build, "-R", "^mine.builds$", "--no-tests=error")
    assert done.returncode == 0, done.stdout
    done = run("ctest", "--test-dir", build, "-L", "^vector_add$", "--output-on-failure")
    assert done.returncode and "holds 0 files named vector_add.cu" in done.stdout


def test_an_instructors_own_exercise_builds_nothing_but_its_checks(session, catalogue, tmp_path):
    def dates():
        built = [*session.build.folder.glob("lib/*.so"), *session.build.folder.glob("bin/runner*")]
        built.append(session.build.exercise_folder("vector_add") / "judge")
        return {path: path.stat().st_mtime_ns for path in built}

    session.build.ensure("checks_vector_add")
    before = dates()
    scaffold(tmp_path / "own", catalogue, "90_extra", "mine")
    broken, *_ = scaffold(tmp_path / "own", catalogue, "90_extra", "broken")
    (broken / "driver.cpp").unlink()
    course = Session.open("sim", workspace=overlaid(session.workspace, [tmp_path / "own"]))
    mine = Catalogue.load(course.workspace).get("mine")

    assert grade_answer(course, mine, mine.solution).status == "passed"
    assert grade_answer(course, mine, mine.shipped_file).status == "not-started"
    course.build.ensure("checks_vector_add")
    assert course.build.simulator == session.build.simulator and dates() == before
    with pytest.raises(BuildError, match=r"driver\.cpp is missing"):
        course.build.ensure("checks_broken")


@pytest.mark.parametrize("whole", [False, True])
def test_a_replaced_exercise_is_built_apart_from_the_stock_one(
    workspace, exercise, tmp_path, whole
):
    folder = tmp_path / "own" / exercise.folder.relative_to(ROOT)
    folder.mkdir(parents=True)
    (folder / "exercise.toml").write_bytes((exercise.folder / "exercise.toml").read_bytes())
    (folder / exercise.file_name).write_text("// Our stub.\n")
    stock = replace(workspace, build=tmp_path / "build")
    merged = overlaid(stock, [tmp_path / "own"], whole_exercises=whole)

    own = Catalogue.load(merged).get("vector_add")
    assert merged.build_name("vector_add") != "vector_add" == stock.build_name("vector_add")
    assert merged.build_name("histogram") == "histogram"
    assert is_untouched(own, "// Our stub.")
    assert (own.checks_folder / "checks.cpp").exists() != whole
