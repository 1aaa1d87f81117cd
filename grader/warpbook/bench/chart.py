"""Comparisons as one SVG picture."""

from __future__ import annotations

from collections.abc import Sequence

import jinja2

from warpbook.base.console import printable
from warpbook.bench import wording
from warpbook.bench.records import Comparison


def render(comparisons: Sequence[Comparison]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("warpbook", "bench"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("chart.svg")
    return printable(template.render(comparisons=comparisons, wording=wording))
