import pytest
from class_folders import override, write

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Lab 1 (12),Current Score
    Points Possible,,,,,5.00,15.00,(read only)
"Öne, A",101,s1,aone,L1,4,{},80
"Two, B",102,s2,btwo,L1,,{},
"Three, C",103,s3,cthree,L1,3,9,60
"Four, D",104,s4,dfour,L1,3,EX,60
"Five, E",105,s5,efive,L1,3,2,60
"""
CANVAS_CLASS = {
    "onea_101_1_vector_add.cu": "right",
    "twob_102_2_vector_add.cu": "slow",
    "threec_103_3_vector_add.cu": "fault",
    "fourd_104_4_vector_add.cu": "wrong",
    "sixf_106_5_vector_add.cu": "right",
}
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 11,A One,,Submitted,{},10.00,-
Participant 12,B Two,,No submission,,10.00,-
"""
GERMAN_MOODLE = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert
Teilnehmer/in11;A One;;Zur Bewertung abgegeben;{};15,00;-
"""
BLACKBOARD = """\
Last Name\tFirst Name\tUsername\tStudent ID\tLab 1 [Total Pts: 50 Score] |77
One\tA\taone\t1\t{}
"""


def fill(room, content, *arguments):
    path = write(room.folder, {"book.csv": content}) / "book.csv"
    room.grade("--gradebook", path, *arguments)
    assert path.read_bytes() == content
    return (room.out / "upload.csv").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_canvas_changes_only_in_the_graded_cells(room, encoding, line_end):
    def saved(*cells):
        return CANVAS.format(*cells).replace("\n", line_end).encode(encoding)

    room.hand_in(CANVAS_CLASS)
    assert fill(room, saved("", "1"), "--column", "lab 1") == saved("15", "10.5")
    assert "sixf (106) matches no row" in room.said
    assert "Three, C (103) has no total yet" in room.said
    assert "scaled to 15 points" in room.said
    assert "It changes 1 existing mark: Two, B from 1 to 10.5." in room.said


@pytest.mark.parametrize("name", ["Two, B", "B Two"])
def test_folders_are_matched_by_login_or_name(room, name):
    room.hand_in({"AOne/vector_add.cu": "right", f"{name}/vector_add.cu": "slow"})
    filled = fill(room, CANVAS.format("", "").encode(), "--column", "12")
    assert filled == CANVAS.format("15", "10.5").encode()


def test_two_folders_for_one_row_are_left_to_the_instructor(room):
    room.hand_in({"aone/vector_add.cu": "right", "s1/vector_add.cu": "wrong"})
    blank = CANVAS.format("", "").encode()
    assert fill(room, blank, "--column", "12") == blank
    assert "by hand" in room.said


@pytest.mark.parametrize(
    ("sheet", "file", "arguments", "grade"),
    [
        (MOODLE, "A One_11_assignsubmission_file/", (), "7"),
        (GERMAN_MOODLE, "A One_11_assignsubmission_file/", ("--column", "Bewertung"), "10,5"),
        (BLACKBOARD, "Lab 1_aone_attempt_2027-02-05-10-00-00_", (), "35"),
    ],
)
def test_moodle_and_blackboard(room, sheet, file, arguments, grade):
    room.hand_in({f"{file}vector_add.cu": "slow"})
    assert fill(room, sheet.format("").encode(), *arguments) == sheet.format(grade).encode()


@pytest.mark.parametrize(
    ("content", "told"),
    [(CANVAS, "'Quiz (11)', 'Lab 1 (12)'"), ("a,b\n1,2\n", "is not a Canvas"), ("", "is not a")],
)
def test_a_doubtful_gradebook_is_refused_before_any_grading(room, content, told):
    room.hand_in(CANVAS_CLASS)
    assert room.grade("--gradebook", write(room.folder, {"b.csv": content}) / "b.csv") == 2
    assert told in room.said
    assert room.graded == []


@pytest.mark.parametrize(
    ("old", "new", "cells", "told"),
    [
        ("Points Possible", "Mögliche Punkte", ("15", "10.5"), "scaled to 15"),
        (",101,", ",101.0,", ("15", "10.5"), "Entered 2"),
        ("15.00", "1.50E+01", ("15", "10.5"), "scaled to 15"),
        (",101,", ",00101,", ("15", "10.5"), "Entered 2"),
        ("15.00", "１５", ("15", "10.5"), "scaled to 15"),
        ("15.00", "", ("100", "70"), "no maximum"),
    ],
)
def test_a_gradebook_that_was_translated_or_saved_again(room, old, new, cells, told):
    sheet = CANVAS.replace(old, new)
    room.hand_in(CANVAS_CLASS)
    filled = fill(room, sheet.format("", "").encode(), "--column", "12")
    assert filled == sheet.format(*cells).encode()
    assert told in room.said


@pytest.mark.parametrize(("name", "encoding"), [("Öné Åü", "cp1252"), ("学生甲", "gbk")])
def test_names_are_matched_in_an_older_code_page(room, name, encoding):
    sheet = MOODLE.replace("A One", name)
    room.hand_in({f"{name}_11_assignsubmission_file/vector_add.cu": "right"})
    assert fill(room, sheet.format("").encode(encoding)) == sheet.format("10").encode(encoding)


def test_a_moodle_group_is_not_taken_for_the_participant_with_its_number(room):
    room.hand_in({"Team Red_11_assignsubmission_file/vector_add.cu": "right"})
    assert fill(room, MOODLE.format("").encode()) == MOODLE.format("").encode()
    assert "matches no row, as that number's has the name A One" in room.said


def test_a_comma_in_a_heading_is_not_taken_for_the_delimiter(room):
    sheet = "Student;ID;Section;Lab 1, part 2 (12)\nPoints Possible;;;15,00\nOne, A;101;L1;{}\n"
    room.hand_in({"onea_101_1_vector_add.cu": "slow"})
    assert fill(room, sheet.format("").encode()) == sheet.format("10,5").encode()


def test_zero_missing_fills_only_empty_cells_and_only_if_all_are_matched(room):
    room.hand_in({"onea_101_1_vector_add.cu": "right"})
    arguments = (CANVAS.format("", "").encode(), "--column", "12", "--zero-missing")
    assert fill(room, *arguments) == CANVAS.format("15", "0").encode()
    room.hand_in({"who/vector_add.cu": "right"})
    assert fill(room, *arguments) == CANVAS.format("15", "").encode()
    assert "gave no zero" in room.said


def test_an_instructors_comment_in_moodle_is_kept_and_ours_is_replaced(room):
    sheet = "Identifier,Full name,Grade,Feedback comments\nParticipant 11,A One,,See me.\n"
    room.hand_in({"A One_11_assignsubmission_file/vector_add.cu": "wrong <script> é"})
    first = fill(room, sheet.encode()).decode()
    assert "See me.<pre>Feedback from warpbook" in first
    assert "wrong &lt;script&gt; &#233;" in first
    assert fill(room, first.encode()).decode() == first


GROUPS = {
    "plain": "group,student\nRed,aone\nRed,0102\n",
    "canvas": "name,canvas_user_id,user_id,login_id,sections,group_name\n"
    "A One,101,s1,aone,L1,Red\nB Two,102,s2,btwo,L1,Red\nE Five,105,s5,efive,L1,\n",
}


@pytest.mark.parametrize("groups", GROUPS)
@pytest.mark.parametrize("file", ["red_101_1_vector_add.cu", "Red/vector_add.cu"])
def test_a_groups_mark_goes_to_its_members(room, groups, file):
    room.hand_in({file: "slow"})
    arguments = ("--column", "12", "--groups", room.file("groups.csv", GROUPS[groups]))
    blank = CANVAS.format("", "").encode()
    assert fill(room, blank, *arguments) == CANVAS.format("10.5", "10.5").encode()
    assert room.graded == ["slow"]

    entry = 'student = "{}"\nexercise = "vector_add"\nscore = {}\nreason = "r"'
    override(room, entry.format("btwo", 20), entry.format("Red", 80))
    assert fill(room, blank, *arguments) == CANVAS.format("12", "3").encode()


@pytest.mark.parametrize("is_named", [True, False])
def test_moodles_worksheet_serves_as_the_groups_file(room, is_named):
    sheet = (
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
        "Participant 11,A One,No submission,Default group,,10\n"
        "Participant 12,B Red,Submitted,Team Red,{0},10\n"
        "Participant 13,C Three,Submitted,Team Red,{0},10\n"
    )
    room.hand_in({"Team Red_11_assignsubmission_file/vector_add.cu": "slow"})
    filled = fill(
        room, sheet.format("").encode(), *["--groups", room.folder / "book.csv"] * is_named
    )
    assert filled == sheet.format("7").encode()
    assert room.totals == {"11": None, "12": 70, "13": 70}


def test_of_a_groups_two_submissions_the_newer_is_graded_and_flagged(room):
    room.hand_in({"a_101_9_vector_add.cu": "right", "b_102_5_vector_add.cu": "wrong"})
    room.grade("--groups", room.file("groups.csv", "Team;ID\nRed;101\nRed;102\nRed;103\n"))
    assert room.totals == {"101": 100, "102": 100, "103": 100}
    assert "Red has submissions from 101, 102; graded 101's" in room.said


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("group,id\nRed,101\nBlue,101\n", "in both Red and Blue"),
        ("Red,101\n", "needs the header"),
        ("group,id\n,101\n", "nobody in a group"),
    ],
)
def test_a_slip_in_a_groups_file_is_named(room, content, told):
    room.hand_in(CANVAS_CLASS)
    assert room.grade("--groups", room.file("groups.csv", content)) == 2
    assert told in room.said
