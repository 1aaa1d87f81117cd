import typer

from warpbook.base.errors import EXIT_FAILED, EXIT_PASSED

_STYLES = {"ok": "green", "warning": "yellow", "problem": "red"}


def command() -> None:
    """Examine the compiler, the toolkit, the driver and the GPU, and suggest remedies."""
    from rich.text import Text

    from warpbook.base.console import make_console, printable
    from warpbook.base.workspace import Workspace
    from warpbook.student.health import examine

    console = make_console()
    healthy = True
    for seen in examine(Workspace.find()):
        level = (f"{seen.level:<9}", _STYLES[seen.level])
        console.print(Text.assemble(level, f"{seen.subject:<14}{printable(seen.text)}"))
        if seen.remedy:
            console.print(f"{'':<9}{printable(seen.remedy)}")
        healthy &= seen.level != "problem"
    raise typer.Exit(EXIT_PASSED if healthy else EXIT_FAILED)
