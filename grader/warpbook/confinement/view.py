"""The files that one confined program sees, whichever mechanism shows them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class View:
    system: list[Path]
    hidden: list[Path]  # Without links. Hidden even where they lie below a system folder.
    readable: list[Path]
    scratch: Path
    gpu: bool
