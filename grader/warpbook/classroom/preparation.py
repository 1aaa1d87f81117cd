"""Settles what a class is graded on, and proves the machine fit, before any answer runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.workspace import Workspace
from warpbook.confinement.choice import NoConfinement, confined
from warpbook.content.catalogue import Catalogue
from warpbook.content.course import Assignment, Course
from warpbook.content.manifest import Exercise
from warpbook.grading.answer import grade_answer
from warpbook.grading.programs import why_it_cannot_run
from warpbook.toolchain.session import Session


@dataclass(frozen=True)
class Syllabus:
    workspace: Workspace
    catalogue: Catalogue
    assignment: Assignment
    exercises: Sequence[Exercise]
    backend: str
    secrets: tuple[Path, ...] = ()  # What answers must not read, beyond the workspace's own.
    course: Course | None = None

    @classmethod
    def of_book(cls, names: Sequence[str], backend: str | None) -> Syllabus:
        workspace = Workspace.find()
        catalogue = Catalogue.load(workspace)
        for name, problem in catalogue.broken.items():
            announce(f"Left out {name}: {problem}")
        assignment = Assignment("", "Class results", tuple(names))
        return cls(workspace, catalogue, assignment, catalogue.select(names), backend or "sim")

    @classmethod
    def of_course(
        cls, path: Path, name: str | None, names: Sequence[str], backend: str | None
    ) -> Syllabus:
        course, stock = Course.read(path), Workspace.find()
        if names:
            raise WarpbookError("with --course, the assignment names the exercises; give no ID.")
        if backend not in (None, "auto", course.backend):
            raise WarpbookError(f"{path} pins the back end {course.backend}, not {backend}.")
        assignment, workspace = course.assignment(name), course.workspace(stock)
        catalogue = Catalogue.load(workspace)
        exercises = course.exercises(assignment, catalogue)
        secrets = (*course.books, stock.book / "solutions", stock.book / "grader", stock.build)
        return cls(workspace, catalogue, assignment, exercises, course.backend, secrets, course)

    @property
    def other_assignments(self) -> list[Assignment]:
        assignments = self.course.assignments if self.course else ()
        return [each for each in assignments if each is not self.assignment]

    @property
    def folder_names(self) -> set[str]:
        """What the folders inside one student's work may be called."""
        return {"exercises", *(name for e in self.catalogue for name in (e.id, e.chapter))}

    def runnable(self, session: Session) -> list[Exercise]:
        """The others count for nobody, neither in the score nor in the maximum."""
        obstacles = {each.id: why_it_cannot_run(session, each) for each in self.exercises}
        for name, obstacle in obstacles.items():
            if obstacle:
                announce(f"Left out {name}: {obstacle}.")
        if all(obstacles.values()):
            raise WarpbookError("none of the exercises can run on this back end.")
        return [each for each in self.exercises if not obstacles[each.id]]


def must_be_confined(session: Session, hidden: Sequence[Path]) -> Session:
    try:
        return confined(session, hidden)
    except NoConfinement as problem:
        raise WarpbookError(
            problem.message,
            "Install bubblewrap, or pass --unconfined to let students' code run with your rights.",
        ) from None


def prove_gpu(session: Session, exercise: Exercise) -> None:
    """A driver that balks in confinement must not look like a class that failed."""
    if session.backend.gpu and exercise.solution.exists():
        result = grade_answer(session, exercise, exercise.solution)
        if result.status != "passed":
            reason = result.reason or result.findings[0].message
            raise WarpbookError(
                f"the solution of {exercise.id} does not pass here: {reason}",
                "Check the GPU and the threshold with `warpbook grade --solutions`. "
                "If that passes, the confinement is the cause; see docs/security.md.",
            )
