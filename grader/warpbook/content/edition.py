"""What an exported copy of the book knows about its assignment, kept in edition.json."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from warpbook.base.errors import WarpbookError

FORMAT = 1
EDITION_FILE = "edition.json"


@dataclass(frozen=True)
class Edition:
    assignment: str
    backend: str
    version: str  # Of the warpbook that made it.
    late: dict[str, float] = field(default_factory=dict)  # The course's late policy.

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"


def read_edition(book: Path) -> Edition | None:
    path = book / EDITION_FILE
    try:
        data = json.loads(path.read_bytes())
        return Edition(**{each.name: data[each.name] for each in fields(Edition)})
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise WarpbookError(f"{path} is damaged.", "Copy it from the assignment again.") from None
