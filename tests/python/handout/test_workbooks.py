import json
import zipfile

import pytest
from handouts import ANSWER, FOLDER, LAUNCHER, SOLUTION, run, succeed

from warpbook.base.errors import WarpbookError
from warpbook.base.workspace import WORKBOOK_FILE
from warpbook.handout.workbook import refresh

OLD = {"lesson.md": b"old\n", "untouched.cu": b"old\n", "edited.cu": b"old\n", "gone.cu": b"old\n"}
NEW = dict.fromkeys(["lesson.md", "untouched.cu", "edited.cu", "added.cu"], b"new\n")


def test_an_upgrade_refreshes_only_what_the_student_left_alone(tmp_path):
    refresh(tmp_path, OLD)
    (tmp_path / "edited.cu").write_bytes(b"mine")
    (tmp_path / "untouched.cu").write_bytes(b"old\r\n")
    done = refresh(tmp_path, NEW)
    found = {name: (tmp_path / name).read_bytes() for name in OLD | NEW}
    assert found == OLD | NEW | {"edited.cu": b"mine"}
    assert (done.added, done.outdated) == (["added.cu"], ["edited.cu"])
    assert refresh(tmp_path, NEW).kept == ["edited.cu"]


@pytest.mark.parametrize("record", ["", "[]", '{"format": 1}'])
def test_with_a_damaged_record_every_file_is_kept(tmp_path, record):
    refresh(tmp_path, OLD)
    (tmp_path / WORKBOOK_FILE).write_text(record)
    assert refresh(tmp_path, NEW).kept == ["lesson.md", "untouched.cu", "edited.cu"]
    assert (tmp_path / "edited.cu").read_bytes() == b"old\n"


def test_a_newer_workbook_is_left_alone(tmp_path):
    (tmp_path / WORKBOOK_FILE).write_text('{"format": 2}')
    with pytest.raises(WarpbookError, match="newer warpbook"):
        refresh(tmp_path, NEW)
    assert not (tmp_path / "lesson.md").exists()


@pytest.fixture
def workbook(tmp_path):
    succeed(*LAUNCHER, "init", "my 'CUDA' 练习", cwd=tmp_path)
    return tmp_path / "my 'CUDA' 练习"


def test_commands_find_the_workbook_from_a_folder_inside_it(workbook):
    listed = json.loads(succeed(*LAUNCHER, "list", "--json", cwd=workbook / FOLDER))["exercises"]
    assert str(workbook / ANSWER) in [each["path"] for each in listed]
    assert {each["status"] for each in listed} == {"not-started"}


def test_a_workbooks_guide_refers_to_nothing_that_only_a_checkout_has(workbook):
    guide = (workbook / "docs/students.md").read_text()
    assert "warpbook hint ID" in guide
    assert not [word for word in ("./warpbook", "colab.ipynb", "Container") if word in guide]


def test_submit_packs_answers_with_their_headers_and_names_the_rest(workbook):
    (workbook / ANSWER).write_text('#include "../mine.cuh"\n' + SOLUTION)
    (workbook / FOLDER / "../mine.cuh").write_text("// Helpers.\n")
    next(workbook.glob("exercises/*/histogram/histogram.cu")).unlink()
    told = succeed(*LAUNCHER, "submit", "vector_add", "histogram", "reduce_sum", cwd=workbook)
    assert "Untouched: reduce_sum\nMissing: histogram\n" in told
    with zipfile.ZipFile(workbook / "submission.zip") as packed:
        assert packed.namelist() == ["exercises/02_indexing/mine.cuh", ANSWER]
        assert packed.read(ANSWER) == (workbook / ANSWER).read_bytes()


@pytest.mark.parametrize(
    ("header", "told"),
    [
        ("../../../../far.h", "far.h, which the grader will not have"),
        ("helpers.cpp", "helpers.cpp, which graders do not unpack"),
    ],
)
def test_submit_refuses_a_header_that_the_grader_would_lack(workbook, header, told):
    (workbook / ANSWER).write_text(f'#include "{header}"\n' + SOLUTION)
    (workbook / FOLDER / header).write_text("// Helpers.\n")
    done = run(*LAUNCHER, "submit", cwd=workbook)
    assert done.returncode == 2
    assert told in done.stderr


def test_submit_writes_no_empty_zip(workbook):
    assert run(*LAUNCHER, "submit", cwd=workbook).returncode == 2
    assert not (workbook / "submission.zip").exists()
