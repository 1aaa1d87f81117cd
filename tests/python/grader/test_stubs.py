"""A stub is known for what it is, whatever became of the file in exercises/."""

import shutil

import pytest
from students import RIGHT, ROOT

from warpbook.base.errors import WarpbookError
from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.content.stubs import STUBS_FILE, is_untouched, record_stubs, stub_of
from warpbook.handout.files import public_files
from warpbook.handout.scaffold import scaffold
from warpbook.handout.workbook import refresh

FOLDER = "exercises/02_indexing/vector_add"


@pytest.fixture
def download(tmp_path):
    """vector_add in a copy of the book that has no git, and is answered in place."""
    book = tmp_path / "download"
    shutil.copytree(ROOT / FOLDER, book / FOLDER)
    (book / "harness").mkdir()
    (book / STUBS_FILE).parent.mkdir(parents=True)
    shutil.copy(ROOT / STUBS_FILE, book / STUBS_FILE)
    return Catalogue.load(Workspace.at(book, book)).get("vector_add")


def test_the_recorded_stubs_are_current(catalogue):
    stale = [each.id for each in catalogue if stub_of(each) != each.shipped_file.read_bytes()]
    assert not stale, f"run: ./warpbook verify --record-stubs {' '.join(stale)}"
    assert not list(ROOT.glob("grader/checks/*/*/stub.cu"))


def test_an_answer_written_over_the_stub_is_never_taken_for_it(download):
    stub = download.answer.read_text()
    download.answer.write_text(RIGHT)
    assert is_untouched(download, stub) and not is_untouched(download, RIGHT)
    assert public_files(download)[f"{FOLDER}/vector_add.cu"] == stub.encode()

    (download.book / STUBS_FILE).unlink()
    assert not is_untouched(download, RIGHT)
    with pytest.raises(WarpbookError, match="is not in"):
        stub_of(download)


def test_an_exercises_own_stub_file_takes_precedence(download):
    download.checks_folder.mkdir(parents=True)
    (download.checks_folder / "stub.cu").write_text("// Ours.\n")
    assert is_untouched(download, "// Ours.")
    assert not is_untouched(download, download.answer.read_text())


def test_a_workbooks_stub_stays_untouched_when_the_books_changes(download, tmp_path):
    refresh(tmp_path / "workbook", public_files(download))
    download.shipped_file.write_text("// A better stub.\n")
    record_stubs(download.book, [download])

    exercise = Catalogue.load(Workspace.at(download.book, tmp_path / "workbook")).get("vector_add")
    assert stub_of(exercise) == b"// A better stub.\n"
    assert is_untouched(exercise, exercise.answer.read_text())
    assert not is_untouched(exercise, RIGHT)


def test_a_new_exercise_in_a_checkout_is_recorded_and_no_answer_is(download):
    stub, workspace = stub_of(download), Workspace.at(download.book, download.book)
    download.answer.write_text(RIGHT)
    scaffold(download.book, Catalogue.load(workspace), "90_extra", "mine")
    mine = Catalogue.load(workspace).get("mine")
    assert is_untouched(mine, mine.answer.read_text()) and stub_of(download) == stub
