"""The files of an assignment as a book of its own: the students' edition, and the grader's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import jinja2

from warpbook import __version__
from warpbook.base.errors import WarpbookError
from warpbook.base.json_files import json_bytes
from warpbook.base.sources import Source, read_text
from warpbook.base.workspace import Workspace
from warpbook.content import terms
from warpbook.content.course import Assignment, Course
from warpbook.content.edition import EDITION_FILE, Edition
from warpbook.content.manifest import Exercise, manifest_text, read_exercise
from warpbook.content.stubs import MORE_STUBS, OWN_STUB, more_stubs, stub_of
from warpbook.handout.files import (
    TEMPLATES,
    Files,
    files_below,
    hidden_files,
    place_of,
    public_files,
    withheld,
    without_dead_links,
)
from warpbook.locations import PACKAGE
from warpbook.toolchain.backend import targets_of
from warpbook.toolchain.compiler import CompileFailure
from warpbook.toolchain.session import Session
from warpbook.verification.static import with_threshold

# An install's package holds the whole book, and the scaffold of `new` is a solved exercise.
_NOT_SHIPPED = (
    "book",
    "handout/templates",
    *(f"commands/{name}.py" for name in ("calibrate", "export", "init", "new", "site", "verify")),
)
# The pages that students are sent to, and what their guide offers to those without Linux.
_GUIDES = (
    "docs/students.md",
    "docs/simulator.md",
    "docs/glossary.md",
    "docs/colab.ipynb",
    ".devcontainer/Dockerfile",
    ".devcontainer/devcontainer.json",
)


@dataclass(frozen=True)
class Handout:
    course: Course
    assignment: Assignment
    stock: Workspace
    exercises: Sequence[Exercise]

    def render(self, template: str) -> bytes:
        text = (TEMPLATES / template).read_text(encoding="utf-8")
        page = jinja2.Template(text, trim_blocks=True, keep_trailing_newline=True)
        return str(page.render(**vars(self), terms=terms)).encode()


def lesson_for_course(exercise: Exercise) -> str:
    """The lesson, quoting the threshold that a course gave the exercise."""
    lesson = read_text(exercise.lesson)
    written = read_exercise(exercise.folder / "exercise.toml", exercise.folder).speed
    if written and exercise.speed:
        return with_threshold(lesson, written.threshold, exercise.speed.threshold)
    return lesson


def _exercise_files(exercise: Exercise) -> Files:
    files, public = public_files(exercise), f"exercises/{place_of(exercise)}"
    files[f"{public}/exercise.toml"] = manifest_text(exercise).encode()
    if exercise.speed:
        files[f"{public}/README.md"] = lesson_for_course(exercise).encode()
    files[f"grader/checks/{place_of(exercise)}/{OWN_STUB}"] = stub_of(exercise)
    for name, stub in more_stubs(exercise).items():
        files[f"grader/checks/{place_of(exercise)}/{MORE_STUBS}/{name}"] = stub
    return files


def _book_files(handout: Handout) -> Files:
    book, assignment = handout.stock.book, handout.assignment
    files = {name: (book / name).read_bytes() for name in ("CMakeLists.txt", "LICENSE", "warpbook")}
    files |= files_below(book / "cmake", "cmake") | files_below(book / "harness", "harness")
    files |= files_below(book / "requirements", "requirements")
    files |= files_below(PACKAGE, "grader/warpbook", without=_NOT_SHIPPED)
    for exercise in handout.exercises:
        files |= _exercise_files(exercise)
    late, written = asdict(assignment.late), tuple(assignment.written)
    edition = Edition(assignment.id, handout.course.backend, __version__, late, written)
    return files | {EDITION_FILE: json_bytes(edition)}


def _compiled_baseline(session: Session, exercise: Exercise) -> Files:
    source = Source.read(exercise.checks_folder / "baseline.cu")
    oldest, compiler = exercise.arch, session.compiler
    # Code for sm_80 runs on every sm_8x, and newer GPUs compile the PTX.
    known = sorted(targets_of(session.toolchain.nvcc))
    newer = [n for n in known if n > oldest.number and n % 10 == 0 and oldest.runs_on(n)]
    codes = [*(f"sm_{arch}" for arch in newer), f"compute_{oldest}"]
    flags = [f"-gencode=arch=compute_{oldest},code={code}" for code in codes]
    try:
        made = {
            "gpu": compiler.compile(
                "compile_gpu", source, arch=oldest, gpu_arch=oldest.number, flags=flags
            )
        }
        arch = session.toolchain.arch_for(oldest)
        made["sim"] = compiler.compile("compile_sim", source, arch=arch)
        return {f"baseline.{backend}.o": each.path.read_bytes() for backend, each in made.items()}
    except CompileFailure as failure:
        raise WarpbookError(f"{source.path} does not compile.", failure.log) from None


def student_edition(handout: Handout, session: Session, *, open_baselines: bool = False) -> Files:
    files = _book_files(handout)
    for exercise in (exercise for exercise in handout.exercises if exercise.speed):
        if open_baselines:
            baseline = {"baseline.cu": (exercise.checks_folder / "baseline.cu").read_bytes()}
        else:
            baseline = _compiled_baseline(session, exercise)
        files |= {f"grader/checks/{place_of(exercise)}/{n}": made for n, made in baseline.items()}
    files |= {name: (handout.stock.book / name).read_bytes() for name in _GUIDES}
    files |= {
        "README.md": handout.render("edition.md"),
        ".gitignore": (TEMPLATES / "gitignore").read_bytes(),
        ".github/workflows/warpbook.yml": (TEMPLATES / "workflow.yml").read_bytes(),
    }
    return without_dead_links(files)


def autograder(handout: Handout, *, minutes: int, unconfined: bool) -> Files:
    """It has the hidden checks, but needs no solution or known mistake."""
    book = _book_files(handout)
    for exercise in handout.exercises:
        book |= hidden_files(exercise)
        for name in (each for each in withheld(exercise) if not each.lower().endswith(".cu")):
            book[f"exercises/{place_of(exercise)}/{name}"] = (exercise.folder / name).read_bytes()
    options = f"--minutes {minutes}{' --unconfined' if unconfined else ''}".encode()
    return {f"book/{name}": content for name, content in book.items()} | {
        "setup.sh": (TEMPLATES / "setup.sh").read_bytes(),
        "run_autograder": (TEMPLATES / "run_autograder").read_bytes().replace(b"OPTIONS", options),
    }
