"""A lesson's Markdown as HTML. HTML in it stays text, and its pictures become part of the page."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from warpbook.content.glossary import Term, look_up
from warpbook.content.lessons import without_text_forms
from warpbook.pages.code import highlighted_lines

_PICTURE_TYPES = {".svg": "svg+xml", ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif"}
_MOST_PICTURE_BYTES = 4 << 20
_LINE_OF_CODE = re.compile(r"[;{}]\s*(//.*)?$", re.MULTILINE)


@dataclass(frozen=True)
class Surroundings:
    file: Path  # Links and pictures are relative to it.
    url_of: Callable[[Path], str | None]  # None for a file that has no page.
    terms: Sequence[Term] = ()  # Those set in italics link to the glossary.
    glossary_url: str = ""


def _html(markup: Markup) -> Token:
    return Token("html_inline", "", 0, content=markup)


def _code_block(token: Token) -> Token:
    """A block with no language may be code, or a drawing."""
    is_code = token.info in ("cuda", "cpp", "c++", "c") or _LINE_OF_CODE.search(token.content)
    text = token.content.rstrip("\n")
    lines = highlighted_lines(text) if is_code else text.split("\n")
    return _html(
        Markup('<pre tabindex="0"><code>{}</code></pre>\n').format(Markup("\n").join(lines))
    )


def _picture(token: Token, file: Path) -> Token:
    """Only a picture in the lesson's own folder is shown. Any other leaves its description."""
    folder = file.resolve().parent
    path = (folder / unquote(str(token.attrs["src"])).replace("\0", "")).resolve()
    kind = _PICTURE_TYPES.get(path.suffix.lower())
    is_ours = kind and path.is_relative_to(folder) and path.is_file()
    if not is_ours or path.stat().st_size > _MOST_PICTURE_BYTES:
        return Token("text", "", 0, content=token.content)
    source = f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return _html(Markup('<img src="{}" alt="{}">').format(source, token.content))


def _destination(href: str, around: Surroundings) -> str | None:
    url = urlsplit(href)
    if url.scheme or url.netloc:
        return href if url.scheme in ("http", "https", "mailto") else None
    return around.url_of(around.file.parent / unquote(url.path)) if url.path else None


def _inline(tokens: Sequence[Token], around: Surroundings) -> list[Token]:
    kept: list[Token] = []
    in_link = is_dead = False
    for index, token in enumerate(tokens):
        if token.type == "link_open":
            url = _destination(str(token.attrs["href"]), around)
            token.attrs["href"], in_link, is_dead = url or "", True, url is None
        is_italic = token.type == "text" and index > 0 and tokens[index - 1].type == "em_open"
        if token.type == "image":
            kept.append(_picture(token, around.file))
        elif is_italic and not in_link and (term := look_up(around.terms, token.content)):
            link = Markup('<a class="term" href="{}#{}" title="{}">{}</a>')
            kept.append(
                _html(link.format(around.glossary_url, term.anchor, term.meaning, token.content))
            )
        elif not (is_dead and token.tag == "a"):
            kept.append(token)
        in_link &= token.type != "link_close"
    return kept


def to_html(markdown: str, around: Surroundings) -> Markup:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(without_text_forms(markdown))
    for index, token in enumerate(tokens):
        if token.type in ("code_block", "fence"):
            tokens[index] = _code_block(token)
        elif token.children:
            token.children = _inline(token.children, around)
    return Markup(parser.renderer.render(tokens, parser.options, {}))
