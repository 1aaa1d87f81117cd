"""Compiles a user's CUDA files with the toolchain's commands, through the cache.

nvcc hands paths to a shell, and reads only UTF-8. So it never sees the user's own path or bytes:
it gets a decoded copy in a scratch folder, and links there to the folders of any headers.
"""

from __future__ import annotations

import os
import re
import secrets
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from warpbook.base import process
from warpbook.base.cache import Cache, key_of
from warpbook.base.errors import WarpbookError
from warpbook.base.files import is_plain
from warpbook.base.includes import local_headers
from warpbook.base.sources import Source as Source  # OLD
from warpbook.base.workspace import private_folder
from warpbook.content.manifest import DEFAULT_ARCH
from warpbook.toolchain.commands import Toolchain

# Given the scratch folder that a command may write and the paths that it must also read,
# returns the arguments to put before that command.
Sandbox = Callable[[Path, Sequence[Path]], Sequence[str]]

LIMITS = process.Limits(seconds=300, memory_bytes=4 << 30)
_ENVIRONMENT_THAT_MATTERS = ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    parent = Path(tempfile.gettempdir())
    with tempfile.TemporaryDirectory(
        prefix="warpbook-tmp-",
        dir=parent if is_plain(parent) else private_folder(),
        ignore_cleanup_errors=True,
    ) as name:
        yield Path(name)


@dataclass(frozen=True)
class Product:
    path: Path  # In the cache: not to be changed.
    log: str  # Warnings, with the user's own paths.


class CompileFailure(Exception):
    """The compiler or the linker rejected the user's code."""

    def __init__(self, log: str) -> None:
        super().__init__(log)
        self.log = log


@dataclass(frozen=True)
class Compiler:
    toolchain: Toolchain
    cache: Cache
    sandbox: Sandbox | None = None
    cancel: threading.Event | None = None

    def compile(
        self,
        command: str,
        source: Source,
        *,
        arch: int = DEFAULT_ARCH,
        card: int | None = None,
        flags: Sequence[str] = (),
    ) -> Product:
        """Runs compile_sim, compile_gpu or debug_ptx."""
        headers = local_headers(source.text, source.path.parent, source.include_folders)
        folders = source.header_folders if headers.contents or not headers.complete else ()
        staged = f"warpbook-source/{source.staged_name}"
        product = "product.ptx" if command == "debug_ptx" else "product.o"
        extra = [f"-Iwarpbook-include{index}" for index in range(len(folders))]
        # nvcc would split a -D at its commas and show it to a shell.
        definitions = "".join(f"#define {_definition(each)}\n" for each in source.defines)
        if definitions:
            extra += ["-include", "definitions.h"]
        argv = self.toolchain.command(
            command,
            source=staged,
            object=product,
            output=product,
            arch=arch,
            card=card or arch,
            extra=[*extra, *flags],
        )

        def stage(scratch: Path) -> None:
            (scratch / staged).parent.mkdir()
            (scratch / staged).write_text(source.text, encoding="utf-8")
            (scratch / "definitions.h").write_text(definitions, encoding="utf-8")
            for index, folder in enumerate(folders):
                headers.present(folder, scratch / f"warpbook-include{index}")

        readable = [*folders, source.within] if folders and source.within else folders
        unique = "" if headers.complete else secrets.token_hex()
        inputs: list[str | bytes] = [source.text, definitions, unique, *headers.contents]
        try:
            made = self._make(argv, product, inputs, stage, readable)
        except CompileFailure as failure:
            raise CompileFailure(source.restore_paths(failure.log)) from None
        return Product(made.path, source.restore_paths(made.log))

    def link(
        self, command: str, objects: Sequence[Product], *, libraries: Sequence[str] = ()
    ) -> Product:
        """Runs link_answer, link_program_sim or link_program_gpu. `libraries` are arguments."""
        contents = [each.path.read_bytes() for each in objects]
        names = [f"{index}.o" for index in range(len(objects))]
        product = "answer.so" if command == "link_answer" else "program"
        argv = self.toolchain.command(command, objects=names, output=product, extra=list(libraries))

        def stage(scratch: Path) -> None:
            for name, content in zip(names, contents, strict=True):
                (scratch / name).write_bytes(content)

        return self._make(argv, product, contents, stage, ())

    def _make(
        self,
        argv: list[str],
        product: str,
        inputs: Sequence[str | bytes],
        stage: Callable[[Path], None],
        readable: Sequence[Path],
    ) -> Product:
        settings = [os.environ.get(name, "") for name in _ENVIRONMENT_THAT_MATTERS]
        confined = "confined" if self.sandbox else ""
        key = key_of([*fingerprint(argv), *settings, confined, *inputs])
        entry = self.cache.find(key, [product, "log"])
        if entry is None:
            with scratch_folder() as scratch:
                stage(scratch)
                readable = [*readable, *(Path(word) for word in argv if word.startswith("/"))]
                finished = process.run(
                    [*(self.sandbox(scratch, readable) if self.sandbox else ()), *argv],
                    cwd=scratch,
                    env={**os.environ, "TMPDIR": str(scratch), "LC_ALL": "C"},
                    limits=LIMITS,
                    cancel=self.cancel,
                )
                _raise_unless_made(finished, scratch / product)
                (scratch / "log").write_text(finished.output, encoding="utf-8")
                entry = self.cache.store(key, [scratch / product, scratch / "log"])
        return Product(entry / product, (entry / "log").read_text(encoding="utf-8"))


def _definition(define: str) -> str:
    name, equals, value = define.partition("=")
    return f"{name} {value if equals else 1}"


def fingerprint(argv: Sequence[str]) -> Iterator[str | bytes]:
    """What a command's result depends on, apart from the user's files.

    A header counts by its content, so that checkouts can share a cache. A compiler or a library
    counts by its date and size, so that an upgrade makes new entries.
    """
    for argument in argv:
        file = Path(argument)
        if not (file.is_absolute() and file.is_file()):
            yield argument
        elif file.suffix == ".h":
            yield file.read_bytes()
        else:
            yield f"{argument} {file.stat().st_mtime_ns} {file.stat().st_size}"


# The compiler failed for a reason that lies in the machine. Quoted source lines are indented.
_MACHINE_TROUBLE = re.compile(
    r"^(nvcc fatal|bwrap: |cannot confine: |sh: \d+: .*not found|\S.*: No space left on device$"
    r"|\S+host_config\.h.*unsupported GNU version|\S+: fatal error: cannot execute)",
    re.MULTILINE,
)


def _raise_unless_made(finished: process.Finished, product: Path) -> None:
    if finished.exceeded == "time":
        raise CompileFailure(f"error: compiling took over {LIMITS.seconds} seconds")
    if finished.exceeded == "memory":
        raise CompileFailure("error: compiling took over 4 GiB of memory")
    if finished.ok and product.is_file():
        return
    silent = not finished.output.strip()
    if finished.status <= 0 or silent or _MACHINE_TROUBLE.search(finished.output):
        raise WarpbookError(
            f"the compiler could not run (status {finished.status}).",
            f"{finished.output.strip()[-1000:]}\n`warpbook doctor` checks the tools.".lstrip(),
        )
    raise CompileFailure(finished.output)
