"""`verify` must catch unsound exercises, so most of these break a sound one."""

import shutil
from dataclasses import replace

import pytest
from students import RIGHT, UNGUARDED

from warpbook.base.toml import TomlError
from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import SpeedGoal, read_exercise
from warpbook.content.stubs import stub_of
from warpbook.verification.run import verify
from warpbook.verification.static import lesson_problems, static_problems
from warpbook.verification.variants import variants_of

ANSWERS = """format = 1
[[mistake]]
name = "as_stated"
why = "No guard."
stage = "safe"
kind = ["race", "out-of-bounds"]
file = "unguarded.cu"

[[mistake]]
name = "not_as_stated"
why = "No guard, but said to race."
stage = "safe"
kind = "race"
file = "unguarded.cu"

[[right]]
name = "not_right"
file = "unguarded.cu"
"""


@pytest.fixture
def copy(exercise, tmp_path):
    """vector_add in a book of its own, free to be broken."""
    book = tmp_path / "book"
    for folder in (exercise.folder, exercise.checks_folder, exercise.solution.parent):
        shutil.copytree(folder, book / folder.relative_to(exercise.folder.parents[2]))
    copied = read_exercise(next(book.glob("exercises/*/*/exercise.toml")), book)
    for path in (copied.answer, copied.checks_folder / "stub.cu"):
        path.write_bytes(stub_of(exercise))
    (copied.folder.parent / "README.md").write_text("# Indexing\n")
    (copied.checks_folder / "unguarded.cu").write_text(UNGUARDED)
    (copied.checks_folder / "answers.toml").write_text(ANSWERS)
    return copied


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_each_variant_is_held_to_what_it_states(session, copy):
    (verified,) = verify(session, [copy], seed=1, only="stated")
    assert [outcome.problem for _, outcome in verified.outcomes] == [
        "",
        "it must fail the safe stage with race, but it failed with out-of-bounds (safe)",
    ]
    (again,) = verify(session, [copy], seed=1, only="stated")
    assert [outcome.cached for _, outcome in again.outcomes] == [True, False]
    (wrong,) = verify(session, [copy], seed=1, only="not_right")
    assert wrong.status == "failed" and "must pass" in wrong.outcomes[0][1].problem


def test_a_mistake_that_passes_is_caught(session, copy):
    (copy.checks_folder / "unguarded.cu").write_text(RIGHT)
    (verified,) = verify(session, [copy], seed=1, only="'as_stated")
    assert verified.status == "failed" and "but it passed" in verified.outcomes[0][1].problem


def test_files_that_disagree_are_caught(copy):
    assert list(static_problems(copy)) == []
    edit(copy.solution, "void vector_add(const float* a", "void vector_add(float* a")
    edit(copy.answer, "TODO", "DONE")
    shipped, signature = static_problems(copy)
    assert "differs from" in shipped and "the solution lacks the signature" in signature
    (copy.folder.parent / "README.md").unlink()
    assert "README.md is missing" in next(static_problems(copy))


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("n = 1, 37 × 19 and 10,000; **1.5×** as fast at 4096x4096.", []),
        ("1, 37x19, 10000 and 4,096 x 4,096, 1.5 times as fast, reading 2 times over", []),
        ("n = 1, 37×19 and 100,000; 1.5x at 4096×4096", ["size 10000"]),
        ("n = 37×19 and 10,000; 1.5x at 4096×4096", ["size 1"]),
        ("n = 1, 37×19 and 10,000; 2× at 4096×4096", ["the threshold", "quotes 2×"]),
    ],
)
def test_a_lesson_quotes_what_is_checked(exercise, text, problems):
    goal = SpeedGoal(1.5, "4096x4096", "")
    changed = replace(exercise, sizes=("1", "37x19", "10000"), speed=goal)
    lesson = f"## What the checks look for\n{text}\n## On real hardware\n1, 10000 and 170×\n"
    found = list(lesson_problems(changed, lesson))
    assert len(found) == len(problems)
    assert all(words in problem for words, problem in zip(problems, found, strict=True))


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('file = "unguarded.cu"', 'edits = [{ old = "float", new = "" }]', "exactly once"),
        ('file = "unguarded.cu"', "", "differ from the solution"),
        ('stage = "safe"', 'stage = "technique"', "`stage` must be"),
        ('kind = "race"', 'kinds = "race"', "unknown key `kinds`"),
        ('[[right]]\nname = "not_right"\nfile = "unguarded.cu"', "", "another right answer"),
    ],
)
def test_bad_known_answers_are_refused(copy, old, new, why):
    edit(copy.checks_folder / "answers.toml", old, new)
    with pytest.raises(TomlError, match=why):
        variants_of(copy)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("format = 1", "format = 2", "not format 2"),
        ("format = 1", "format = = 1", "not valid TOML"),
        ('id = "vector_add"', 'id = "other"', "folder's name"),
        ("sizes = [", 'sizes = ["big", ', "'big' is not a size"),
        ("correct = ", "correct = -", "`correct` must be a number"),
        ("fast = ", "technique = ", "go together"),
    ],
)
def test_a_bad_manifest_names_its_fault_and_spares_the_rest(copy, old, new, why):
    edit(copy.folder / "exercise.toml", old, new)
    book = copy.folder.parents[2]
    assert why in Catalogue.load(Workspace.at(book, book)).broken["vector_add"]
