"""grades.csv. Columns may be added at the end, but never removed or changed."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from warpbook.base.console import printable
from warpbook.classroom.grades import Grade

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell)
    risky = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\n"))
    return f"'{cell}" if risky else cell


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def csv_line(cells: Iterable[str], delimiter: str = ",", line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerow(cells)
    return text.getvalue()


def grades_csv(ids: Sequence[str], grades: Iterable[Grade]) -> Iterator[str]:
    """`ids` are those of the exercises."""
    sums = ["score", "days_late", "late_percent", "total", "max_score"]
    yield csv_line(["name", "id", *ids, *sums, *(f"{each}_status" for each in ids), "attention"])
    for grade in grades:
        late = grade.lateness
        numbers = [result["score"] for result in grade.exercises]
        numbers += [grade.score, late.days, late.percent_off, grade.total, grade.max_score]
        statuses = [result["status"] for result in grade.exercises]
        who, attention = map(as_text, (grade.name, grade.id)), as_text("; ".join(grade.attention))
        yield csv_line([*who, *map(_number, numbers), *statuses, attention])
