"""What a verdict was about, so that a later edit can be told from the graded text."""

from pathlib import Path

from warpbook.base.cache import key_of
from warpbook.base.sources import decode
from warpbook.content.manifest import Exercise
from warpbook.grading.answer_files import other_files


def digest_of(text: str) -> str:
    return key_of([text])


def headers_digest_of(exercise: Exercise, text: str, path: Path) -> str:
    headers = other_files(exercise, text, path)
    return key_of(decode(content) for content in headers.contents)
