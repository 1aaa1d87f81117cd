"""Counts, lists and points, as the class's reports put them."""

from collections.abc import Sequence

_MOST_LISTED = 20


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(items: Sequence[str], separator: str = ", ") -> str:
    more = f", and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else ""
    return separator.join(items[:_MOST_LISTED]) + more


def points(score: float | None) -> str:
    return "–" if score is None else f"{round(score, 2):g}"
