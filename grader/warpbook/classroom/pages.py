"""Renders the class's pages, which need no script and no network."""

from __future__ import annotations

import functools
import statistics

import jinja2

from warpbook.base.console import printable
from warpbook.classroom.store import file_name_for
from warpbook.classroom.wording import counted, points
from warpbook.content.terms import weights_in_words, what_failures_cost
from warpbook.reports.text import times


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("warpbook.classroom"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        points=points,
        times=times,
        counted=counted,
        median=statistics.median,
        file_name=file_name_for,
        weights=weights_in_words,
        costs=what_failures_cost,
    )
    return environment


def render(template: str, **values: object) -> str:
    return printable(_environment().get_template(template).render(values))
