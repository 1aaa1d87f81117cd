"""Resuming, regrading, lateness, overrides and the reports."""

import html
import json
import re
import shutil
import subprocess
import sys

import pytest
from class_folders import ROOT, override, write

from machine import require
from warpbook.classroom.store import Store

BOTH = ("vector_add", "reduce_sum")
CLASS = {
    "ada/vector_add.cu": "right 1",
    "ada/reduce_sum.cu": 'right 2\n#include "sum.h"\n',
    "ada/sum.h": "",
    "bo/vector_add.cu": "slow 3",
    "cy/vector_add.cu": "wrong 4",
}
COURSE = """\
format = 1
[late]
percent_per_day = 10
[[assignment]]
id = "hw1"
due = 2027-02-05T23:59:00-05:00
exercises = ["vector_add"]
[exercise.vector_add]
points = 20
"""


def test_a_killed_run_resumes_with_the_same_seed(room):
    room.hand_in(CLASS)
    room.stop_after = 2
    assert room.grade("--jobs", 1, names=BOTH) == 130
    first = list(room.graded)
    room.stop_after = None
    assert room.grade(names=BOTH) == 1
    assert len(room.graded) == 2
    assert not set(first) & set(room.graded)
    assert room.totals == {"ada": 200, "bo": 70, "cy": 0}
    assert len({e["seed"] for s in room.students.values() for e in s["exercises"]}) == 1


def test_grades_in_a_student_edition_draw_a_warning(room):
    room.hand_in(CLASS)
    room.grade()
    assert "student edition" not in room.said
    write(room.out, {"edition.json": "{}"})
    room.grade()
    assert "do not hand it out" in room.said


def test_a_regrade_reruns_only_what_changed(room):
    room.hand_in(CLASS)
    room.grade(names=BOTH)
    room.grade(names=BOTH)
    assert room.graded == []

    room.hand_in({"ada/sum.h": "// new", "cy/vector_add.cu": "right 5"})
    room.grade(names=BOTH)
    assert sorted(text[:7] for text in room.graded) == ["right 2", "right 5"]
    (earlier,) = (room.out / "students/cy/history").iterdir()
    kept = json.loads(earlier.read_text())["result"]["evidence"]["kept_file"]
    assert (room.out / kept).read_text() == "wrong 4"

    room.grade("--seed", 1 << 31, names=BOTH)
    assert len(room.graded) == 4


def test_one_student_is_regraded_alone_and_the_others_keep_their_grades(room):
    room.hand_in(CLASS)
    room.grade()
    room.hand_in({"cy/vector_add.cu": "right", "di/vector_add.cu": "right"})
    room.grade("--student", "bo")
    assert room.graded == ["slow 3"]
    assert room.totals == {"ada": 100, "bo": 70, "cy": 0, "di": None}
    assert "cy: vector_add: the answer or the checks have changed" in room.said
    assert room.grade("--student", "adda") == 2
    assert "Did you mean ada?" in room.said


def test_our_fault_is_no_zero_and_is_tried_again_until_the_instructor_decides(room):
    room.hand_in({**CLASS, "cy/vector_add.cu": "fault"})
    assert room.grade() == 2
    assert "cy: vector_add: no verdict: the simulator does not support this" in room.said
    row = room.rows["cy"]
    assert (row["vector_add"], row["total"], row["vector_add_status"]) == ("", "", "error")
    assert room.students["cy"]["exercises"][0]["score"] is None

    override(room, 'student = "cy"\nexercise = "vector_add"\nscore = 90\nreason = "Read it."')
    assert room.grade() == 1
    assert room.graded == ["fault"]
    room.grade("--student", "cy")
    assert room.totals["cy"] == 90
    assert "Read it." in (room.out / "feedback/cy.txt").read_text()


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ('student = "cy"\nscore = 1', "`reason` is missing"),
        ('student = "cy"\nreason = "r"', "exactly one of"),
        ('student = "cy"\nexercise = "add"\nscore = 1\nreason = "r"', "no exercise called `add`"),
        ('student = "cy"\nscore = 101\nreason = "r"', "total: the override gives 101 of 100"),
        ('student = "cy"\nexercise = "vector_add"\nscore = 160\nreason = "r"', "160 of 100"),
        ('student = "cy"\nexercise = "histogram"\nscore = 1\nreason = "r"', "counts for nothing"),
        ('student = "cy"\nscor = 1\nreason = "r"', "Did you mean `score`?"),
        ('student = "cy"\nscore\u00a0= 1\nreason = "r"', "no-break space"),
        ('student = "cy"\nfile = "a.cu"\nreason = "r"', "needs the `exercise`"),
        ('student = "zz"\nscore = 1\nreason = "r"', "the id of nobody"),
    ],
)
def test_a_slip_in_an_override_is_named(room, entry, told):
    room.hand_in(CLASS)
    override(room, entry)
    room.grade()
    assert told in room.said


@pytest.mark.parametrize("content", ["", "\n", "# None yet.\n"])
def test_an_empty_overrides_file_means_no_overrides(room, content):
    room.hand_in(CLASS)
    write(room.out, {"overrides.toml": content})
    assert room.grade() == 1


def test_two_overrides_of_one_thing_are_refused_however_the_student_is_named(room):
    room.hand_in({"007/vector_add.cu": "wrong"})
    override(room, 'student = 7\nscore = 1\nreason = "r"')
    room.grade()
    assert room.totals == {"007": 1}
    override(room, *(f'student = {who}\nscore = 1\nreason = "r"' for who in (7, '"007"')))
    assert room.grade() == 2
    assert "keep one" in room.said


def test_one_assignments_folder_is_not_used_for_another(room):
    room.hand_in(CLASS)
    room.grade("--course", room.file("a.toml", COURSE), names=())
    assert room.grade("--course", room.file("a.toml", COURSE.replace("hw1", "hw2")), names=()) == 2
    assert "holds the grades and overrides of hw1" in room.said


def test_a_written_answer_is_kept_linked_and_marked_by_hand(room):
    course = COURSE.replace("[exercise", 'written = { "report.pdf" = 5 }\n[exercise')
    arguments = ("--course", room.file("course.toml", course))
    room.hand_in(
        {
            "a_1_11_vector_add.cu": "right",
            "a_1_12_report.pdf": "first",
            "a_1_13_Report-1.pdf": "second",
            "b_2_14_vector_add.cu": "right",
            "c_3_15_vector_add.cu": "right",
            "c_3_16_write-up.PDF": "third",
        }
    )
    assert room.grade(*arguments, names=()) == 2
    assert room.totals == {"1": None, "2": 20, "3": None}
    assert "report.pdf awaits your mark for 2" in room.said
    assert "c: linked write-up.PDF, as there is no report.pdf" in room.said
    assert "b: there is no report.pdf; handed in: vector_add.cu" in room.said
    link = re.search(r'href="([^"]*)">read it', room.read("index.html"))[1]
    assert room.read(link) == "second"

    marked = 'student = {}\nexercise = "report.pdf"\nscore = 4\nreason = "Clear."'
    override(room, marked.format(1), marked.format(3))
    assert room.grade(*arguments, names=()) == 0
    assert (room.totals["1"], room.rows["1"]["max_score"]) == (24, "25")
    assert "report.pdf: 4 of 5 points" in room.read("feedback/1.txt")


def test_each_mark_leads_to_the_code_with_its_findings(room):
    room.hand_in({"cy/vector_add.cu": "wrong <b>\nsecond line\n"})
    room.grade()
    assert 'href="review/cy.html#vector_add"' in room.read("index.html")
    assert "scores 0 for the whole exercise" in room.read("index.html")
    review = room.read("review/cy.html")
    assert '<h2 id="vector_add">' in review
    assert '<tr class="marked"><td>1</td><td>wrong &lt;b&gt;<p>wrong-result: ' in review
    assert "<tr><td>2</td><td>second line</td></tr>" in review
    assert "<b>" not in review


def test_the_course_sets_points_and_lateness(room):
    times = {"a": "05-23-59", "b": "07-00-30", "c": "07-00-30", "d": "09-00-00"}
    files = {f"hw_{u}_attempt_2027-02-{t}-00_vector_add.cu": "right" for u, t in times.items()}
    room.hand_in({**files, "e_LATE_101_202_vector_add.cu": "right"})
    override(
        room,
        'student = "c"\ndue = 2027-02-08T00:00:00-05:00\nreason = "Extension."',
        'student = "d"\nscore = 5\nreason = "Agreed."',
    )
    course = write(room.folder, {"course.toml": COURSE}) / "course.toml"
    room.grade("--course", course, names=())
    assert room.totals == {"a": 20, "b": 16, "c": 20, "d": 5, "101": 18}
    assert "counted as one day" in room.said
    assert "Late by 2 days: 20% off" in (room.out / "feedback/b.txt").read_text()

    course.write_text(COURSE + "threshold = 3\n")
    room.grade("--course", course, names=())
    assert len(room.graded) == 5
    assert room.grade("--course", course, "--backend", "gpu", names=()) == 2


def test_results_are_laid_out_as_if_written_at_once(room):
    room.hand_in({**CLASS, "[]/vector_add.cu": "wrong []\n\n"})
    room.grade(names=BOTH)
    text = (room.out / "results.json").read_text()
    assert text == json.dumps(json.loads(text), indent=2) + "\n"
    assert list(room.students) == ["[]", "ada", "bo", "cy"]


def test_a_report_that_is_cut_short_leaves_the_earlier_one(room, monkeypatch):
    def until_bo(grade):
        if grade.id == "bo":
            raise KeyboardInterrupt
        return {}

    room.hand_in(CLASS)
    room.grade()
    before = {path: path.is_file() and path.read_bytes() for path in room.out.iterdir()}
    monkeypatch.setattr("warpbook.classroom.grades.Grade.to_json", until_bo)
    assert room.grade() == 130
    assert {path: path.is_file() and path.read_bytes() for path in room.out.iterdir()} == before


def test_without_confinement_a_flag_is_needed(room, monkeypatch):
    monkeypatch.setenv("WARPBOOK_CONFINEMENT", "none")
    room.hand_in(CLASS)
    assert room.grade(flags=()) == 2
    assert "--unconfined" in room.said
    assert room.graded == []


def test_two_runs_do_not_share_a_folder(room):
    room.hand_in(CLASS)
    with Store(room.out).exclusively():
        assert room.grade() == 2
    assert "another grade-class" in room.said


def test_names_stay_text_in_the_spreadsheet(room):
    room.hand_in({f"{name}/vector_add.cu": "right" for name in ('=1+"1",x', "@a", "A", "a")})
    room.grade()
    assert [row["name"] for row in room.rows.values()] == ['\'=1+"1",x', "'@a", "A", "a"]
    assert len({path.name.lower() for path in (room.out / "feedback").iterdir()}) == 4


CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PROBE = """<script>
const all = selector => [...document.querySelectorAll(selector)];
document.body.dataset.seen = JSON.stringify({
  injected: all("img").length + document.scripts.length - 1,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  attention: all("#attention li").map(each => each.innerText),
  card: all("article")[0].innerText,
  links: Object.fromEntries(
    all("tbody td:first-child a").map(a => [a.innerText, a.getAttribute("href")])),
});
</script>"""


@pytest.mark.skipif(CHROMIUM is None, reason="chromium is not installed")
def test_the_class_page_in_a_browser(room):
    hostile = "<img src=x onerror=alert(1)>"
    room.hand_in({**CLASS, f"{hostile}/vector_add.cu": "fault", "di/vector_add.cu": "wrong"})
    room.grade(names=BOTH)
    page = room.out / "probed.html"
    page.write_text((room.out / "index.html").read_text().replace("</body>", PROBE + "</body>"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += [f"--user-data-dir={room.folder / 'browser'}", "--window-size=500,900"]
    dom = subprocess.check_output([CHROMIUM, *options, "--dump-dom", page.as_uri()], timeout=180)
    seen = json.loads(html.unescape(re.search(r'data-seen="([^"]*)"', dom.decode())[1]))
    assert (seen["injected"], seen["overflow"]) == (0, 0)
    assert seen["attention"][0].startswith(f"{hostile}: vector_add: no verdict")
    assert "modelled: median 61x, from 2x to 120x; 10x needed" in seen["card"]
    assert seen["card"].index("2 × wrong-result") < seen["card"].index("1 × too-slow")
    assert hostile in (room.out / seen["links"][hostile]).read_text()


def warpbook(folder, *command):
    argv = [sys.executable, ROOT / "warpbook", *command]
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True)
    require("cannot be confined here" not in done.stderr, done.stderr)
    assert done.returncode == 1, done.stderr


def really_graded(folder, files, *names):
    warpbook(folder, "grade-class", write(folder / "class", files), *names, "--out", "my out")
    return json.loads((folder / "my out/results.json").read_text())["students"]


def test_a_real_class_in_confinement(tmp_path, book):
    exercise = book.get("vector_add")
    right = exercise.solution.read_text()
    files = {
        "ada/vector_add.cu": right,
        "bo/vector_add.cu": right.replace("if (i < n) ", ""),
        "cy/vector_add.cu": f'#include "{tmp_path}/class/ada/vector_add.cu"\n',
        "di/vector_add.cu": exercise.shipped_file.read_text(),
    }
    students = really_graded(tmp_path, files, "vector_add")
    results = [student["exercises"][0] for student in students]
    assert [(each["status"], each["score"]) for each in results] == [
        ("passed", 100),
        ("failed", 0),
        ("failed", 0),
        ("not-started", 0),
    ]
    assert results[0]["evidence"]["confinement"] in ("bubblewrap", "landlock")
    assert results[2]["findings"][0]["kind"] == "compile-error"
    feedback = (tmp_path / "my out/feedback/bo.txt").read_text()
    assert "c[i] = a[i] + b[i]" in feedback
    assert "checks.cpp" not in feedback
    assert str(tmp_path) not in feedback

    disputed = results[1]
    replay = ["grade", "vector_add", "--backend", "sim", "--seed", str(disputed["seed"])]
    kept = f"my out/{disputed['evidence']['kept_file']}"
    warpbook(tmp_path, *replay, "--submission", kept, "--json", "again.json")
    (again,) = json.loads((tmp_path / "again.json").read_text())["exercises"]
    assert again["stages"] == disputed["stages"]
    assert [f["message"] for f in again["findings"]] == [f["message"] for f in disputed["findings"]]


TROUBLE = """\
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
__global__ void spin(volatile float* c) {{ for (*c = 0; *c == 0;) {{}} }}
char* volatile hoard;
void vector_add(const float*, const float*, float* c, int) {{ {} }}
"""


def test_a_hang_a_crash_or_a_hog_costs_only_that_answer(tmp_path, book):
    bodies = {
        "crash": "abort();",
        "hang": "spin<<<1, 1>>>(c);",
        "hog": "for (int i = 80; i--;) memset(hoard = new char[1 << 26], 1, 1 << 26); pause();",
    }
    files = {f"{name}/vector_add.cu": TROUBLE.format(body) for name, body in bodies.items()}
    right = book.get("grid_stride").solution.read_text()
    files |= {f"{name}/grid_stride.cu": right for name in bodies}
    students = really_graded(tmp_path, files, "vector_add", "grid_stride", "--jobs", "1")
    assert [[e["score"] for e in student["exercises"]] for student in students] == [[0, 100]] * 3
    crash, hang, hog = (student["exercises"][0]["findings"][0] for student in students)
    assert (crash["kind"], hang["kind"]) == ("crash", "hang")
    assert re.search("GiB of memory|still running", hog["message"])  # Whichever limit came first.
