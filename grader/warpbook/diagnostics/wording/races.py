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


def _unordered(case: Case) -> tuple[str, str] | None:
    """The message and the question, where nothing at all stands between the two accesses."""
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
            manner = "volatile" if case.flag("volatile") else "plain"
            return (
                f"a {manner} {action} of {memory} races with an atomic",
                f"should {case.first.where} run before all the atomics on {case.element}, or after "
                "them all? What makes the threads wait for that?",
            )
        case "atomic-scope":
            return (
                "a block-wide atomic is used on memory that another block uses too",
                f"which threads share {case.element}, and which does this atomic's scope cover?",
            )
    return None


def _half_ordered(case: Case) -> tuple[str, str, str] | None:
    """The message, the note and the question, where a lock or a flag does only half its job."""
    element = case.element
    reach = (
        "; between blocks, that fence or acquire must span the device"
        if case.text("between") == "blocks"
        else ""
    )
    match case.problem:
        case "no-release":
            return (
                "the unlock is no release, so the next holder may find old data",
                "a release makes a thread's earlier accesses arrive before the lock looks free. It "
                "is a fence and then an atomic, or an atomic with memory_order_release; a relaxed "
                "atomic alone is not one",
                f"what keeps the holder's last use of {element} ahead of the unlock?",
            )
        case "release-scope":
            return (
                "the release reaches only its own block, but another block relies on it",
                "__threadfence_block() and thread_scope_block order memory for the threads of one "
                "block, and for no others",
                f"which threads use {element}, and which does the fence before the signal cover?",
            )
        case "no-acquire":
            return (
                "a lock is taken with no acquire, so its data may be used too early",
                "an acquire keeps a thread's later accesses behind the taking of the lock. It is "
                f"an atomic and then a fence, or an atomic with memory_order_acquire{reach}",
                f"once a thread has the lock, what keeps its first use of {element} from running "
                "early, or from finding an old copy in a cache?",
            )
        case "flag-without-acquire":
            return (
                "a thread acts on a flag or a counter with no acquire after reading it",
                "this is common and usually works, but CUDA's memory model wants a fence or an "
                f"acquire on the reading side too{reach}",
                f"could an old copy of {element} still be in the reading thread's cache?",
            )
    return None


def _idiom(case: Case) -> tuple[str, str, str] | None:
    """The message, the note and the question, for accesses of a special kind."""
    element = case.element
    path = "a texture" if case.flag("texture") else "the read-only cache"
    users = "texture fetches" if case.flag("texture") else "__ldg() and const __restrict__ pointers"
    promise = f"{users} are only for memory that stays the same for the whole launch"
    match case.problem:
        case "read-only-cache":
            return (
                f"a thread reads through {path} what this launch also writes",
                f"{promise}. No store updates their cache, and no barrier or fence empties it",
                f"may {case.first.where} find the old value of {element}? Does this launch have "
                "to write the buffer that it reads this way?",
            )
        case "read-only-overwritten":
            return (
                f"the launch writes memory that it has read through {path}",
                f"{promise}. Here each read comes before the write, so it usually works",
                "are the input and the output meant to be the same buffer?",
            )
        case "same-value":
            memory = f"{case.text('space', 'global')} memory"
            return (
                f"several threads store the same value to one place in {memory}",
                "any order gives the same result, as long as no thread reads it in this launch",
                "is that on purpose, as with a flag? If so, nothing needs to change.",
            )
        case "volatile-flag":
            return (
                "threads share a volatile value, with nothing to say which goes first",
                "that is fine for a flag or a hint, but not for data. cuda::atomic_ref says which "
                "is meant",
                f"is the result right whether {case.first.where} comes before the other thread's "
                "write or after it?",
            )
        case "plain-guess":
            return (
                "a plain load reads a value that other threads update with atomics",
                "CUDA's memory model calls that a race, but an old value is harmless as the guess "
                "for an atomic that looks again. A relaxed atomic load has no race",
                "is the value used for anything but that guess? If not, nothing needs to change.",
            )
        case "plain-unlock":
            return (
                "a lock that an atomic took is given back with a plain store",
                "after a fence that usually works, but the compiler is free to delay a plain store",
                f"other threads use atomics on {element} at this very moment. Should this be one?",
            )
    return None


def _story(case: Case) -> tuple[str, str, str] | None:
    story = _unordered(case)
    if story is None:
        return _half_ordered(case) or _idiom(case)
    note = _WHY_UNORDERED.get(case.text("between"), "")
    if case.flag("volatile"):
        note += "; volatile keeps a value out of registers, but makes no thread wait"
    return story[0], note, story[1]


def race(case: Case) -> Words | None:
    story = _story(case)
    if story is None:
        return None
    message, note, question = story
    first, second = case.first, case.second
    across = case.text("between") == "blocks"
    signal = "the lock is given back here" if case.problem == "no-release" else "the signal"
    return Words(
        message=message,
        labels=[
            first.label(f"{_who(case, first)} {first.verb} {case.element}", buffer=case.name),
            second.label(f"{_who(case, second)} {second.verb} it", buffer=case.name),
            case.site("signal").label(signal, call=r"atomic\w+|store|exchange"),
        ],
        seen=[f"kernel {case.kernel}" if across else case.whereabouts],
        note=note,
        question=question,
        repeats="pair",
    )
