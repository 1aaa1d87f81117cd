"""An assignment's rules in words, for the students' edition and the class page alike."""

from __future__ import annotations

from warpbook.content.course import Assignment
from warpbook.content.manifest import Credit, Exercise

_COSTS = {
    "all": (
        "A compile error, a wrong result in any case, a crash, a hang, a race or a bad memory "
        "access scores 0 for the whole exercise. A leak costs only the safe stage, a missed "
        "technique only that stage, and slowness only the fast stage."
    ),
    "stage": (
        "The correct stage earns its share of the cases that are right. The safe stage earns the "
        "same share, unless there is a race, a bad memory access, a crash, a hang or a leak. "
        "Technique and speed count only for an answer that is right and safe. A compile error "
        "scores 0, and so does leaving the work to the host, a library or a single thread."
    ),
}


def what_failures_cost(credit: Credit) -> str:
    return _COSTS[credit]


def weights_in_words(exercise: Exercise) -> str:
    return ", ".join(f"{stage} {round(weight, 2):g}" for stage, weight in exercise.weights.items())


def late_policy_in_words(assignment: Assignment) -> str:
    late, due = assignment.late, assignment.due
    sentences = [f"Due on {due:%A} {due.day} {due:%B %Y at %H:%M %Z}."] if due else []
    if late.percent_per_day:
        cap = f", up to {late.most_percent:g}%" if late.most_percent < 100 else ""
        sentences.append(f"Each late day costs {late.percent_per_day:g}% of the score{cap}.")
    if late.percent_per_day or late.slip_days:
        grace = f", after {late.grace_minutes:g} minutes of grace" if late.grace_minutes else ""
        sentences.append(f"A day counts as soon as it begins{grace}.")
    if late.slip_days:
        sentences.append(
            f"Slip days pay for late days first: each student has {assignment.term_slip_days} for "
            f"the whole term, and may use up to {late.slip_days} here."
        )
    return " ".join(sentences)
