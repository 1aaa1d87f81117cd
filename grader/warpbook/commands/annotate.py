from pathlib import Path
from typing import Annotated

import typer

from warpbook.base.errors import WarpbookError


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `grade --json` wrote.")],
) -> None:
    """Turn results into annotations and a job summary, in GitHub Actions."""
    import json
    import os

    from warpbook.reports.github import annotations, summary

    repository = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd()).resolve()
    try:
        results = json.loads(file.read_bytes())["exercises"]
        lines, table = list(annotations(results, repository)), summary(results)
    except (ValueError, KeyError, TypeError):
        raise WarpbookError(f"{file} is not what `warpbook grade --json` writes.") from None
    for line in lines:
        print(line)
    if page := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(page).open("a", encoding="utf-8") as stream:
            stream.write(table)
    else:
        print(table, end="")
