"""Writes a class's reports, and says how the run went."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook import __version__
from warpbook.base.console import printable
from warpbook.base.errors import EXIT_ERROR, EXIT_FAILED, EXIT_PASSED
from warpbook.base.files import write_atomically
from warpbook.classroom.grades import Grade
from warpbook.classroom.letter import student_feedback
from warpbook.classroom.pages import render
from warpbook.classroom.review import review_page
from warpbook.classroom.spreadsheet import grades_csv
from warpbook.classroom.store import file_name_for
from warpbook.classroom.summary import Summary
from warpbook.classroom.wording import listed
from warpbook.content.course import Assignment
from warpbook.content.terms import late_policy_in_words
from warpbook.reports.json_report import dump
from warpbook.reports.text import backend_name

_MOST_REMARKS = 20


def notices_about(
    grades: Sequence[Grade], assignment: Assignment, *, zero_missing: bool
) -> Iterator[str]:
    """What concerns many students at once."""
    present = [grade for grade in grades if grade.person.submitter]
    if absent := [grade for grade in grades if not grade.person.submitter]:
        yield f"Handed nothing in: {listed([f'{g.name} ({g.id})' for g in absent], '; ')}."
        if not zero_missing and any(grade.total is None for grade in absent):
            yield "They keep what the gradebook has; --zero-missing enters 0 where it is empty."
    undated = [grade for grade in present if grade.lateness.days is None and not grade.is_final]
    if undated and (assignment.late.percent_per_day or assignment.late.slip_days):
        needs_worksheet = all(each.lateness.days is None for each in present) and any(
            each.person.submitter and each.person.submitter.system == "moodle" for each in undated
        )
        remedy = "give Moodle's worksheet, in English, as --gradebook, or " * needs_worksheet
        yield (
            f"No time of submission is known for {len(undated)}, who got no late penalty; "
            f"{remedy}set `days_late` in overrides.toml."
        )
    for place, name in enumerate(assignment.written):
        if waiting := sum(grade.written[place].score is None for grade in present):
            yield f"{name} awaits your mark for {waiting}; give each a `score` in overrides.toml."


@dataclass(frozen=True)
class Reports:
    out: Path
    assignment: Assignment
    backend: str
    seed: int
    grades: Sequence[Grade]
    notices: Sequence[str]

    def write(self, *, has_similarity: bool) -> None:
        out, title, grades = self.out, self.assignment.title, self.grades
        for grade in grades:
            name = file_name_for(grade.id)
            write_atomically(out / "feedback" / f"{name}.txt", student_feedback(title, grade))
            write_atomically(out / "review" / f"{name}.html", review_page(title, grade, out))
        results = dump(
            title=title,
            backend=self.backend,
            version=__version__,
            seed=self.seed,
            notices=self.notices,
            students=[grade.to_json() for grade in grades],
        )
        write_atomically(out / "results.json", results)
        write_atomically(out / "grades.csv", grades_csv(grades))
        summaries = [
            Summary(mark.exercise, [g.marks[place] for g in grades if g.person.submitter])
            for place, mark in enumerate(grades[0].marks)
        ]
        page = render(
            "class.html",
            title=title,
            backend=backend_name(self.backend),
            seed=self.seed,
            late_policy=late_policy_in_words(self.assignment),
            notices=self.notices,
            summaries=summaries,
            grades=grades,
            has_similarity=has_similarity,
        )
        write_atomically(out / "index.html", page)

    def conclude(self, shown_out: Path) -> int:
        """Prints what needs a look, and returns the exit status."""
        remarks = [f"{grade.name}: {each}" for grade in self.grades for each in grade.attention]
        lines = remarks[:_MOST_REMARKS]
        if (more := len(remarks) - _MOST_REMARKS) > 0:
            lines.append(f"... and {more} more, which the class page lists.")
        present = [grade for grade in self.grades if grade.person.submitter]
        statuses = Counter(mark.record.verdict.status for g in present for mark in g.marks)
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        where = f"Open {shown_out / 'index.html'}; the grades are in grades.csv beside it."
        print(printable("\n".join([*lines, *self.notices, f"{counts}. {where}"])))
        if any(grade.total is None for grade in present):
            return EXIT_ERROR
        return EXIT_PASSED if set(statuses) == {"passed"} else EXIT_FAILED
