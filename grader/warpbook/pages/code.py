"""Source code as HTML. Whatever it holds stays text."""

from __future__ import annotations

from collections.abc import Iterator

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name

from warpbook.base.console import printable

_STYLES = {
    "Token.Comment.Preproc": "keyword",
    "Token.Comment": "comment",
    "Token.Keyword": "keyword",
    "Token.Name.Builtin": "builtin",
    "Token.Literal": "literal",
}
_MOST_HIGHLIGHTED_CHARACTERS = 200_000


def _pieces(code: str) -> Iterator[tuple[str, str]]:
    """Each is a style and a text."""
    if len(code) > _MOST_HIGHLIGHTED_CHARACTERS:
        yield "", code
        return
    for _, token, text in get_lexer_by_name("cuda").get_tokens_unprocessed(f"{code}\n"):
        styles = (style for family, style in _STYLES.items() if str(token).startswith(family))
        yield next(styles, ""), text


def highlighted_lines(code: str) -> list[Markup]:
    lines = [Markup()]
    for style, text in _pieces(code):
        for index, part in enumerate(map(printable, text.split("\n"))):
            if index:
                lines.append(Markup())
            lines[-1] += Markup('<span class="{}">{}</span>').format(style, part) if style else part
    return lines[: code.count("\n") + 1]


def inline_code(text: str) -> Markup:
    """Sets what stands between backticks as code."""
    parts = printable(text).split("`")
    if len(parts) % 2 == 0:
        return escape("`".join(parts))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )
