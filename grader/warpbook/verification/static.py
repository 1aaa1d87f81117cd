"""What can be verified by reading an exercise's files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from warpbook.base.sources import decode, read_text, without_comments
from warpbook.content.manifest import LEAST_THRESHOLD, Exercise
from warpbook.content.stubs import stub_of
from warpbook.diagnostics.kinds import KINDS

CHECKS_HEADING = "What the checks look for"
_HINTS = 3
_FACTOR = r"(?<![\w.])(\d+(?:\.\d+)?)(?: ?×(?!\d)|x\b|\s+times\s+(?:as\s+fast|faster|the\s+speed))"


def _section(lesson: str, heading: str) -> str | None:
    match = re.search(rf"^## {heading}\s*\n(.*?)(?=^## |\Z)", lesson, re.MULTILINE | re.DOTALL)
    return match[1] if match else None


def _with_plain_numbers(text: str) -> str:
    text = re.sub(r"[*`]", "", text)
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)
    return re.sub(r"(?<=\d)\s*[x×]\s*(?=\d)", "x", text)


def with_threshold(lesson: str, old: float, new: float) -> str:
    """The lesson, quoting another threshold among what the checks look for."""

    def requote(match: re.Match[str]) -> str:
        return match[0].replace(match[1], f"{new:g}", 1) if float(match[1]) == old else match[0]

    section = _section(lesson, CHECKS_HEADING)
    return lesson.replace(section, re.sub(_FACTOR, requote, section)) if section else lesson


def lesson_problems(exercise: Exercise, lesson: str) -> Iterator[str]:
    section = _section(lesson, CHECKS_HEADING)
    if section is None:
        yield f'the lesson has no section "## {CHECKS_HEADING}"'
        return
    section = _with_plain_numbers(section)
    quoted = set(re.findall(r"\d+(?:\.\d+)?(?:x\d+)*", section))
    for size in (*exercise.sizes, *([exercise.speed.size] if exercise.speed else [])):
        if size not in quoted:
            yield f'"{CHECKS_HEADING}" does not quote the size {size}'

    thresholds = {float(number) for number in re.findall(_FACTOR, section)}
    if exercise.speed and exercise.speed.threshold not in thresholds:
        threshold = f"{exercise.speed.threshold:g}"
        yield (
            f'"{CHECKS_HEADING}" does not quote the threshold, '
            f'as "{threshold}×" or "{threshold} times as fast"'
        )
    for other in sorted(thresholds - {exercise.speed.threshold if exercise.speed else None}):
        yield f'"{CHECKS_HEADING}" quotes {other:g}×, which is not the threshold'


def _tokens(code: str) -> str:
    return " " + " ".join(re.findall(r"\w+|\S", code)) + " "


def _signature_problems(exercise: Exercise) -> Iterator[str]:
    texts = {"stub": decode(stub_of(exercise)), "solution": read_text(exercise.solution)}
    for role, text in texts.items():
        code = _tokens(without_comments(text))
        for signature in exercise.signatures:
            if _tokens(signature.rstrip("; ")) not in code:
                yield f"the {role} lacks the signature `{signature}`"


def static_problems(exercise: Exercise) -> Iterator[str]:
    shipped = exercise.shipped_file
    needed = [exercise.folder.parent / "README.md", exercise.lesson, shipped, exercise.solution]
    if missing := [path for path in needed if not path.is_file()]:
        yield from (f"{path} is missing" for path in missing)
        return
    if len(exercise.hints) != _HINTS:
        yield f"the manifest has {len(exercise.hints)} hints, not {_HINTS}"
    if exercise.speed and exercise.speed.threshold < LEAST_THRESHOLD:
        yield f"a threshold below {LEAST_THRESHOLD} could let the baseline pass"
    for kind in sorted(exercise.finding_hints.keys() - KINDS.keys()):
        yield f"[finding_hints] has the unknown key `{kind}`; `warpbook explain` lists the kinds"
    if read_text(shipped) != decode(stub_of(exercise)):
        yield f"{shipped} differs from its recorded stub; if it is the new stub, add --record-stubs"
    yield from _signature_problems(exercise)
    yield from lesson_problems(exercise, read_text(exercise.lesson))
