"""Sorts the flags that a user would give nvcc: for compiling, for linking, or ours to act on."""

from __future__ import annotations

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from warpbook.base.architecture import Arch
from warpbook.base.errors import WarpbookError

# The options that take a value, by their short and long names. Any other is passed on as it is.
_WITH_VALUE = {
    "-I": "--include-path",
    "-isystem": "--system-include",
    "-include": "--pre-include",
    "-D": "--define-macro",
    "-l": "--library",
    "-L": "--library-path",
    "-x": "--x",
    "-O": "--optimize",
    "-std": "--std",
    "-arch": "--gpu-architecture",
    "-code": "--gpu-code",
    "-gencode": "--generate-code",
    "-rdc": "--relocatable-device-code",
    "-cudart": "--cudart",
    "-Xcompiler": "--compiler-options",
    "-Xlinker": "--linker-options",
    "-Xptxas": "--ptxas-options",
}
_SHORT_NAME = {name: short for short, long in _WITH_VALUE.items() for name in (short, long)}
_VALUE_ATTACHED = re.compile(
    r"(-[IDL]|-O(?=\d)|-l(?!(?:ineinfo|ib|ink|to|toir|dir)\b))=?(.+)", re.S
)
# Device code is linked by compiling it as one file, and the back end decides on the runtime.
_NEEDLESS = ("-rdc", "-dlto", "--dlink-time-opt", "-lto", "-cudart", "-code")
_CHOOSES_PRODUCT = re.compile(
    r"-(o|c|E|M|MM|dc|dlink|lib|ptx|cubin|fatbin|cuda|shared|run|dryrun|ccbin)"
    r"|--(output-file|compile|preprocess|device-c|device-link|lib|ptx|cubin|fatbin|cuda|shared|run"
    r"|dryrun|compiler-bindir)"
)
_FOR_THE_HOST = re.compile(r"-(fopenmp|pthread|Wall|Wextra)")  # Often written without -Xcompiler.


@dataclass(frozen=True)
class NvccFlags:
    compiling: tuple[str, ...] = ()
    linking: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    include_folders: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    architectures: tuple[Arch, ...] = ()  # A build for several GPUs names several.
    all_cuda: bool = False  # -x cu

    @classmethod
    def read(cls, given: Sequence[str]) -> NvccFlags:
        """The compiler runs in another folder, so paths are made absolute."""
        values: dict[str, list[str]] = defaultdict(list)
        compiling: list[str] = []
        linking: list[str] = []
        for name, value in _options(given):
            if _CHOOSES_PRODUCT.fullmatch(name.partition("=")[0]):
                raise WarpbookError(
                    f"{name} cannot be passed to nvcc.",
                    "warpbook chooses the host compiler, and what is made and where. Leave it out.",
                )
            if name in _NEEDLESS:
                continue
            if value is None:
                compiling.append(name)
            elif name == "-Xcompiler":
                compiling.append(f"{name}={value}")
                linking += _pieces(value)
            elif name == "-Xlinker":
                linking += [word for piece in _pieces(value) for word in (name, piece)]
            elif name == "-L":
                folder = Path(value).absolute()
                linking += [f"-L{folder}", "-Xlinker", f"-rpath={folder}"]
            elif name == "-include":
                compiling += [name, str(Path(value).absolute()) if Path(value).exists() else value]
            elif name in ("-O", "-std", "-Xptxas"):
                compiling.append(f"-O{value}" if name == "-O" else f"{name}={value}")
            else:
                values[name].append(value)
        if other := set(values["-x"]) - {"cu"}:
            raise WarpbookError(f"-x {other.pop()} is not supported.", "Only -x cu is.")
        return cls(
            tuple(compiling),
            tuple(linking),
            tuple(name for value in values["-l"] for name in _pieces(value)),
            tuple(map(Path, values["-I"] + values["-isystem"])),
            tuple(values["-D"]),
            tuple(_architectures(values["-arch"] + values["-gencode"])),
            bool(values["-x"]),
        )


def without_overridden(argv: Sequence[str], flags: Sequence[str]) -> list[str]:
    """Drops each of our own settings that a later one in `flags` replaces, or nvcc would warn."""

    def setting(word: str) -> str:
        if word in ("-G", "--device-debug", "-lineinfo"):
            return "debug information"
        return match[0] if (match := re.match(r"-std=|-O(?=\d)", word)) else ""

    overridden = {setting(word) for word in flags if word != "-lineinfo"} - {""}
    return [word for word in argv if word in flags or setting(word) not in overridden]


def _words(given: Sequence[str]) -> Iterator[str]:
    """`-x cu` may come as one argument or as two. A value with spaces in it stays whole."""
    for each in given:
        if not each.startswith("-") or re.match(r"-[IDL]\S|-X\w+=", each):
            yield each
            continue
        try:
            yield from shlex.split(each)
        except ValueError:
            raise WarpbookError(f"--nvcc-flag {each} lacks a closing quote.") from None


def _options(given: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    words = _words(given)
    for word in words:
        name, equals, value = word.partition("=")
        if name in _SHORT_NAME:
            if not (value := value if equals else next(words, "")):
                raise WarpbookError(f"nvcc's {name} needs a value.")
            yield _SHORT_NAME[name], value
        elif attached := _VALUE_ATTACHED.fullmatch(word):
            yield attached[1], attached[2]
        elif _FOR_THE_HOST.fullmatch(word):
            yield "-Xcompiler", word
        else:
            yield word, None


def _pieces(value: str) -> list[str]:
    return re.findall(r"[^\s,]+", value)


def _architectures(values: Sequence[str]) -> Iterator[Arch]:
    for value in values:
        named = match[1] if (match := re.search(r"arch=(\w+)", value)) else value
        if named not in ("native", "all", "all-major"):
            try:
                yield Arch.parse(named.removesuffix("f"))  # A family's code runs on its first GPU.
            except ValueError as problem:
                raise WarpbookError(f"{problem}.", "Write it as sm_80 or sm_90a.") from None
