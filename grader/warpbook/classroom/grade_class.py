"""The steps of grade-class, from the download to the file to upload."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.console import announce
from warpbook.base.errors import WarpbookError
from warpbook.base.files import write_atomically
from warpbook.classroom import similarity, slurm, upload
from warpbook.classroom.download import Download, open_download
from warpbook.classroom.gradebook import Gradebook
from warpbook.classroom.grades import Grade, Marker
from warpbook.classroom.groups import names_a_group, read_groups, with_groups
from warpbook.classroom.overrides import Override, overrides_by_person, read_overrides
from warpbook.classroom.preparation import Syllabus, must_be_confined, prove_gpu
from warpbook.classroom.reports import Reports, notices_about
from warpbook.classroom.roster import Person, Roster, roster_of
from warpbook.classroom.run import ClassRun, Execute
from warpbook.classroom.slip_days import SlipDays
from warpbook.classroom.store import Store
from warpbook.classroom.tasks import Task, grade_task, run_here
from warpbook.classroom.wording import listed
from warpbook.content.edition import EDITION_FILE
from warpbook.grading import batch
from warpbook.grading.dependencies import checks_digest
from warpbook.toolchain.session import Session

Overrides = Mapping[Person, Sequence[Override]]


@dataclass(frozen=True)
class Order:
    """What the command line asks for."""

    source: Path
    out: Path
    gradebook: Path | None
    column: str | None
    groups: Path | None
    students: Sequence[str]
    regrade: bool
    zero_missing: bool
    similarity: bool
    unconfined: bool
    slurm_options: Mapping[str, str | bool] | None  # None to grade on this machine.
    seed: int | None
    jobs: int | None


def _refuse_early(order: Order, out: Path) -> None:
    if order.source.resolve().is_relative_to(out) and order.source.is_dir():
        raise WarpbookError("--out must not be, or hold, the folder of submissions.")
    for given in filter(None, (order.gradebook, order.groups)):
        if given.resolve() in (*upload.earlier_uploads(out), out / "grades.csv"):
            raise WarpbookError(f"a report would replace {given}; move it elsewhere.")
    if (out / EDITION_FILE).exists():
        announce(f"{order.out} is also a student edition. It now holds grades; do not hand it out.")
    if order.slurm_options is not None:
        slurm.load_submitit()
    if order.similarity:
        similarity.load_copydetect()


def _roster(download: Download, gradebook: Gradebook | None, groups_file: Path | None) -> Roster:
    if groups_file is None and gradebook and names_a_group(gradebook, download.students):
        groups_file = gradebook.path
    if groups_file is None:
        return roster_of(download.students, gradebook)
    groups = read_groups(groups_file)
    return with_groups(roster_of(download.students, gradebook, groups), groups, groups_file)


def _executor(session: Session, store: Store, order: Order, hidden: tuple[Path, ...]) -> Execute:
    def execute(tasks: Sequence[Task], alone: bool) -> None:
        answered = {t.exercise.id: t.exercise for t in tasks if t.handed_in.candidates(t.exercise)}
        batch.build_checks(session, answered.values())
        prove_gpu(session, tasks[0].exercise)
        if order.slurm_options is None:
            jobs = 1 if alone else session.jobs
            run_here(tasks, lambda *given: grade_task(session, store, *given), jobs)
        else:
            kept_out = None if order.unconfined else hidden
            job = slurm.NodeJob(session.workspace, session.backend.name, kept_out, store)
            slurm.run_on_slurm(job, tasks, order.jobs, order.slurm_options)

    return execute


def _grade_answers(
    syllabus: Syllabus, order: Order, store: Store, seed: int, roster: Roster, overrides: Overrides
) -> ClassRun:
    chosen = {each.submitter.id for each in roster.pick(order.students) if each.submitter}
    session = Session.open(syllabus.backend, workspace=syllabus.workspace, jobs=order.jobs)
    hidden = (order.source.resolve(), store.root, *syllabus.secrets)
    if not order.unconfined:
        session = must_be_confined(session, hidden)
    exercises = syllabus.runnable(session)
    digests = {each.id: checks_digest(session, each) for each in exercises}
    run = ClassRun(
        store, exercises, syllabus.assignment.written, digests, session.backend.name, seed
    )
    sharers: dict[str, list[Person]] = {}
    for person in roster.people:
        if person.submitter:
            sharers.setdefault(person.submitter.id, []).append(person)
    for people in sharers.values():
        if submitter := people[0].submitter:
            run.add(submitter, [each for person in people for each in overrides[person]])
    execute = _executor(session, store, order, hidden)
    run.grade(execute, chosen if order.students else None, regrade=order.regrade)
    return run


def _mark(
    syllabus: Syllabus, order: Order, run: ClassRun, overrides: Overrides
) -> tuple[list[Grade], list[str]]:
    """The grades, and what the instructor should know of them as a whole."""
    course, assignment, notices = syllabus.course, syllabus.assignment, []
    slip_days = None
    if course and assignment.term_slip_days:
        slip_days = SlipDays(course, assignment, overrides.keys())
    # One who seems to have handed nothing in may be the owner of a submission that has no row.
    unmatched = any(person.submitter and not person.entry for person in overrides)
    zero_missing = order.zero_missing and not (order.gradebook and unmatched)
    if order.zero_missing and not zero_missing:
        notices.append("--zero-missing gave no zero, as some submissions match no row.")
    marker = Marker(run.store, assignment, run.exercises, run.seed, slip_days, zero_missing)
    grades = [
        marker.grade(person, run.tasks[person.submitter.id] if person.submitter else [], own)
        for person, own in overrides.items()
    ]
    if slip_days:
        if (strangers := slip_days.strangers()) and any(g.lateness.slip_days for g in grades):
            notices.append(
                f"Slip days were spent earlier by {listed(strangers, '; ')}, who matches nobody "
                "here. If they are here under another name, check their slip days."
            )
        days_late = {g.person: 0 if g.is_final else g.lateness.days for g in grades}
        if later := slip_days.save({p: days for p, days in days_late.items() if days is not None}):
            notices.append(f"Slip days have changed, so run grade-class again for {listed(later)}.")
    return grades, [*notices, *notices_about(grades, assignment, zero_missing=order.zero_missing)]


def grade_class(syllabus: Syllabus, order: Order) -> int:
    """Returns the exit status."""
    store, assignment = Store(order.out.resolve()), syllabus.assignment
    out, title = store.root, assignment.title
    _refuse_early(order, out)
    gradebook = None
    if order.gradebook:
        gradebook = Gradebook(order.gradebook, order.column, assignment, syllabus.other_assignments)
    with open_download(order.source, out, syllabus.folder_names) as download, store.exclusively():
        seed = store.open_class(assignment.id, order.seed)
        slurm.cancel_job_of(store)
        # From here on marks may change, so an earlier upload must not outlive even a failed run.
        for stale in upload.earlier_uploads(out):
            stale.unlink()
            if not gradebook:
                announce(f"Removed the earlier {stale.name}; --gradebook makes a current one.")
        roster = _roster(download, gradebook, order.groups)
        names = [*(each.id for each in syllabus.catalogue), *assignment.written]
        decisions = read_overrides(order.out / "overrides.toml", names)
        overrides, unknown = overrides_by_person(decisions, roster)
        run = _grade_answers(syllabus, order, store, seed, roster, overrides)
        grades, notices = _mark(syllabus, order, run, overrides)

        notices += run.notices
        notices += [f"overrides.toml names {each}, the id of nobody here." for each in unknown]
        if download.strays:
            notices.append(f"Left out {listed(download.strays)}, which no student owns.")
        if gradebook:
            path = upload.upload_path(out, gradebook.path)
            content, remarks = upload.filled(gradebook, title, grades)
            notices += [f"{path.name}: {remark}" for remark in remarks]
        reports = Reports(out, assignment, run.backend, run.seed, grades, notices)
        reports.write(has_similarity=order.similarity)
        if gradebook:
            write_atomically(path, content)
        if order.similarity:
            page = similarity.similarity_page(title, grades, out, syllabus.workspace.stock_book)
            write_atomically(out / "similarity.html", page)
        return reports.conclude(order.out)
