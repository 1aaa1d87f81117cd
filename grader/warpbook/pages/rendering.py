"""Fills templates. A page is one file: it holds its own style, script and pictures."""

from __future__ import annotations

import base64
import functools
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2
from markupsafe import Markup

from warpbook.base import units
from warpbook.base.console import printable
from warpbook.diagnostics import KINDS
from warpbook.locations import PACKAGE
from warpbook.pages.code import highlighted_lines, inline_code


@dataclass(frozen=True)
class Link:
    text: str
    url: str
    is_current: bool = False


def _finalize(value: object) -> object:
    if isinstance(value, float):
        return round(value, 3)
    return printable(value) if type(value) is str else value


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    environment.filters.update(
        duration=units.duration,
        percent=units.percent,
        highlighted_lines=highlighted_lines,
        inline_code=inline_code,
    )
    environment.globals.update(KINDS=KINDS)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render(
    template: str, *, scripts: Sequence[str] = (), links: Sequence[Link] = (), **values: object
) -> str:
    """Templates and scripts are named by their paths in the package. `links` head the page.

    The page's policy lets only these scripts run, and lets it load nothing from elsewhere.
    """
    script = "\n".join((PACKAGE / name).read_text(encoding="utf-8") for name in scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; "
        f"base-uri 'none'; form-action 'self'; script-src 'sha256-{digest}'"
    )
    page = _environment().get_template(template)
    return page.render(values, script=Markup(script), policy=policy, links=links)
