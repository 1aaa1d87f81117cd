"""One run of grade-class: finds what needs grading, and has it graded."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path, PurePosixPath

from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.classroom.download import Student
from warpbook.classroom.overrides import Override
from warpbook.classroom.staging import HandedIn
from warpbook.classroom.store import Store
from warpbook.classroom.tasks import Task, answer_digest
from warpbook.classroom.wording import counted, listed
from warpbook.content.manifest import Exercise

# Grades the tasks. With True it runs them one at a time, on a machine that is otherwise idle.
Execute = Callable[[Sequence[Task], bool], None]


def _chosen_file(handed_in: HandedIn, override: Override) -> Path:
    wanted = PurePosixPath(override.file).parts
    kept = {path: handed_in.shown(path).parts for path in handed_in.files}
    found = [path for path, parts in kept.items() if parts == wanted]
    found = found or [path for path, parts in kept.items() if parts[-len(wanted) :] == wanted]
    if len(found) != 1:
        choices = listed([str(handed_in.shown(path)) for path in found or kept])
        raise WarpbookError(
            f"an override chooses {override.file} for {override.student}, "
            f"who has {'several files' if found else 'no source file'} of that name.",
            f"Choose one of: {choices}." if choices else "",
        )
    return found[0]


@dataclass
class ClassRun:
    store: Store
    exercises: Sequence[Exercise]
    written: Collection[str]
    checks_digests: Mapping[str, str]
    backend: str
    seed: int
    tasks: dict[str, list[Task]] = field(default_factory=dict)  # By the submitter's id.
    notices: list[str] = field(default_factory=list)
    _students: dict[str, Student] = field(default_factory=dict)
    _name: str = field(
        default_factory=lambda: f"{datetime.now(timezone.utc):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"
    )

    def add(self, student: Student, overrides: Sequence[Override]) -> None:
        kept = self.store.keep_files(student, self.written)
        self._students[student.id], self.tasks[student.id] = student, []
        for exercise in self.exercises:
            choices = (each for each in overrides if each.file and each.exercise == exercise.id)
            chosen = dict.fromkeys(_chosen_file(kept, each) for each in choices)
            files = replace(kept, chosen=tuple(chosen))
            digests = self.checks_digests[exercise.id], answer_digest(files, exercise)
            task = Task(student.id, exercise, files, self.seed, *digests, self._name)
            self.tasks[student.id].append(task)
        if not kept.is_intact():  # The tasks' digests would vouch for a damaged file.
            raise WarpbookError(
                f"the files in {kept.root} were damaged as they were written.",
                "Check the disk, and run the same command again.",
            )

    def _due(self, regrade: bool) -> list[Task]:
        due, standing = [], []
        for task in (task for own in self.tasks.values() for task in own):
            record = task.record(self.store)
            if record and task.is_settled_by(record):
                continue
            if record and not regrade and task.lets_stand(record, self.store):
                standing.append(record.verdict.evidence.warpbook if record.verdict.evidence else "")
            else:
                due.append(task)
        if standing:
            self.notices.append(
                f"Kept {counted(len(standing), 'grade')} by warpbook "
                f"{listed(sorted(set(standing)))}; --regrade checks them with this version."
            )
        return due

    def grade(self, execute: Execute, only: Collection[str] | None, *, regrade: bool) -> None:
        """The submitters in `only` are graded afresh, and the others keep what is on record."""
        due = self._due(regrade) if only is None else [t for i in only for t in self.tasks[i]]
        announce(f"Grading {len(due)} of {len(self.tasks) * len(self.exercises)} answers.")
        if due:
            execute(due, False)
        records = ((task, task.record(self.store)) for task in due)
        if again := [task for task, record in records if record and record.needs_second_try]:
            announce(f"Trying {len(again)} again, as the machine may have been at fault.")
            for student_id in {task.student_id for task in again}:
                self.store.keep_files(self._students[student_id], self.written)
            execute([replace(task, run=f"{task.run}-again") for task in again], True)
