"""One run of grade-class: find what needs grading, have it graded, and write the reports."""

from __future__ import annotations

import difflib
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from warpbook import __version__
from warpbook.base.cache import key_of
from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.files import write_atomically
from warpbook.classroom.download import Student
from warpbook.classroom.grades import Grade, grade_of
from warpbook.classroom.letter import student_feedback
from warpbook.classroom.overrides import Override
from warpbook.classroom.page import class_page
from warpbook.classroom.spreadsheet import grades_csv
from warpbook.classroom.staging import HandedIn
from warpbook.classroom.store import Store, file_name_for
from warpbook.classroom.tasks import Task, answer_key
from warpbook.content.course import Assignment
from warpbook.content.manifest import Exercise
from warpbook.reports.json_report import dump


def pick(students: Sequence[Student], names: Sequence[str]) -> set[str]:
    """The ids of the students who are named, by id or else by name."""
    ids = set()
    for name in names:
        found = [s.id for s in students if s.id == name]
        found = found or [s.id for s in students if s.name.casefold() == name.casefold()]
        if len(found) > 1:
            raise WarpbookError(f"several students are called {name}; use {' or '.join(found)}.")
        if not found:
            known = [word for student in students for word in (student.id, student.name)]
            nearest = difflib.get_close_matches(name, known, n=1)
            raise WarpbookError(
                f"there is no student {name}.", f"Did you mean {nearest[0]}?" if nearest else ""
            )
        ids.add(found[0])
    return ids


@dataclass(frozen=True)
class ClassRun:
    store: Store
    assignment: Assignment
    exercises: Sequence[Exercise]
    checks_keys: Mapping[str, str]
    backend: str
    seed: int
    overrides: Sequence[Override]

    def _tasks(self, student: Student, run: str) -> list[Task]:
        files, refusals = self.store.keep_files(student)
        student.uploads.clear()  # The tasks get their room.
        handed_in = HandedIn.at(files)
        tasks = []
        for exercise in self.exercises:
            answer = answer_key(handed_in, exercise)
            key = key_of([self.checks_keys[exercise.id], answer, str(self.seed), *refusals])
            tasks.append(Task(student.id, exercise, files, tuple(refusals), self.seed, key, run))
        return tasks

    def grade(
        self,
        students: Sequence[Student],
        execute: Callable[[Sequence[Task]], None],
        only: Sequence[str] = (),
        *,
        regrade: bool = False,
    ) -> list[Grade]:
        """Students named in `only` are graded afresh, and the others keep what is on record."""
        chosen = pick(students, only)
        for unknown in sorted({str(o.student) for o in self.overrides} - {s.id for s in students}):
            announce(f"overrides.toml names {unknown}, which is the id of nobody here.")
        run = f"{datetime.now(timezone.utc):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"
        tasks = {student.id: self._tasks(student, run) for student in students}
        due = [
            task
            for own in tasks.values()
            for task in own
            if (task.student_id in chosen if chosen else not task.is_settled(self.store))
        ]
        if not (chosen or regrade) and (standing := [t for t in due if t.stands(self.store)]):
            announce(f"{len(standing)} grades by another warpbook stand; --regrade redoes them.")
            due = [task for task in due if not task.stands(self.store)]
        announce(f"Grading {len(due)} of {len(students) * len(self.exercises)} answers.")
        if due:
            execute(due)
        return [
            grade_of(student, tasks[student.id], self.store, self.assignment, self.overrides)
            for student in students
        ]

    def write_reports(self, grades: Sequence[Grade]) -> None:
        out, title = self.store.root, self.assignment.title
        for grade in grades:
            feedback = out / "feedback" / f"{file_name_for(grade.id)}.txt"
            write_atomically(feedback, student_feedback(title, grade))
        about = {"title": title, "backend": self.backend, "version": __version__, "seed": self.seed}
        write_atomically(
            out / "results.json", dump(**about, students=[g.to_json() for g in grades])
        )
        write_atomically(out / "grades.csv", grades_csv([e.id for e in self.exercises], grades))
        page = class_page(title, self.backend, self.seed, self.exercises, grades)
        write_atomically(out / "index.html", page)
