"""grades.csv. Columns may be added at the end, but never removed or changed."""

from collections.abc import Iterable, Sequence

from warpbook.base.console import printable
from warpbook.classroom.grades import Grade
from warpbook.classroom.sheet import csv_text

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell)
    risky = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\n"))
    return f"'{cell}" if risky else cell


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def grades_csv(ids: Sequence[str], grades: Iterable[Grade]) -> str:
    """`ids` are those of the exercises."""
    sums = ["score", "days_late", "late_percent", "total", "max_score"]
    rows = [["name", "id", *ids, *sums, *(f"{each}_status" for each in ids), "attention"]]
    for grade in grades:
        late = grade.lateness
        numbers = [result["score"] for result in grade.exercises]
        numbers += [grade.score, late.days, late.percent_off, grade.total, grade.max_score]
        statuses = [result["status"] for result in grade.exercises]
        who, attention = map(as_text, (grade.name, grade.id)), as_text("; ".join(grade.attention))
        rows.append([*who, *map(_number, numbers), *statuses, attention])
    return csv_text(rows)
