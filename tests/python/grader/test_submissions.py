import stat
import zipfile

import pytest

from warpbook.grading import unpacking
from warpbook.grading.submission import RefusedSubmission, open_submission


def zipped(folder, entries, method=zipfile.ZIP_DEFLATED):
    path = folder / "handed-in.zip"
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return path


def refusal(path):
    with pytest.raises(RefusedSubmission) as refused, open_submission(path):
        pass
    return refused.value.message


@pytest.mark.parametrize("name", ["../x.cu", "a/../../x.cu", "/tmp/x.cu", "..\\x.cu", "C:\\x.cu"])
def test_an_entry_that_escapes_is_refused(tmp_path, name):
    assert "outside its folder" in refusal(zipped(tmp_path, [(name, "")]))


def test_links_are_refused(tmp_path):
    link = zipfile.ZipInfo("vector_add.cu")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "is a link" in refusal(zipped(tmp_path, [(link, "elsewhere.cu")]))
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "vector_add.cu").symlink_to(tmp_path / "handed-in.zip")
    assert "leads out" in refusal(tmp_path / "folder")


def test_limits_are_enforced(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_ENTRIES", 3)
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_BYTES", 1 << 20)
    assert "over 3 entries" in refusal(zipped(tmp_path, [(f"{n}.cu", "") for n in range(4)]))
    assert "over 1 MiB" in refusal(zipped(tmp_path, [("a.cu", bytes(2 << 20))]))
    assert "deep" in refusal(zipped(tmp_path, [("a/" * 40 + "a.cu", "")]))
    assert "Deflate" in refusal(zipped(tmp_path, [("a.cu", "")], zipfile.ZIP_BZIP2))


def test_a_damaged_zip_is_refused(tmp_path):
    path = zipped(tmp_path, [("a.cu", "int x;" * 100)])
    whole = path.read_bytes()
    for damaged in (whole[:-30], whole[:36] + b"\xff" * 6 + whole[42:], b"Rar!"):
        path.write_bytes(damaged)
        assert "damaged" in refusal(path)


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        (["a/b/c/vector_add.cu", "__MACOSX/vector_add.cu"], ["a/b/c/vector_add.cu"]),
        (["a\\VECTOR_ADD.CU"], ["a/VECTOR_ADD.CU"]),
        (["old/vector_add.cu", "vector_add.cu"], ["vector_add.cu", "old/vector_add.cu"]),
        (["vector_add-2.cu", "a/vector_add.cu"], ["a/vector_add.cu", "vector_add-2.cu"]),
        (["vector_add (1).cu", "vector_add_old.cu"], ["vector_add (1).cu"]),
        (["build/exercises/vector_add/vector_add.cu"], []),
        (["b/solutions/02_indexing/vector_add/vector_add.cu", "b/exercises/other.cu"], []),
    ],
)
def test_which_files_could_be_the_answer(tmp_path, exercise, names, chosen):
    with open_submission(zipped(tmp_path, [(name, "") for name in names])) as handed_in:
        found = handed_in.candidates(exercise)
        assert [str(path.relative_to(handed_in.root)) for path in found] == chosen


def test_a_file_that_a_class_kept_under_its_download_name_can_be_replayed(tmp_path, exercise):
    (kept := tmp_path / "vector_add-2.cu").touch()
    with open_submission(kept) as handed_in:
        assert handed_in.candidates(exercise) == [kept]
