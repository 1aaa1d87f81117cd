"""The sample programs in tests/programs, and what each of them must give."""

import re
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).parents[2] / "programs"


@dataclass(frozen=True)
class Sample:
    name: str
    file: Path
    kinds: frozenset[str]  # Any one of them, as KIND or KIND/PROBLEM; empty for a right program.
    lines: frozenset[int]
    listed_in: str  # "findings", "notes" or "unsupported".

    def __str__(self):
        return self.name


def _sample(name, file, expected, marker):
    lines = enumerate(file.read_text().splitlines(), start=1)
    marked = frozenset(number for number, line in lines if re.search(f"//.* <- {marker}\\b", line))
    listed_in = {"note": "notes", "unsupported": "unsupported"}.get(expected.split()[0], "findings")
    kinds = frozenset(expected.split()[-1].split("|")) - {"none"}
    return Sample(name, file, kinds, marked, listed_in)


def _expected_of(file):
    text = file.read_text()
    return ("note " if "// a note is enough" in text else "") + text.split()[2]


MISTAKES = [
    _sample(file.stem, file, _expected_of(file), "here")
    for file in sorted(PROGRAMS.glob("mistakes/*.cu"))
]
CASES = [
    _sample(name, file, expected, name)
    for file in sorted(PROGRAMS.glob("cases/*.cu"))
    for name, expected in re.findall(r'^CASE\((\w+), "(.+)"\)', file.read_text(), re.MULTILINE)
]


def all_mistakes_in_one():
    """Source that runs the mistake named by its argument. Compiling each alone takes minutes."""
    texts = "\n".join(sample.file.read_text() for sample in MISTAKES)
    parts = ["#include <cstring>", *sorted(set(re.findall(r"^#include <.+>", texts, re.MULTILINE)))]
    for index, sample in enumerate(MISTAKES):
        parts += [f"namespace m{index} {{", f'#include "{sample.file.name}"', "}"]
    parts += ['#line 1 "dispatch"', "int main(int, char** argv) {"]  # In no file of the user's.
    for index, sample in enumerate(MISTAKES):
        parts.append(f'  if (!std::strcmp(argv[1], "{sample.name}")) return m{index}::main();')
    return "\n".join([*parts, "  return 2;", "}", ""])
