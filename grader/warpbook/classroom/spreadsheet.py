"""grades.csv. Columns may be added at the end, but never removed or changed."""

from collections.abc import Sequence

from warpbook.base.console import printable
from warpbook.classroom.grades import Grade
from warpbook.classroom.sheet import Row, csv_text
from warpbook.classroom.wording import listed

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell)
    risky = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\n"))
    return f"'{cell}" if risky else cell


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def _columns(grade: Grade) -> list[tuple[str, str]]:
    late = grade.lateness
    received = listed(grade.receipt.names) if grade.person.submitter else "nothing"
    return [
        ("name", as_text(grade.name)),
        ("id", as_text(grade.id)),
        *((mark.exercise.id, _number(mark.score)) for mark in grade.marks),
        ("score", _number(grade.score)),
        ("days_late", _number(late.days)),
        ("late_percent", _number(late.percent_off)),
        ("total", _number(grade.total)),
        ("max_score", _number(grade.max_score)),
        *((f"{mark.exercise.id}_status", mark.record.verdict.status) for mark in grade.marks),
        ("attention", as_text("; ".join(grade.attention))),
        ("slip_days", _number(late.slip_days)),
        ("group", as_text(grade.person.group)),
        ("handed_in", as_text(received)),
        *((as_text(each.name), _number(each.score)) for each in grade.written),
    ]


def grades_csv(grades: Sequence[Grade]) -> str:
    header: Row = [heading for heading, _ in _columns(grades[0])]
    return csv_text([header, *([text for _, text in _columns(grade)] for grade in grades)])
