"""Turns the facts that the simulator and the judge record into words, and draws them."""

from warpbook.diagnostics.diagnose import diagnose, diagnose_all, diagnose_unsupported
from warpbook.diagnostics.kinds import KINDS, nudge_for
from warpbook.diagnostics.record import Diagnostic, Label, Remark
from warpbook.diagnostics.render import render_rich, render_text

__all__ = [
    "KINDS",
    "Diagnostic",
    "Label",
    "Remark",
    "diagnose",
    "diagnose_all",
    "diagnose_unsupported",
    "nudge_for",
    "render_rich",
    "render_text",
]
