"""The Python environment that ./warpbook runs in, made from the lock files in requirements/.

This module, `locations` and `uv` run before any library is installed, so they alone import none.
"""

import os
import sys
from pathlib import Path

from warpbook.locations import BOOK, SetUpError, stamp


def is_entered() -> bool:
    return stamp(Path(sys.prefix), "run").exists()


def provide(tools: Path, *groups: str) -> Path:
    """Returns the environment in `tools`, with warpbook's libraries and those of `groups`."""
    name = f"{sys.implementation.cache_tag}-{os.uname().machine}-{stamp(tools, 'run').name}"
    folder = tools / name
    if not (folder / "bin" / "python").exists() or not _holds(folder, "run", *groups):
        from warpbook import uv

        uv.fill_environment(tools, folder, ("run", *groups))
    return folder


def _holds(folder: Path, *groups: str) -> bool:
    return all(stamp(folder, group).exists() for group in groups)


def enter(*groups: str) -> None:
    """Starts this program again in the environment, unless it is already there."""
    if _holds(Path(sys.prefix), "run", *groups):
        return
    tools = Path(os.environ.get("WARPBOOK_TOOLS_DIR") or BOOK / ".warpbook" / "tools")
    try:
        python = provide(tools.absolute(), *groups) / "bin" / "python"
    except (SetUpError, OSError) as error:
        print(f"warpbook: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("\nInterrupted. The next run carries on.", file=sys.stderr)
        sys.exit(130)
    # Another project's libraries must not come before the locked ones.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    os.execve(python, [str(python), *sys.argv], variables)
