"""What ./warpbook does in a checkout: provide the libraries, then run the command."""

import os
import sys
from collections.abc import Callable

from warpbook.base import process
from warpbook.base.errors import EXIT_ERROR, EXIT_INTERRUPTED, Cancelled, WarpbookError
from warpbook.base.workspace import Workspace
from warpbook.content.edition import read_edition
from warpbook.setup import libraries


def guarded(work: Callable[[], int]) -> int:
    """Reports the errors of work that runs before the command line's own handler can."""
    process.shut_down_on_signals()
    try:
        return work()
    except (WarpbookError, OSError) as error:
        print(f"warpbook: {error}", file=sys.stderr)
        return EXIT_ERROR
    except (KeyboardInterrupt, Cancelled):
        print("\nInterrupted. The next run carries on.", file=sys.stderr)
        return EXIT_INTERRUPTED


def _launch() -> int:
    workspace = Workspace.find()
    libraries.provide_core(workspace.tools)
    # What will be graded on the simulator is checked there too, even beside a card.
    if (edition := read_edition(workspace.book)) and edition.backend == "sim":
        os.environ.setdefault("WARPBOOK_BACKEND", "sim")
    from warpbook import cli

    return cli.main()


def main() -> int:
    return guarded(_launch)
