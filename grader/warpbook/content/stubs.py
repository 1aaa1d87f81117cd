"""An exercise's file as it was shipped."""

from warpbook.base.sources import read_text, same_text
from warpbook.content.manifest import Exercise


def is_untouched(exercise: Exercise, text: str) -> bool:
    return exercise.stub.is_file() and same_text(text, read_text(exercise.stub))
