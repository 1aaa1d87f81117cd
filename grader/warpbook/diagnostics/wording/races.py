"""Races between the threads of one launch."""

from __future__ import annotations

from warpbook.diagnostics.case import WARP_SIZE, Case, Site, Words, coordinates

_WHY_UNORDERED = {
    "lanes": "the lanes of a warp need not run in lockstep, so they need an order like any others",
    "warps": "warps run at their own pace, so a GPU may get this right on some runs only",
    "blocks": "blocks run in any order, and __syncthreads() holds only the threads of one block; "
    "a lock or a flag orders them only together with fences",
}


def _who(case: Case, site: Site) -> str:
    between = case.text("between")
    if between == "blocks":
        return site.who_exactly
    if between != "warps" or not site.thread:
        return site.who
    x, y, z, *_ = *site.thread, 0, 0
    warp = (x + case.number("block_x") * (y + case.number("block_y") * z)) // WARP_SIZE
    return f"{site.who} (warp {warp})"


def _short(case: Case, site: Site) -> str:
    across = case.text("between") == "blocks" and site.block
    return f"block {coordinates(site.block or ())}" if across else site.who


def _read_write(case: Case, memory: str) -> tuple[str, str]:
    read, write = case.first, case.second
    reader, writer = _short(case, read), _short(case, write)
    if read.place and write.place and read.place.same_line(write.place):
        return (
            f"one thread reads {memory} while another updates it",
            f"{reader} and {writer} can run {read.where} in either order, or at the same moment. "
            f"Does {case.element} hold the same value for the read each way?",
        )
    if case.flag("overwrites"):
        return (
            f"a thread may overwrite {memory} while another still needs to read it",
            f"suppose {writer} gets to {write.where} while {reader} has yet to run {read.where}. "
            f"What does {reader} then find in {case.element}?",
        )
    return (
        f"a thread may read {memory} before another has written it",
        f"suppose {reader} reaches {read.where} before {writer} has run {write.where}. "
        f"What is in {case.element}?",
    )


def _story(case: Case) -> tuple[str, str] | None:
    """The message and the question."""
    memory = f"{case.text('space', 'global')} memory"
    one, other = _short(case, case.first), _short(case, case.second)
    match case.problem:
        case "read-write":
            return _read_write(case, memory)
        case "write-write":
            return (
                f"two threads write different values to one place in {memory}",
                f"whose value should {case.element} keep, that of {one} or of {other}? "
                "Should they have the same index at all?",
            )
        case "atomic-plain":
            action = "read" if case.first.role == "read" else "write"
            return (
                f"a plain {action} of {memory} races with an atomic",
                f"should {case.first.where} run before all the atomics on {case.element}, or after "
                "them all? What makes the threads wait for that?",
            )
        case "atomic-scope":
            return (
                "a block-wide atomic is used on memory that another block uses too",
                f"which threads share {case.element}, and which does this atomic's scope cover?",
            )
        case "same-value":
            return (
                f"several threads store the same value to one place in {memory}",
                "is that on purpose, as with a flag? If so, nothing needs to change.",
            )
    return None


def race(case: Case) -> Words | None:
    story = _story(case)
    if story is None:
        return None
    first, second = case.first, case.second
    note = _WHY_UNORDERED.get(case.text("between"), "")
    if case.problem == "same-value":
        note = "any order gives the same result, as long as no thread reads it in this launch"
    elif case.flag("volatile"):
        note += "; volatile keeps a value out of registers, but makes no thread wait"
    across = case.text("between") == "blocks"
    return Words(
        message=story[0],
        labels=[
            first.label(f"{_who(case, first)} {first.verb} {case.element}", buffer=case.name),
            second.label(f"{_who(case, second)} {second.verb} it", buffer=case.name),
        ],
        seen=[f"kernel {case.kernel}" if across else case.whereabouts],
        note=note,
        question=story[1],
        repeats="pair",
    )
