"""Whose file is whose, and what is refused."""

import io
import os
import stat
import tarfile
import zipfile

import pytest
from class_folders import override, zipped

ANSWER = "vector_add.cu"


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("wrapper", ["", "hw1/"])
def test_a_folder_of_students(room, as_zip, wrapper):
    files = {
        "ada/src/Vector_Add.CU": "right",
        "bo.zip": zipped({"inner.zip": zipped({f"a/{ANSWER}": "slow"})}),
        "cy/notes.txt": "",
        "names.txt": "",
        f"__MACOSX/ada/._{ANSWER}": "wrong",
    }
    room.hand_in({wrapper + name: text for name, text in files.items()}, as_zip=as_zip)
    assert room.grade() == 1
    assert room.totals == {"ada": 100, "bo": 70, "cy": 0}
    assert "Left out names.txt" in room.said
    assert room.students["cy"]["attention"] == [
        "no file has the name of an exercise; handed in: notes.txt"
    ]


def test_a_lone_student_is_not_taken_for_a_class(room):
    room.hand_in({f"ada/vector_add/{ANSWER}": "right", "ada/reduce_sum/reduce_sum.cu": "right"})
    assert room.grade() == 0
    assert room.totals == {"ada": 100}


def test_canvas(room):
    room.hand_in(
        {
            f"onea_101_9001_{ANSWER}": "wrong",
            "onea_101_9005_vector_add-1.cu": "right",
            "müllerb_LATE_102_9002_work.zip": zipped({f"x/{ANSWER}": "wrong"}),
            "müllerb_LATE_102_9003_work-1.zip": zipped({f"x/y/z/{ANSWER}": "slow"}),
            "team_3_103_9004_01_work.zip": zipped({ANSWER: "right"}),
            "textd_104_text.html": "",
            "anon_a1B2c_9006_vector_add-0f8fad5b-d9cb-469f-a165-70867728950e.cu": "right",
            "onea_101_9007_util-2.h": "",
        },
        as_zip=True,
    )
    room.grade()
    students = room.students
    assert room.totals == {"101": 100, "102": 70, "103": 100, "104": 0, "a1B2c": 100}
    assert [students[key]["name"] for key in ("102", "103")] == ["müllerb", "team_3"]
    assert students["102"]["lateness"]["marked_late"]
    assert f"graded vector_add-1.cu, and not earlier-1/{ANSWER}" in students["101"]["attention"][0]
    kept = room.out / students["101"]["exercises"][0]["evidence"]["kept_file"]
    assert kept.read_text() == "right"
    assert kept.with_name("util.h").exists()


def test_moodle(room):
    room.hand_in(
        {
            f"Student Å_11_assignsubmission_file/src/{ANSWER}": "right",
            "Student Å_11_assignsubmission_onlinetext/onlinetext.html": "",
            f"Student B_12_assignsubmission_file_/{ANSWER}": "slow",
            f"Student B_13_assignsubmission_file_{ANSWER}": "wrong",
        },
        as_zip=True,
    )
    room.grade()
    assert room.totals == {"11": 100, "12": 70, "13": 0}
    assert room.students["11"]["name"] == "Student Å"


@pytest.mark.parametrize("with_receipt", [True, False])
def test_blackboard(room, with_receipt):
    early, late = "attempt_2027-02-05-10-00-00", "attempt_2027-02-06-10-00-00"
    files = {
        f"Lab_1_a_one_{early}_{ANSWER}": "wrong",
        f"Lab_1_a_one_{late}_w.zip": zipped({f"deep/{ANSWER}": "right"}),
        f"Lab_1_two_{early}_vector20add.cu": "slow",
    }
    if with_receipt:
        files[f"Lab_1_two_{early}.txt"] = (
            "Name: Student Two (two)\r\nAssignment: Lab_1\r\n\r\nFiles:\r\n"
            f"\tOriginal filename: {ANSWER}\r\n\tFilename: Lab_1_two_{early}_vector20add.cu\r\n"
        )
    room.hand_in(files, as_zip=True)
    room.grade()
    assert room.totals == {"a_one": 100, "two": 70 if with_receipt else 0}
    assert room.students["two"]["name"] == ("Student Two" if with_receipt else "two")


def tarred(name, kind=tarfile.REGTYPE):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.type, member.size = kind, 5 * (kind == tarfile.REGTYPE)
        archive.addfile(member, io.BytesIO(b"right"))
    return packed.getvalue()


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {ANSWER: "right"})


REFUSED = {
    "outside its folder": ("w.zip", zipped({ANSWER: "right", "../../../../x.cu": ""})),
    "would land outside": ("w.tar.gz", tarred(f"../{ANSWER}")),
    "is a link": ("w.zip", zipped({link(ANSWER): "elsewhere"})),
    "link or a device": ("w.tgz", tarred(ANSWER, tarfile.SYMTYPE)),
    "archives over 3 deep": ("w.zip", nested(4)),
    "folders over 32 deep": ("w.zip", zipped({"a/" * 40 + ANSWER: "right"})),
    "over 1 MiB": ("w.zip", zipped({ANSWER: "right", "zeros": bytes(2 << 20)})),
    "over 50 entries": ("w.zip", zipped({str(n): "" for n in range(60)})),
    "too long": ("w.zip", zipped({"n" * 300 + ".cu": ""})),
    "damaged": ("w.zip", zipped({ANSWER: "right"})[:-30]),
    "only zip, tar": ("w.rar", b"Rar!"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_archive_costs_only_its_owner(room, monkeypatch, reason):
    monkeypatch.setattr("warpbook.grading.unpacking.MAX_UNPACKED_BYTES", 1 << 20)
    monkeypatch.setattr("warpbook.grading.unpacking.MAX_ENTRIES", 50)
    name, content = REFUSED[reason]
    room.hand_in({f"bad/{name}": content, "good/w.tar.gz": tarred(f"./src/{ANSWER}")})
    assert room.grade() == 1
    assert room.totals == {"bad": 0, "good": 100}
    (finding,) = room.students["bad"]["exercises"][0]["findings"]
    assert finding["kind"] == "refused-submission"
    assert reason in finding["message"]
    assert reason in room.said
    assert not list(room.folder.rglob("x.cu"))


def test_a_link_to_a_classmates_answer_is_not_followed(room):
    room.hand_in({f"ada/{ANSWER}": "right", "bo/notes.txt": ""})
    (room.source / "bo" / ANSWER).symlink_to(room.source / "ada" / ANSWER)
    room.grade()
    assert room.totals == {"ada": 100, "bo": 0}


def test_a_path_in_the_download_itself_cannot_reach_a_classmate(room):
    files = {f"ada/{ANSWER}": "right", f"bo/../ada/{ANSWER}": "wrong", f"../{ANSWER}": "wrong"}
    room.hand_in(files, as_zip=True)
    room.grade()
    assert room.totals == {"ada": 100, "bo": 0}


def test_a_download_without_students_is_wrong_use(room):
    room.hand_in({ANSWER: "right"})
    assert room.grade() == 2
    assert "holds no student" in room.said


DEFINES = "// right\nvoid vector_add(const float* a, const float* b, float* c, int n) {}\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hw2_vector_add.cu", DEFINES),
        ("main.cpp", DEFINES),
        ("vector_add.cu.txt", "right"),
        ("VectorAdd.cu", "right"),
    ],
)
def test_a_near_miss_is_graded_and_flagged(room, name, text):
    room.hand_in({f"ada/{name}": text, "ada/histogram.cu": "wrong"})
    room.grade()
    assert room.totals == {"ada": 100}
    assert f"ada: vector_add: graded {name}, as there is no answer called {ANSWER}" in room.said


def test_a_near_miss_beats_the_stub_but_not_an_answer_of_the_right_name(room, book):
    stub = book.get("vector_add").shipped_file.read_text()
    room.hand_in(
        {f"a/{ANSWER}": stub, "a/new.cu": DEFINES, f"b/{ANSWER}": "slow", "b/x.cu": DEFINES}
    )
    room.grade()
    assert room.totals == {"a": 100, "b": 70}
    assert f"b: vector_add: graded {ANSWER}, and not x.cu" in room.said


def test_the_books_own_files_are_no_near_miss(room):
    place = "02_indexing/vector_add"
    names = [f"grader/checks/{place}/baseline.cu", f"solutions/{place}/tuned.cu"]
    names += [f"solutions/{place}/{ANSWER}", "exercises/02_indexing/grid_stride/grid_stride.cu"]
    room.hand_in({f"ada/book/{name}": DEFINES for name in names})
    room.grade()
    assert room.graded == []


def test_a_zero_for_a_missing_file_lists_what_was_handed_in(room):
    files = {"a/reduce_sum.cu": "right", "a/adding.docx": "", "b/reduce_sum.cu": "right"}
    room.hand_in(files)
    room.grade(names=("vector_add", "reduce_sum"))
    assert room.students["a"]["attention"] == [
        f"vector_add: there is no {ANSWER}; handed in: adding.docx, reduce_sum.cu"
    ]
    assert room.students["b"]["attention"] == []  # Nothing else that b sent could be it.
    assert room.students["b"]["exercises"][0]["reason"].endswith("handed in: reduce_sum.cu")
    assert "You handed in: reduce_sum.cu." in room.read("feedback/b.txt")


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("ada/work.zip", f"ada/late/{ANSWER}"),
        (f"ada/{ANSWER}", "ada/work.zip"),
        ("ada/vector_add (1).cu", f"ada/{ANSWER}"),
        ("ada.zip", f"ada/again/{ANSWER}"),
    ],
)
def test_the_newest_upload_wins_in_folders(room, older, newer):
    def saved(name, text):
        return (
            zipped({f"exercises/02_indexing/vector_add/{ANSWER}": text}) if "zip" in name else text
        )

    room.hand_in({older: saved(older, "wrong"), newer: saved(newer, "right"), "bo/x.h": ""})
    os.utime(room.source / older, (1.8e9, 1.8e9))
    os.utime(room.source / newer, (1.8e9, 1.8e9 + 600))
    room.grade()
    assert room.totals["ada"] == 100


@pytest.mark.parametrize(
    "files",
    [
        {
            f"ada/{ANSWER}": "wrong",
            "ada/vector_add (9).cu": "slow",
            "ada/vector_add (10).cu": "right",
        },
        {"ada.zip": zipped({ANSWER: "wrong"}), "ada (1).zip": zipped({ANSWER: "right"})},
    ],
)
def test_without_dates_the_highest_copy_is_the_newest(room, files):
    room.hand_in(files, as_zip=True)
    room.grade()
    assert room.totals == {"ada": 100}


def test_an_override_chooses_another_file(room):
    room.hand_in({f"a_1_10_{ANSWER}": "right", "a_1_11_vector_add-1.cu": "wrong"})
    choice = 'student = 1\nexercise = "vector_add"\nfile = "{}"\nreason = "Sent by mistake."'
    override(room, choice.format("other.cu"))
    assert room.grade() == 2
    assert f"Choose one of: earlier-1/{ANSWER}, vector_add-1.cu" in room.said
    override(room, choice.format(ANSWER))
    assert room.grade() == 0
    assert room.students["1"]["attention"] == []
    assert "Sent by mistake." in room.read("feedback/1.txt")
