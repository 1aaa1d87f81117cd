"""What a differential program prints, and the shorter form in which a GPU's output is kept.

A result is a line "name: type hex hex ...". Any other line is text from a kernel's printf.
"""

import hashlib
import math
import re
import struct
from dataclasses import dataclass

from tolerances import Tolerance, tolerance_for

HEADER = "# format 1"
RESULT = re.compile(r"(.+?): (\w+) ")
STRIDE = (
    17  # Of the samples kept from an approximate result; it shares no factor with their period.
)
FLOAT_CODES = {"f16": "<e", "f32": "<f", "f64": "<d"}


@dataclass(frozen=True)
class Result:
    type: str
    values: str

    def digest(self) -> "Result":
        return Result("digest", hashlib.sha256(self.values.encode()).hexdigest()[:16])


def read_results(text: str) -> dict[str, Result]:
    results = {}
    for line in text.splitlines():
        if match := RESULT.match(line):
            results[match[1]] = Result(match[2], line[match.end() :])
        elif not line.startswith("#"):
            results[f"text {line}"] = Result("text", "printed")
    return results


def condense(output: str, origin: str) -> str:
    """Keeps a digest of each exact result, and some values of each approximate one."""
    lines = [f"{HEADER}; {origin}"]
    for name, result in read_results(output).items():
        if tolerance_for(name):
            result = Result(result.type, " ".join(result.values.split()[::STRIDE]))
        elif len(result.values) > 40:
            result = result.digest()
        lines.append(f"{name}: {result.type} {result.values}")
    return "\n".join(lines) + "\n"


def as_float(word: str, type_: str) -> float:
    code = FLOAT_CODES[type_]
    return float(struct.unpack(code, int(word, 16).to_bytes(struct.calcsize(code), "little"))[0])


def close(expected: float, actual: float, tolerance: Tolerance) -> bool:
    if math.isnan(expected):
        return math.isnan(actual)
    return math.isclose(expected, actual, rel_tol=tolerance.relative, abs_tol=tolerance.absolute)


def difference(name: str, gpu: Result, simulator: Result) -> str | None:
    if gpu == simulator:
        return None
    if gpu.type == "digest":
        return None if gpu == simulator.digest() else "the bits differ"
    expected, actual = gpu.values.split(), simulator.values.split()
    tolerance = tolerance_for(name)
    stride = STRIDE if tolerance and len(expected) < len(actual) else 1
    actual = actual[::stride]
    if len(expected) != len(actual):
        return f"{len(actual)} values instead of {len(expected)}"
    wrong = [
        f"[{i * stride}] GPU {a}, simulator {b}"
        for i, (a, b) in enumerate(zip(expected, actual, strict=True))
        if a != b
        and not (tolerance and close(as_float(a, gpu.type), as_float(b, gpu.type), tolerance))
    ]
    return f"{len(wrong)} differ, such as {'; '.join(wrong[:3])}" if wrong else None


def differences(recorded: str, output: str) -> list[str]:
    """`recorded` is a GPU's output, condensed or whole."""
    gpu, simulator = read_results(recorded), read_results(output)
    problems = [f"{name}: missing" for name in gpu if name not in simulator]
    for name, result in simulator.items():
        problem = difference(name, gpu[name], result) if name in gpu else "never recorded"
        if problem:
            problems.append(f"{name}: {problem}")
    return problems
