"""What the commands that take a whole CUDA program share: `FILE.cu... -DX -IDIR -- ARGS`."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from warpbook.base.architecture import Arch
from warpbook.base.errors import WarpbookError

_ARGUMENTS = "warpbook.program_arguments"
_NVCC_FLAG = re.compile(
    r"-(O\d|[Ggxo]|L.*|X\w+.*|(arch|std|gencode|rdc|maxrregcount)\b.*|lineinfo)"
    r"|--?(use_fast_math|expt-.*|extended-lambda|default-stream.*)"
)


class ProgramCommand(TyperCommand):
    """Keeps what follows `--` apart from the files, which the parser would add it to."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        ctx.meta[_ARGUMENTS] = args[split + 1 :]
        for before, word in pairwise(["", *args[:split]]):
            if before != "--nvcc-flag" and _NVCC_FLAG.fullmatch(word):
                raise WarpbookError(f"{word} is a flag of nvcc's.", "Put --nvcc-flag before it.")
        return super().parse_args(ctx, args[:split])


def program_arguments(context: typer.Context) -> list[str]:
    return list(context.meta[_ARGUMENTS])


def parse_arch(text: str | None) -> Arch | None:
    try:
        return None if text is None else Arch.parse(text)
    except ValueError as problem:
        raise WarpbookError(f"--arch {problem}.", "Write it as 80, sm_80 or 90a.") from None


DefinesOption = Annotated[
    list[str] | None,
    typer.Option("-D", metavar="NAME[=VALUE]", help="Define a macro.", show_default=False),
]
IncludesOption = Annotated[
    list[Path] | None,
    typer.Option("-I", metavar="DIR", help="Look for headers here too.", show_default=False),
]
LibrariesOption = Annotated[
    list[str] | None,
    typer.Option("-l", metavar="NAME", help="Link a library.", show_default=False),
]
NvccFlagsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--nvcc-flag",
        metavar="FLAG",
        help="Pass a flag to nvcc, such as --use_fast_math or '-x cu'. May be repeated.",
        show_default=False,
    ),
]
ArchOption = Annotated[
    str | None,
    typer.Option(
        "--arch",
        metavar="SM",
        help="Compile for this architecture, such as 80 or 90a, and not the simulated GPU's.",
        show_default=False,
    ),
]
LimitScaleOption = Annotated[
    int,
    typer.Option(
        "--limit-scale",
        metavar="N",
        min=1,
        max=1_000_000,
        help="Multiply the simulator's limits on instructions, memory and printing by N.",
    ),
]
