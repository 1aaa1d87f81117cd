"""Moodle's lateness, extensions, and slip days over a term."""

import pytest
from class_folders import override

COURSE = """\
format = 1
[late]
percent_per_day = 10
grace_minutes = 15
{}
""" + "".join(
    f'[[assignment]]\nid = "hw{n}"\ndue = 2027-02-0{n}T12:00:00-05:00\nexercises = ["vector_add"]\n'
    for n in (1, 2, 3)
)
EXTENSION = 'student = "{}"\ndue = 2027-02-03T12:00:00-05:00\nreason = "Extension."'


def grade(room, assignment, *arguments, late=""):
    room.out = room.folder / assignment
    course = room.file("course.toml", COURSE.format(late))
    return room.grade("--course", course, "--assignment", assignment, *arguments, names=())


def from_moodle(room, assignment, status, time="-", number=5, late=""):
    room.hand_in({f"A One_{number}_assignsubmission_file/vector_add.cu": "right"}, as_zip=True)
    sheet = "Identifier,Full name,Email address,Status,Grade,Last modified (submission)\n"
    sheet += f'Participant {number},A One,a@example.edu,"{status}",,"{time}"\n'
    grade(room, assignment, "--gradebook", room.file("sheet.csv", sheet), late=late)
    return room.students[str(number)]


@pytest.mark.parametrize(
    ("status", "time", "days", "is_flagged"),
    [
        ("Submitted for grading - 14 mins 3 secs late", "-", 0, False),
        ("Submitted for grading - 15 mins 3 secs late - Graded", "-", 1, False),
        ("Submitted for grading - 1 day  late", "Tuesday, 2 February 2027, 12:10 PM", 1, False),
        ("Submitted for grading - 1 day  late", "Tuesday, February 2, 2027, 12:40 PM", 2, False),
        (
            "Submitted for grading - Extension granted until: x",
            "Friday, 5 February 2027, 09:00",
            0,
            False,
        ),
        ("Submitted for grading", "Friday, 5 February 2027, 9:00 AM", 0, True),
        ("Draft (not submitted)", "Friday, 5 February 2027, 9:00 AM", 4, False),
        ("Zur Bewertung abgegeben", "Freitag, 5. Februar 2027, 09:00", None, False),
    ],
)
def test_lateness_comes_from_moodles_worksheet(room, status, time, days, is_flagged):
    student = from_moodle(room, "hw1", status, time)
    assert (student["lateness"]["days"], bool(student["attention"])) == (days, is_flagged)
    assert ("No time of submission is known" in room.said) == (days is None)


def test_an_extension_counts_from_moodles_time_of_submission(room):
    room.out = room.folder / "hw1"
    override(room, EXTENSION.format(5))
    status, time = "Submitted - 3 days 21 hours late", "Friday, 5 February 2027, 9:00 AM"
    student = from_moodle(room, "hw1", status, time)
    assert (student["total"], student["attention"]) == (80, [])


def test_an_extension_over_an_unknown_time_is_flagged(room):
    room.out = room.folder / "hw1"
    room.hand_in({"a_LATE_1_9_vector_add.cu": "right", "b_2_8_vector_add.cu": "right"})
    override(room, EXTENSION.format(1), EXTENSION.format(2))
    grade(room, "hw1")
    assert room.totals == {"1": 100, "2": 100}
    assert "the time of submission is unknown" in room.students["1"]["attention"][0]
    assert room.students["2"]["attention"] == []


def days_late(room, assignment, days):
    """Moodle gives the student another number each time."""
    status = f"Submitted for grading - {days - 1} days 2 hours late"
    return from_moodle(room, assignment, status, number=assignment[-1], late="slip_days = 3")


def test_slip_days_last_the_term_however_often_an_assignment_is_graded(room):
    for _ in range(2):
        totals = [days_late(room, name, 2)["total"] for name in ("hw1", "hw2", "hw3")]
        assert totals == [100, 90, 80]
    assert "Late by 2 days: 1 slip day used, and 10% off.\nYou have 0 slip days left." in (
        (room.folder / "hw2/feedback/2.txt").read_text()
    )

    room.out = room.folder / "hw1"
    override(room, 'student = 1\ndays_late = 0\nreason = "Ill."')
    days_late(room, "hw1", 2)
    assert "run grade-class again for hw2, hw3" in room.said
    assert [days_late(room, name, 2)["total"] for name in ("hw2", "hw3")] == [100, 90]


def test_slip_days_follow_a_student_into_another_course_system(room):
    room.hand_in({"one_LATE_1_9_vector_add.cu": "right", "two_LATE_2_8_vector_add.cu": "right"})
    sheet = 'Student,ID,hw1 (1)\nPoints Possible,,100\n"One, A",1,\n"Two, B",2,\n'
    grade(room, "hw1", "--gradebook", room.file("canvas.csv", sheet), late="slip_days = 2")
    student = from_moodle(room, "hw2", "Submitted - 1 day 3 hours late", late="slip_days = 2")
    assert (student["total"], student["lateness"]["slip_days"]) == (90, 1)
    assert student["attention"] == ["the slip days spent on hw1 were matched by name alone"]
    assert "spent earlier by Two, B, who matches nobody" in room.said


def test_slip_days_that_may_have_been_spent_are_flagged(room):
    assert "grade hw1 first" in days_late(room, "hw2", 2)["attention"][0]
    days_late(room, "hw1", 2)
    room.file("course.slip-days.json", "{")
    assert "grade hw1 first" in days_late(room, "hw2", 2)["attention"][0]
    assert "course.slip-days.json is damaged" in room.said
