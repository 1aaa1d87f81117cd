"""Mistakes with the tensor cores' instructions."""

from __future__ import annotations

from collections.abc import Callable

from warpbook.diagnostics.case import WARP_SIZE, Case, Words

_CALL = r"(?:\w+::)*\w+_sync"
# As CUDA C++ spells them. The others can only be written in PTX.
_FUNCTIONS = {
    "wmma.load": "load_matrix_sync",
    "wmma.store": "store_matrix_sync",
    "wmma.mma": "mma_sync",
}


def _name(case: Case) -> str:
    instruction = ".".join(case.text("instruction", "a matrix instruction").split(".")[:2])
    return _FUNCTIONS.get(instruction, instruction)


def _whole_warp(case: Case) -> Words:
    elsewhere = case.site("elsewhere")
    why, question = {
        "block-size": (
            "the block has no threads for them",
            f"how many threads does the block have, and is that a multiple of {WARP_SIZE}?",
        ),
        "exited": (
            "they have exited",
            "which threads leave before this line? Could whole warps decide that together?",
        ),
    }.get(
        case.text("reason"),
        (
            "they took another path",
            "does every lane of a warp get the same answer from each condition on the way here?",
        ),
    )
    return Words(
        f"only part of a warp executes {_name(case)}",
        [
            case.first.label(f"{case.first.who} is here without the whole of its warp", call=_CALL),
            elsewhere.label(f"{elsewhere.who} is here instead"),
        ],
        [case.whereabouts, f"the lanes {case.text('missing')} are missing, as {why}"],
        f"each of a warp's {WARP_SIZE} lanes holds a part of the matrix, so all must take part",
        question,
    )


def _whole_warpgroup(case: Case) -> Words:
    missing = f"warp {case.number('index')}"
    why, question = {
        "block-size": (
            f"the block has no {missing}",
            "how many threads does the block have, and which of them make whole warpgroups?",
        ),
        "exited": (
            f"{missing} has exited without it",
            f"which condition sends {missing} another way than the rest of its warpgroup?",
        ),
    }.get(
        case.text("reason"),
        (
            f"{missing} has gone on to a barrier without it",
            f"which condition sends {missing} another way than the rest of its warpgroup?",
        ),
    )
    product = case.site("product")
    labels = [case.first.label(f"{case.first.who} issues a wgmma")]
    if product.role:
        labels = [
            product.label(f"{product.who} issues a wgmma"),
            case.first.label("and waits for it here"),
        ]
    return Words(
        "only part of a warpgroup executes a wgmma",
        labels,
        [case.whereabouts, why],
        "a warpgroup is four warps in a row, the first of which has an index divisible by four",
        question,
    )


def _arguments_differ(case: Case) -> Words:
    argument = case.text("argument", "argument")
    return Words(
        f"the lanes of a warp do not give {_name(case)} the same {argument}",
        [case.first.label(f"{case.first.who} disagrees with its warp's first lane", call=_CALL)],
        [case.whereabouts],
        "the warp works on one matrix, and the hardware decides which lane takes which element",
        f"does the {argument} depend on the thread's index, where it should depend on the warp's?",
    )


def _misaligned(case: Case) -> Words:
    size, stride = case.number("access_bytes", 1), case.number("stride")
    if stride % size:
        text = f"they are {stride:,} bytes apart"
        question = "how many elements does that make? Could the matrix be padded to fit?"
    else:
        text = f"the first starts {case.number('offset')} bytes past one"
        question = "how is the array aligned, and how many bytes into it does this tile start?"
    return Words(
        f"the rows or columns of a matrix do not all start at a multiple of {size} bytes",
        [case.first.label(text, call=_CALL)],
        [case.whereabouts],
        f"{_name(case)} needs both its pointer and its stride to be multiples of {size} bytes",
        question,
    )


def _not_shared(case: Case) -> Words:
    return Words(
        f"{_name(case)} is given an address outside shared memory",
        [case.first.label(f"{case.first.who} gives such an address for its row")],
        [case.whereabouts],
        "ldmatrix and stmatrix reach shared memory only",
        "where does this tile live, and which step should have brought it there?",
    )


def _accumulator(case: Case) -> Words:
    product, use = case.site("product"), case.site("read", "write")
    question = f"which wait lies between {product.where} and {use.where}, and what does it cover?"
    if case.text("reason") == "no-commit":
        question = "a wait covers only committed groups. Which group is this product in?"
    return Words(
        "an accumulator is used while a wgmma may still be writing it",
        [
            use.label(f"{use.who} {use.verb} the accumulator", call=r"(?!)"),
            product.label("this product may still be in flight"),
        ],
        [case.whereabouts],
        "wgmma only starts a product, and the thread goes on while the tensor cores work on it",
        question,
    )


def _no_fence(case: Case) -> Words:
    return Words(
        "a warpgroup's first wgmma has no wgmma.fence before it",
        [case.first.label(f"{case.first.who} issues the product")],
        [case.whereabouts],
        "the tensor cores reach registers on their own, and not in the order of the thread's code",
        "what tells them that the accumulators are ready to be used?",
    )


BY_PROBLEM: dict[tuple[str, str], Callable[[Case], Words]] = {
    ("warp-mask", "whole-warp"): _whole_warp,
    ("warp-mask", "whole-warpgroup"): _whole_warpgroup,
    ("warp-mask", "arguments-differ"): _arguments_differ,
    ("misaligned", "matrix"): _misaligned,
    ("invalid-pointer", "not-shared"): _not_shared,
    ("race", "accumulator"): _accumulator,
    ("race", "no-wgmma-fence"): _no_fence,
}
