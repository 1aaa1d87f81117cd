"""Memory that is used before it has a value, or never given back."""

from __future__ import annotations

from dataclasses import replace

from warpbook.base.units import counted
from warpbook.diagnostics.case import Case, Words
from warpbook.diagnostics.wording import libraries

USES = {
    "branch": "the value decides a branch here",
    "address": "the value goes into an address here",
    "store": "a result that depends on it is stored here",
    "atomic": "the value goes into an atomic here",
    "argument": "the value is passed on here",
    "synchronisation": "the value steers a barrier or a warp operation here",
}


def uninitialized(case: Case) -> Words | None:
    read, use = case.first, case.site("use")
    used = USES.get(case.text("use"), "the value is used here")
    later = None if use.place is None or use.place.same_line(read.place) else use.label(used)
    if case.problem == "unset-variable":
        return Words(
            "a variable is used before it is given a value",
            [replace(read, role="use").label(f"{read.who} uses it here"), later],
            [case.whereabouts],
            "a local variable starts with whatever its register held",
            "which variable here can still be without a value, on the first pass or on some path?",
        )
    if case.problem == "library":
        return libraries.uninitialized(case)
    if case.problem == "host-read":
        return Words(
            f"the host reads a value in {case.buffer} that has not been written",
            [case.access_label(f"the host reads {case.element}"), case.allocation_label()],
            note="new managed memory holds garbage, though often zeros by luck",
            question=f"which line should give {case.element} its first value? Does it always run?",
        )
    if case.problem != "read-before-write":
        return None
    notes = {
        "shared": "shared memory starts as garbage, afresh in each block",
        "local": "a local array starts as garbage",
    }
    element = "this element" if case.text("space") == "local" else case.element
    if case.text("use") == "atomic" and not use.role:
        label = read.label(f"{read.who} builds on {element}", call=r"atomic\w+")
    else:
        label = case.access_label(f"{read.who} {read.verb} {element}")
    question = (
        f"which line should give {element} its first value? Is it sure to have done so by now?"
    )
    left = case.site("exit")
    if left.place:
        question = f"which thread should write {element}? Does it get past {left.where}?"
    return Words(
        f"a thread uses a value in {case.buffer} that has not been written",
        [
            label,
            later,
            left.label(f"{left.who} leaves the kernel here, before it has written its part"),
            case.allocation_label(),
        ],
        [case.whereabouts],
        notes.get(
            case.text("space"), "new device memory holds garbage, though often zeros by luck"
        ),
        question,
    )


def leak(case: Case) -> Words | None:
    if case.problem == "handle":
        handle = case.text("handle", "handle")
        return Words(
            f"the {handle} created here is never destroyed",
            [case.call_label("created here")],
            question=f"after which line is the {handle} no longer needed?",
            repeats=handle,
        )
    if case.problem != "memory":
        return None
    size = counted(case.number("buffer_bytes"), "byte")
    return Words(
        f"{case.buffer if case.name else 'a buffer'} is never freed",
        [case.allocation_label(f"{size} allocated here")],
        repeats="allocation",
    )
