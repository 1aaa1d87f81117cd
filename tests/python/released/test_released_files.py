"""What users stored with a release opens whole."""

import csv
import json
import shutil
from datetime import datetime

import pytest
from releases import ROOT, fields, read_json, warpbook

from warpbook import __version__
from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.content.course import Course
from warpbook.content.edition import read_edition


def statuses(listing):
    return {each["id"]: each["status"] for each in listing["exercises"]}


def contents(folder, pattern):
    return {path: path.read_bytes() for path in folder.glob(pattern)}


def test_a_workbook_keeps_its_work_and_progress_through_an_upgrade(release):
    workbook = release / "workbook"
    progress_file = workbook / ".warpbook/progress.json"
    before = read_json(progress_file)["exercises"]
    work = contents(workbook, "**/vector_add.cu") | contents(workbook, "**/hello_threads.cu")
    assert "2 of yours kept" in warpbook(release, "init", "workbook").stdout
    assert {path: path.read_bytes() for path in work} == work

    listing = json.loads(warpbook(workbook, "list", "--json").stdout)
    assert statuses(read_json(release / "json/list.json")).items() <= statuses(listing).items()

    warpbook(workbook, "hint")  # It rewrites the file, and must go on from the last hint.
    before["vector_add"]["hints_shown"] += 1
    after = read_json(progress_file)["exercises"]
    assert {name: {key: after[name][key] for key in before[name]} for name in before} == before


def test_a_pinned_course_opens_and_says_when_the_version_differs(release, capsys):
    course = Course.read(release / "course/course.toml")
    said = f"pins warpbook {release.name}, and this is {__version__}" in capsys.readouterr().err
    assert said == (release.name != __version__)
    assignment = course.assignment("hw1")
    assert assignment.due == datetime.fromisoformat("2027-02-05T23:59:00-05:00")
    late = assignment.late
    assert (late.percent_per_day, late.grace_minutes, late.most_percent) == (10, 15, 100)


@pytest.fixture
def course_file(release):
    """Where it lies in the checkout, so that its exercise is built once for all tests."""
    return ROOT / "tests/released" / release.name / "course/course.toml"


def test_an_instructors_exercise_and_its_known_answers_still_verify(release, course_file):
    done = warpbook(release, "verify", "my_kernel", "--course", course_file, "--json", "-")
    assert statuses(json.loads(done.stdout)) == {"my_kernel": "passed"}


def test_an_edition_opens_with_the_courses_weights_and_threshold(release):
    folder = release / "edition"
    edition = read_edition(folder)
    assert (edition.assignment, edition.backend, edition.version) == ("hw1", "sim", release.name)
    assert edition.late["percent_per_day"] == 10
    catalogue = Catalogue.load(Workspace.at(folder, folder))
    assert ([each.id for each in catalogue], catalogue.broken) == (["vector_add", "my_kernel"], {})
    exercise = catalogue.get("vector_add")
    assert dict(exercise.weights) == {"correct": 10, "safe": 5, "fast": 5}
    assert exercise.speed.threshold == 8


class GradedClass:
    def __init__(self, release, course_file):
        self.folder, self.course_file = release / "class", course_file
        self.out = self.folder / "grades"

    def grade(self, *flags):
        options = ["--course", self.course_file, "--out", "grades", "--unconfined", *flags]
        return warpbook(self.folder, "grade-class", "download", *options, status=1).stdout

    def marks(self):
        with (self.out / "grades.csv").open(newline="", encoding="utf-8") as stream:
            return [row[:11] for row in csv.reader(stream)]

    def graded_by(self):
        """The version behind each grade of a file."""
        students = read_json(self.out / "results.json")["students"]
        return {
            (student["id"], result["id"]): result["evidence"]["warpbook"]
            for student in students
            for result in student["exercises"]
            if result["file"]
        }


@pytest.fixture
def graded(release, course_file):
    if release.name == __version__:
        pytest.skip("this is the release that graded the class")
    return GradedClass(release, course_file)


def test_recorded_grades_and_overrides_stand(release, graded):
    marks, results = graded.marks(), read_json(graded.out / "results.json")
    assert "--regrade" in graded.grade()
    assert graded.marks() == marks
    assert set(graded.graded_by().values()) == {release.name}
    assert fields(results) - fields(read_json(graded.out / "results.json")) == set()


def test_a_changed_answer_is_graded_while_the_others_stand(graded):
    (wrong,) = graded.folder.glob("download/*student-2*vector_add.cu")
    (right,) = graded.folder.glob("download/*student-3*vector_add.cu")
    shutil.copy(right, wrong)
    graded.grade()
    redone = [key for key, version in graded.graded_by().items() if version == __version__]
    assert redone == [("student-2", "vector_add")]


def test_a_regrade_that_is_asked_for_gives_the_same_marks(graded):
    marks, results = graded.marks(), read_json(graded.out / "results.json")
    graded.grade("--regrade")
    assert set(graded.graded_by().values()) == {__version__}
    assert graded.marks() == marks
    assert fields(results) - fields(read_json(graded.out / "results.json")) == set()
