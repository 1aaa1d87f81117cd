"""An instructor's lab with data, a given header, two .cu files, a report and credit by stage."""

import json
import re
import zipfile
from dataclasses import replace

import pytest
import typer
from class_folders import write

from warpbook import cli
from warpbook.content.course import open_book
from warpbook.grading.dependencies import checks_digest

PUBLIC, HIDDEN = "exercises/90_labs/scale", "grader/checks/90_labs/scale"
# Both files have a constant of one name, so they compile only apart.
MAIN = """\
#include "given.h"
constexpr int kThreads = 64;
void scale(const float* in, float* out, int n) { launch(in, out, n, kThreads); }
"""
KERNELS = """\
#include "given.h"
constexpr int kThreads = 1024;
__global__ void __launch_bounds__(kThreads) kernel(const float* in, float* out, int n) {{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  {}
}}
void launch(const float* in, float* out, int n, int threads) {{
  kernel<<<(n + threads - 1) / threads, threads>>>(in, out, n);
}}
"""
RIGHT = "if (i < n) out[i] = kFactor * in[i];"
BOOK = {
    f"{PUBLIC}/exercise.toml": """\
format = 1
id = "scale"
title = "Scaling"
order = 1
signatures = ["void scale(const float* in, float* out, int n)"]
sizes = [1, 64, 100, 128]
more_files = ["kernels.cu"]
weights = { correct = 80, safe = 20 }
""",
    f"{PUBLIC}/README.md": "# Scaling\n",
    f"{PUBLIC}/scale.cu": MAIN,
    f"{PUBLIC}/kernels.cu": KERNELS.format("// TODO"),
    f"{PUBLIC}/given.h": """\
constexpr float kFactor = 2;
void launch(const float*, float*, int, int);
""",
    f"{PUBLIC}/data/factor.txt": "2\n",
    f"{PUBLIC}/handout.pdf": "%PDF",
    f"{PUBLIC}/try.cu": KERNELS.format(RIGHT),
    f"{PUBLIC}/notes.md": "For the staff.",
    f"{PUBLIC}/driver.cpp": """\
#include "warpbook/driver.h"
void scale(const float* in, float* out, int n);
void drive(warpbook::Call& call) {
  const int n = call.number("n");
  const float* in = call.input<float>("in");
  float* out = call.output<float>("out", n);
  call.run([&] { scale(in, out, n); });
}
""",
    f"{PUBLIC}/example.cpp": """\
#include <filesystem>
#include <fstream>
#include "warpbook/check.h"
using namespace warpbook;
void problem(Trial& trial) {
  float factor = 0;
  std::ifstream(std::filesystem::path(__FILE__).replace_filename("data/factor.txt")) >> factor;
  const int n = trial.size().x;
  const auto& in = trial.input("in", trial.random().floats(n, trial.data()));
  trial.number("n", n);
  trial.run();
  trial.expect_equal("out", n, [&](std::size_t i) { return factor * in[i]; });
}
TEST(Safe, Sizes) { expect_safe(cases(problem, lesson_sizes())); }
TEST(Correct, Sizes) { expect_correct(cases(problem, lesson_sizes())); }
""",
    f"{HIDDEN}/data/more.bin": "hidden",
    f"{HIDDEN}/other_way.cu": KERNELS.format(RIGHT),
    f"{HIDDEN}/answers.toml": "format = 1\n",
}
COURSE = """\
format = 1
books = ["own"]
credit = "stage"
[late]
percent_per_day = 10
slip_days = 3
[[assignment]]
id = "lab"
due = 2027-02-05T23:59:00-05:00
exercises = ["scale"]
written = ["report.md"]
late = { slip_days = %d }
"""


@pytest.fixture
def lab(tmp_path, monkeypatch, capsys):
    def warpbook(*arguments, status=0):
        ended = cli.main([*map(str, arguments), "--course", "course.toml"])
        said = "".join(capsys.readouterr())
        assert ended == status, said
        return said

    write(tmp_path / "own", BOOK)
    write(tmp_path, {"course.toml": COURSE % 1})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WARPBOOK_WORK_DIR", str(tmp_path / "work"))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return warpbook


def test_the_edition_carries_the_lab_and_states_its_terms(lab, tmp_path):
    assert "as drafts or notes: notes.md, try.cu." in lab("export", "--out", "edition")
    folder = tmp_path / "edition" / PUBLIC
    shipped = {str(path.relative_to(folder)) for path in folder.rglob("*")}
    assert {"data/factor.txt", "handout.pdf", "given.h", "kernels.cu"} <= shipped
    assert shipped.isdisjoint({"notes.md", "try.cu"})
    assert not (tmp_path / "edition" / HIDDEN / "data").exists()
    readme = (tmp_path / "edition/README.md").read_text()
    for words in (
        "costs 10%",
        "has 3 for the whole term, and may use up to 1",
        "correct 80, safe 20",
    ):
        assert words in readme
    assert "its share of the cases" in readme
    assert json.loads((tmp_path / "edition/edition.json").read_text())["written"] == ["report.md"]


def test_gradescopes_zip_carries_the_hidden_data(lab, tmp_path):
    assert "slip days" in lab("export", "--gradescope", "--out", "a.zip", status=2)
    write(tmp_path, {"course.toml": COURSE % 0})
    lab("export", "--gradescope", "--out", "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        names = {name.removeprefix("book/") for name in archive.namelist()}
    assert {f"{HIDDEN}/data/more.bin", f"{PUBLIC}/data/factor.txt"} <= names
    assert names.isdisjoint({f"{HIDDEN}/other_way.cu", f"{HIDDEN}/answers.toml"})


def test_submit_packs_both_files_and_the_report(lab, tmp_path):
    lab("reset", "scale")
    assert "Untouched: scale" in lab("submit", "scale", status=2)
    write(tmp_path / "work", {f"{PUBLIC}/kernels.cu": KERNELS.format(RIGHT)})
    assert "Missing: report.md" in lab("submit", "scale")
    write(tmp_path / "work", {"Report.md": "Twice."})
    lab("submit", "scale")
    with zipfile.ZipFile(tmp_path / "submission.zip") as archive:
        assert archive.namelist() == [f"{PUBLIC}/kernels.cu", f"{PUBLIC}/scale.cu", "report.md"]


@pytest.mark.parametrize("name", [f"{PUBLIC}/data/factor.txt", f"{HIDDEN}/data/more.bin"])
def test_editing_a_data_file_regrades(lab, tmp_path, free_session, name):
    def digest():
        workspace, catalogue = open_book(tmp_path / "course.toml")
        return checks_digest(replace(free_session, workspace=workspace), catalogue.get("scale"))

    before = digest()
    assert digest() == before
    write(tmp_path / "own", {name: "3\n"})
    assert digest() != before


def test_the_lab_is_graded_with_credit_by_stage_and_can_be_replayed(lab, tmp_path):
    bodies = {
        "right": RIGHT,
        "short": "if (i < n / 64 * 64) out[i] = kFactor * in[i];",
        "racy": f"__shared__ volatile int last; last = i; {RIGHT}",
    }
    files = {f"{who}/kernels.cu": KERNELS.format(body) for who, body in bodies.items()}
    files |= {f"{who}/scale.cu": MAIN for who in bodies}
    files["right/scale.cu.txt"] = files.pop("right/scale.cu")
    lab("grade-class", write(tmp_path / "class", files), "--out", "out", status=1)
    students = json.loads((tmp_path / "out/results.json").read_text())["students"]
    assert {each["id"]: each["total"] for each in students} == {
        "racy": 80,
        "right": 100,
        "short": 50,
    }
    (racy,) = students[0]["exercises"]
    assert (racy["findings"][0]["file"], racy["findings"][0]["line"]) == ("kernels.cu", 5)
    assert '<tr class="marked"><td>5<' in (tmp_path / "out/review/racy.html").read_text()

    replay = ["--backend", "sim", "--seed", racy["seed"], "--json", "again.json"]
    lab("grade", "scale", *replay, "--submission", f"out/{racy['evidence']['kept_file']}", status=1)
    (again,) = json.loads((tmp_path / "again.json").read_text())["exercises"]
    assert again["stages"] == racy["stages"]


def test_the_second_file_is_found_and_reported_as_the_first_is(lab, tmp_path):
    right, wrong = KERNELS.format(RIGHT), KERNELS.format("")
    files = {
        "apart/host/scale.cu": MAIN,
        "apart/device/kernels.cu": right,
        "again/kernels.cu": wrong,
        "again/kernels (1).cu": right,
        "chosen/kernels.cu": wrong,
        "chosen/old/kernels.cu": right,
        "misnamed/kernels.cu.txt": right,
        "singular/kernel.cu": right,
        "pasted/kernels.cu": KERNELS.format("int\N{NO-BREAK SPACE}x;"),
        "slip/kernels.cu": KERNELS.format("out[i] = nothing;"),
    }
    for who in ("again", "chosen", "misnamed", "missing", "singular", "pasted", "slip"):
        files[f"{who}/scale.cu"] = MAIN + "// Mine.\n"
    choice = 'student = "chosen"\nexercise = "scale"\nfile = "old/kernels.cu"\nreason = "Asked."'
    write(tmp_path, {"out/overrides.toml": f"format = 1\n[[override]]\n{choice}\n"})
    files |= {f"{who}/report.md": "" for who in {name.split("/")[0] for name in files}}
    lab("grade-class", write(tmp_path / "class", files), "--out", "out", status=1)
    students = json.loads((tmp_path / "out/results.json").read_text())["students"]
    assert {each["id"]: (each["total"], *each["attention"]) for each in students} == {
        "again": (100, "scale: graded kernels (1).cu, and not kernels.cu"),
        "apart": (100,),
        "chosen": (100,),
        "misnamed": (100, "scale: graded kernels.cu.txt, as there is no kernels.cu"),
        "missing": (0, "scale: there is no kernels.cu"),
        "singular": (100, "scale: graded kernel.cu, as there is no kernels.cu"),
        "pasted": (0,),
        "slip": (0,),
    }
    letters = (tmp_path / "out/feedback").iterdir()
    feedback = {path.stem: " ".join(path.read_text().split()) for path in letters}
    assert "define it in this file or kernels.cu" in feedback["missing"]
    assert "no-break space" in feedback["pasted"] and "kernels.cu:5" in feedback["pasted"]
    assert "out[i] = nothing;" in feedback["slip"] and "--> scale.cu" not in feedback["slip"]


def test_every_command_that_names_an_exercise_takes_the_course():
    commands = typer.main.get_command(cli.make_app(cli.command_names())).commands
    for name, command in commands.items():
        takes_id = any(re.match(r"\[?ID", each.metavar or "") for each in command.params)
        flags = [flag for each in command.params for flag in each.opts]
        assert "--course" in flags or not takes_id or command.hidden, name
