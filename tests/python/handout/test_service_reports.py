import time
from dataclasses import replace

from handouts import ANSWER, LAUNCHER, METADATA, ROOT, SOLUTION, succeed

from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.content.course import LatePolicy
from warpbook.diagnostics import Diagnostic
from warpbook.grading.results import ExerciseResult, Finding
from warpbook.grading.submission import open_submission
from warpbook.handout.autograding import grade_in_time
from warpbook.reports.gradescope import days_late, gradescope_results
from warpbook.reports.json_report import grade_json
from warpbook.toolchain.session import Session

PASSED = ExerciseResult("first", "01_basics", "passed", 20, 20, "sim", 1, None)


def test_github_gets_annotations_and_a_summary_in_which_text_stays_text(tmp_path):
    told = Diagnostic("race", "100% <b>|\n::warning::x", str(tmp_path / "a,b.cu"), 7)
    failed = replace(PASSED, status="failed", score=0, findings=(Finding("safe", told),) * 12)
    (tmp_path / "results.json").write_text(grade_json("sim", [PASSED, failed]))
    places = {"GITHUB_STEP_SUMMARY": tmp_path / "summary.md", "GITHUB_WORKSPACE": tmp_path}
    printed = succeed(*LAUNCHER, "annotate", "results.json", cwd=tmp_path, **places)
    annotation = "::error file=a%2Cb.cu,line=7,title=first%3A race::100%25 <b>|%0A::warning::x"
    assert printed.splitlines() == [annotation] * 10
    summary = (tmp_path / "summary.md").read_text()
    assert summary.startswith("## warpbook: 20 of 40 points")
    assert "| failed | 0/20 | race: 100% &#60;b&#62;&#124; ::warning::x |" in summary


def test_gradescope_gets_no_score_for_what_we_could_not_grade():
    fault = replace(PASSED, id="second", status="error", score=0, reason="a tool is missing")
    report = gradescope_results([PASSED, fault], seed=1, percent_off=10)
    assert (report["score"], report["extra_data"]["ungraded"]) == (18, ["second"])
    assert [test.get("score") for test in report["tests"]] == [20, None]
    assert "incomplete" in report["output"]


def test_an_extension_in_gradescope_lifts_the_late_penalty():
    assert days_late(METADATA, LatePolicy()) == 1
    extended = {"users": [{"assignment": {"due_date": "2027-02-09T00:00:00Z"}}]}
    assert days_late(METADATA | extended, LatePolicy()) == 0


def test_a_deadline_that_has_passed_is_no_verdict(tmp_path):
    (tmp_path / ANSWER).parent.mkdir(parents=True)
    (tmp_path / ANSWER).write_text(SOLUTION)
    session = Session.open("sim", workspace=Workspace.at(ROOT, tmp_path))
    exercises = Catalogue.load(session.workspace).select(["vector_add"])
    with open_submission(tmp_path) as submission:
        [result] = grade_in_time(session, exercises, submission, 1, time.monotonic())
    assert (result.status, result.reason) == ("error", "the checks ran out of time after 0 seconds")
