"""Graphs that outlive their memory, or leave their nodes unordered."""

from __future__ import annotations

import re

from warpbook.diagnostics.case import CALL_OR_LAUNCH, Case, Words
from warpbook.diagnostics.record import Label


def _graph(case: Case) -> str:
    launch = case.site("replayed").place
    named = re.search(r"cudaGraphLaunch\s*\(\s*([^(),]+?)\s*,", launch.code) if launch else None
    return f"the graph `{named[1]}`" if named else "a graph"


def _history(case: Case, recorded: str) -> list[Label | None]:
    return [
        case.site("recorded").label(recorded, call=CALL_OR_LAUNCH),
        case.site("replayed").label("the graph is launched here", call=CALL_OR_LAUNCH),
        case.site("freed").label("freed here", call=r"cuda\w+|free|delete"),
    ]


def stale_graph(case: Case) -> Words:
    """For a use after free that has the site `replayed`."""
    if case.problem in ("dead-stack", "dead-heap"):
        way = "from" if case.text("side") == "source" else "to"
        memory = (
            "a local variable of a function that has returned"
            if case.problem == "dead-stack"
            else "host memory that has been freed"
        )
        return Words(
            f"{_graph(case)} copies {way} {memory}",
            _history(case, "this call gave the graph its address"),
            note="a graph keeps the addresses of a copy, not the data, and copies at each launch",
            question="where could the data live for as long as the graph does?",
        )
    access = case.access_label() if case.problem in ("read", "write") else None
    return Words(
        f"{_graph(case)} uses {case.buffer}, which was freed after the graph was made",
        [*_history(case, "this call gave the graph the old pointer"), access],
        [case.whereabouts],
        "a graph keeps the arguments with which it was made, whatever the variables hold now",
        "which pointers and sizes have changed since then? What would tell the graph?",
    )


def unordered_nodes(case: Case, first: str, second: str) -> Words:
    return Words(
        f"in a graph, {second} may use {case.buffer} before {first} is done with it",
        [
            case.first.label(f"this node {case.first.verb} {case.buffer}", call=CALL_OR_LAUNCH),
            case.second.label(f"this node {case.second.verb} it", call=CALL_OR_LAUNCH),
        ],
        [f"from {case.element} on"],
        "nodes run in any order that their dependencies allow, whichever was added first",
        "which chain of dependencies leads from one of these nodes to the other?",
    )
