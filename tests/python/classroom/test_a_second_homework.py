"""Downloads and gradebooks with the slips that a real term brings."""

import csv

import pytest
from class_folders import override, zipped

RIGHT = "// right\nvoid vector_add(const float* a, const float* b, float* c, int n) {}\n"
CANVAS = {
    "studenta_101_9001_vector_add.cu": RIGHT,
    "studentb_102_9002_hw2_vector_add.cu": RIGHT,
    "studentb_102_9003_histogram.cu": "// Not done.\n",
    "studentc_103_9004_submission.zip": zipped(
        {"exercises/02_indexing/vector_add/vector_add.cu": "wrong"}
    ),
    "studentc_103_9050_vector_add.cu": RIGHT,
    "\u091b\u093e\u0924\u094d\u0930_LATE_104_9005_vector_add.cu": RIGHT,
    "e\u0301le\u0300ve_105_9006_vector_add.cu": RIGHT,
}
MOODLE = {
    "Student A_501_assignsubmission_file/vector_add.cu": RIGHT,
    "Student B_502_assignsubmission_file/vector_add.cu.txt": RIGHT,
    "Student B_502_assignsubmission_file/histogram.cu": "// Not done.\n",
}
COURSE = """\
format = 1
[late]
percent_per_day = 10
[[assignment]]
id = "hw1"
title = "Homework 1"
exercises = ["hello_threads"]
[[assignment]]
id = "hw2"
title = "Homework 2"
due = 2027-02-12T23:59:00-05:00
exercises = ["vector_add", "histogram"]
"""
WORKSHEET = """\
\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 501,Student A,a@example.edu,Submitted for grading - 3 days 2 hours late,,200.00,Yes,\
"Tuesday, 16 February 2027, 2:10 AM",-,
Participant 502,Student B,b@example.edu,Submitted for grading,,200.00,Yes,\
"Friday, 12 February 2027, 8:00 PM",-,
"""


def gradebook(column):
    rows = "".join(f"Student {n},{n},,u{n},S1,111.00\n" for n in range(101, 107))
    return f"Student,ID,SIS User ID,SIS Login ID,Section,{column}\nPoints Possible,,,,,200\n{rows}"


def grade(room, sheet=None, *arguments):
    arguments += ("--gradebook", room.file("book.csv", sheet)) if sheet else ()
    course = room.file("course.toml", COURSE)
    return room.grade("--course", course, "--assignment", "hw2", *arguments, names=())


def uploaded(room):
    with (room.out / "upload.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def test_canvas(room):
    room.hand_in(CANVAS, as_zip=True)
    assert grade(room) == 1
    assert room.totals == {"101": 100, "102": 100, "103": 100, "104": 90, "105": 100}
    assert "graded hw2_vector_add.cu" in room.students["102"]["attention"][0]


@pytest.mark.parametrize(
    ("column", "arguments", "told"),
    [
        ("Homework 1 (1)", (), "is another assignment's"),
        ("Homework 1 (1)", ("--column", "1"), "is another assignment's"),
        ("HW 1 (1)", (), "is another assignment's"),
        ("Quiz 2 (7)", (), "Name it with --column"),
    ],
)
def test_another_assignments_column_is_refused(room, column, arguments, told):
    room.hand_in(CANVAS, as_zip=True)
    assert grade(room, gradebook(column), *arguments) == 2
    assert told in room.said
    assert not room.out.exists()


def test_no_stale_upload_is_left(room):
    room.hand_in(CANVAS, as_zip=True)
    grade(room, gradebook("Homework 2 (2)"))
    assert "It changes 5 existing marks" in room.said
    override(room, 'student = "101"\nscore = 150\nreason = "Agreed."')
    grade(room)
    assert not (room.out / "upload.csv").exists()


def test_one_who_handed_nothing_in_is_listed_and_can_be_overridden(room):
    room.hand_in(CANVAS, as_zip=True)
    assert grade(room, gradebook("Homework 2 (2)")) == 1
    assert "Handed nothing in: Student 106 (106)." in room.said
    assert (room.rows["101"]["name"], room.rows["106"]["total"]) == ("Student 101", "")
    assert uploaded(room)[-1][-1] == "111.00"
    override(room, 'student = "106"\nexercise = "histogram"\nscore = 75\nreason = "By email."')
    grade(room, gradebook("Homework 2 (2)"))
    assert uploaded(room)[-1][-1] == "75"


def test_moodle(room):
    room.hand_in(MOODLE, as_zip=True)
    grade(room)
    assert "give Moodle's worksheet" in room.said
    grade(room, WORKSHEET)
    _, late, in_time = uploaded(room)
    assert (late[4], in_time[4]) == ("60", "100")
    assert "Late by 4 days: 40% off." in late[-1]
    assert room.students["501"]["attention"] == []
