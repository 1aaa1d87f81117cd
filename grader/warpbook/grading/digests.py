"""What a verdict was about, so that a later edit can be told from the graded text."""

from pathlib import Path

from warpbook.base.cache import key_of
from warpbook.base.includes import local_headers
from warpbook.base.sources import decode


def digest_of(text: str) -> str:
    return key_of([text])


def headers_digest_of(text: str, path: Path) -> str:
    headers = local_headers(text, path.parent, ())
    return key_of(decode(content) for content in headers.contents)
