"""Races with asynchronous work, at mbarriers, and between the blocks of a cluster."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from warpbook.diagnostics.case import Case, Site, Words
from warpbook.diagnostics.record import Label


@dataclass(frozen=True)
class _Work:
    name: str
    rule: str  # How a program learns that it is done.


# By the facts `first` and `second`, which are empty for a thread's own access.
_WORK = {
    "copy": _Work(
        "cp.async",
        "a cp.async is done only once its own thread has waited for its group, or once an mbarrier "
        "that it arrives at completes a phase. __syncthreads() does not wait for it",
    ),
    "mbarrier": _Work(
        "bulk copy",
        "a bulk copy is done only once its mbarrier completes the phase that counts its bytes, and "
        "a thread has waited for that very phase. __syncthreads() does not wait for it",
    ),
    "bulk": _Work(
        "bulk store",
        "a bulk store is done only once its own thread has committed it and waited for its group. "
        "wait_group.read says only that its source has been read",
    ),
    "matrix": _Work(
        "wgmma",
        "a wgmma goes on reading shared memory until its warpgroup has waited for its group",
    ),
}


def _work(case: Case, side: str) -> _Work:
    return _WORK.get(case.text(side), _WORK["copy"])


def _who(case: Case, site: Site) -> str:
    return site.who_exactly if case.has("rank") or case.text("between") == "blocks" else site.who


def _actor(case: Case, side: str) -> str:
    who = _who(case, case.first if side == "first" else case.second)
    return f"a {_work(case, side).name} of {who}" if case.text(side) else who


def _place(case: Case) -> str:
    return case.element + (f" of rank {case.number('rank')}" if case.has("rank") else "")


def _label(case: Case, side: str, rest: str) -> Label | None:
    site = case.first if side == "first" else case.second
    whole_statement = r"(?!)" if case.text(side) else ""
    return site.label(f"{_actor(case, side)} {rest}", call=whole_statement, buffer=case.name)


def _pair(case: Case, message: str, second: str, note: str, question: str) -> Words:
    labels = [
        _label(case, "first", f"{case.first.verb} {_place(case)}"),
        _label(case, "second", second),
    ]
    if callers := case.second.places[1:2]:
        labels.append(Site(places=callers).label("called from here"))
    return Words(message, labels, [case.whereabouts], note, question, repeats="pair")


def _copy_in_flight(case: Case) -> Words:
    work, user = _work(case, "second"), _who(case, case.first)
    issuer, where = _who(case, case.second), case.first.where
    action = "read" if case.first.role == "read" else "written"
    if case.flag("issuer_waited"):
        return _pair(
            case,
            f"data is {action} by a thread that did not wait for its {work.name}",
            "writes it",
            "a wait for groups covers only the copies of the thread that waits",
            f"{issuer} has waited for its copy. What keeps {user} from reaching {where} first?",
        )
    question = f"which wait covers this very copy, and does it come before {where} for {user}?"
    if case.text("second") == "mbarrier":
        question = (
            f"which phase of its mbarrier does this copy complete, and which phase has {user} "
            f"waited for before {where}? Does that phase expect all the bytes?"
        )
    return _pair(
        case,
        f"data is {action} while a {work.name} may still be writing it",
        "may still be writing it",
        work.rule,
        question,
    )


def _stage_refilled(case: Case) -> Words:
    reader = _actor(case, "first")
    return _pair(
        case,
        "a copy may refill shared memory while it is still being read",
        "overwrites it",
        _work(case, "first").rule
        if case.text("first")
        else "a copy may land as soon as it is issued, however late its wait comes",
        f"suppose {_who(case, case.second)} gets to {case.second.where} while {reader} has yet to "
        f"finish {case.first.where}. What tells it that every reader is done with this stage?",
    )


def _source_in_use(case: Case) -> Words:
    work = _work(case, "first")
    return _pair(
        case,
        f"shared memory is overwritten while a {work.name} may still be reading it",
        "overwrites it",
        work.rule,
        f"which wait covers that {work.name}, and what keeps {_who(case, case.second)} from "
        f"reaching {case.second.where} before it?",
    )


def _no_proxy_fence(case: Case) -> Words:
    reader = _work(case, "first").name
    rule = (
        "the TMA and wgmma reach shared memory by a path of their own, the async proxy. A barrier "
        "orders threads, but only a proxy fence orders the two paths"
    )
    writes = "cp.async" if case.text("second") else "ordinary stores"
    return _pair(
        case,
        f"a {reader} reads what {writes} wrote, with no proxy fence between them",
        "writes it",
        f"{rule}. After cp.async, this usually works" if case.text("second") else rule,
        f"once {_who(case, case.second)} has written it, what hands the value to the async proxy "
        f"before {case.first.where}?",
    )


def _mbarrier_init(case: Case) -> Words:
    user, other = _who(case, case.first), _who(case, case.second)
    use = case.first.label(f"{user} uses {_place(case)}", call=r"(?!)")
    if case.second.role == "invalidation":
        return Words(
            "an mbarrier may be invalidated while a thread still uses it",
            [use, case.second.label(f"{other} invalidates it")],
            [case.whereabouts],
            question=f"what keeps {other} from reaching {case.second.where} first?",
            repeats="pair",
        )
    across = "; between blocks that takes the cluster's barrier"
    return Words(
        "an mbarrier may be used before it is initialised",
        [use, case.second.label(f"{other} initialises it")],
        [case.whereabouts],
        "an mbarrier cannot order its own init, so something else must"
        + (across if case.text("between") == "blocks" else ""),
        f"suppose {user} reaches {case.first.where} before {other} has run {case.second.where}. "
        "What count does it find?",
        repeats="pair",
    )


def _alone(case: Case, message: str, text: str, note: str, question: str) -> Words:
    return Words(message, [_label(case, "first", text)], [case.whereabouts], note, question)


def _mbarrier_phase(case: Case) -> Words:
    return _alone(
        case,
        "a wait by parity may be satisfied by the wrong phase",
        f"waits at {_place(case)}, which can be two phases apart from it",
        "parity tells only this phase from the last, so a barrier must not get further ahead of "
        "a thread that waits at it",
        "how many arrivals does one round bring, and how many does a phase expect? Does this "
        "thread wait for every phase?",
    )


def _block_exited(case: Case) -> Words:
    return _alone(
        case,
        "a block may exit while its cluster still needs its shared memory",
        f"{case.first.verb} {_place(case)}",
        "a block's shared memory, mbarriers included, goes away when its last thread exits",
        f"what keeps the block of rank {case.number('rank')} from exiting before "
        f"{case.first.where} is done?",
    )


def _block_not_started(case: Case) -> Words:
    return _alone(
        case,
        "a thread uses the shared memory of a block that may not have started",
        f"{case.first.verb} {_place(case)}",
        "the blocks of a cluster run side by side, but need not start at the same moment",
        f"what tells this thread that the block of rank {case.number('rank')} is running?",
    )


def _exit_during_store(case: Case) -> Words:
    return _alone(
        case,
        "a block may exit while a bulk store still reads its shared memory",
        f"reads {_place(case)}",
        "this usually works, but CUDA does not promise that the memory stays",
        "which wait, before the kernel's end, covers the last of these stores?",
    )


BY_PROBLEM: dict[tuple[str, str], Callable[[Case], Words]] = {
    ("race", "copy-in-flight"): _copy_in_flight,
    ("race", "stage-refilled"): _stage_refilled,
    ("race", "source-in-use"): _source_in_use,
    ("race", "no-proxy-fence"): _no_proxy_fence,
    ("race", "copy-without-proxy-fence"): _no_proxy_fence,
    ("race", "mbarrier-init"): _mbarrier_init,
    ("race", "mbarrier-phase"): _mbarrier_phase,
    ("race", "block-exited"): _block_exited,
    ("race", "block-not-started"): _block_not_started,
    ("race", "exit-during-store"): _exit_during_store,
}
