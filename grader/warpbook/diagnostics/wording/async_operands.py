"""Operands that asynchronous copies cannot take: addresses, sizes, ranks and tensor maps."""

from __future__ import annotations

from collections.abc import Callable

from warpbook.base.units import counted
from warpbook.diagnostics.case import Case, Words


def _at_call(case: Case, message: str, text: str, note: str, question: str) -> Words:
    return Words(message, [case.first.label(text)], [case.whereabouts], note, question)


def _misaligned(case: Case) -> Words:
    limit, over = case.number("limit"), counted(case.number("value"), "byte")
    text = f"for {case.first.who} it is {over} past one"
    match what := case.text("argument"):
        case "size":
            message = f"the size of a bulk copy is no multiple of {limit} bytes"
            note = "the TMA moves 16 bytes at a time"
            question = "is the size in bytes? What can bring the bytes that are left over?"
        case "corner":
            message = f"a box does not start at a multiple of {limit} bytes along its rows"
            note = "the first coordinate is the innermost, and counts elements"
            question = "are the coordinates in that order? Where could a wider box start instead?"
        case _:
            name = {"mbarrier": "an mbarrier", "tensor-map": "a tensor map"}.get(what)
            subject = name or f"the {what} of an asynchronous copy"
            message = f"{subject} does not start at a multiple of {limit} bytes"
            note = "a variable has only the alignment of its type, unless it asks for more"
            question = "how is the buffer aligned, and what offset, or length of a row, is added?"
    return _at_call(case, message, text, note, question)


def _source_size(case: Case) -> Words:
    return _at_call(
        case,
        f"a cp.async of {case.number('limit')} bytes is told to read {case.number('value'):,}",
        f"in {case.first.who}",
        "that operand says how many of the bytes to read, and zeros make up the rest",
        "what should it be for a thread that is far from the end, and for one that is past it?",
    )


def _negative_corner(case: Case) -> Words:
    return _at_call(
        case,
        "a box is stored at a negative coordinate",
        f"coordinate {case.number('index')} is {case.number('value'):,}",
        "a load may start before its tensor, and a store may end after it, but not start before it",
        "does the halo that was loaded have to be stored too?",
    )


def _wrong_space(case: Case) -> Words:
    what = case.text("argument")
    subject = "an mbarrier" if what == "mbarrier" else f"the {what} of an asynchronous copy"
    return _at_call(
        case,
        f"{subject} lies in {case.text('space')} memory",
        f"in {case.first.who}",
        "each such instruction is for fixed spaces, and an mbarrier is always in shared memory",
        "where does this pointer lead? Are the operands in the right order?",
    )


def _other_block(case: Case) -> Words:
    if case.text("reason") == "apart":
        return _at_call(
            case,
            "a copy's mbarrier is not in the block that receives its bytes",
            f"in {case.first.who}",
            "a copy tells a barrier beside its destination",
            "which of the two addresses has been mapped to another rank, and which has not?",
        )
    return _at_call(
        case,
        "an instruction for the block's own shared memory is given another block's",
        f"in {case.first.who}",
        "a mapped address needs .shared::cluster, and a thread can wait only at its own block's "
        "mbarriers",
        "which block's memory is meant here?",
    )


def _cluster_rank(case: Case) -> Words:
    mask = case.text("mask")
    return _at_call(
        case,
        f"a multicast's mask, {mask}, names a block that its cluster lacks"
        if mask
        else "a thread uses the shared memory of a rank that its cluster lacks",
        f"the cluster has {counted(case.number('limit'), 'block')}",
        "a rank counts the blocks of one cluster from 0, where blockIdx counts those of the grid",
        "which ranks can this name? Was the kernel launched with the cluster size that it assumes?",
    )


def _tensor_map(case: Case) -> Words:
    passing = "a map must be a __grid_constant__ parameter, or lie in constant or global memory"
    not_a_map = (
        "the bytes that a copy takes for a tensor map are not one",
        "only a call of cuTensorMapEncodeTiled that succeeds makes a map",
        "was its result checked, and did all 128 bytes get to where this pointer leads?",
    )
    message, note, question = {
        "local": (
            "a tensor map lies in a thread's local memory",
            f"{passing}. Taking the address of any other parameter makes a local copy",
            "how is the parameter declared, and does a function take the map by value?",
        ),
        "shared": ("a tensor map lies in shared memory", passing, "which copy of the map is this?"),
        "rank": (
            f"a copy gives {counted(case.number('value'), 'coordinate')} for a tensor map of "
            f"{counted(case.number('limit'), 'dimension')}",
            "",
            "which tensorRank was the map encoded with, and which does the instruction name?",
        ),
        "strides": (
            "the rows of one box lie in different allocations",
            "",
            "are the map's globalStrides in bytes, and do they start with the second dimension's?",
        ),
        "type": (
            "the TMA cannot do this reduction on the tensor map's type",
            "min and max take integers of 32 or 64 bits and floats of 16; inc and dec only u32",
            "which tensorDataType was the map encoded with?",
        ),
    }.get(case.text("reason"), not_a_map)
    return _at_call(case, message, f"in {case.first.who}", note, question)


def _bad_encoding(case: Case) -> Words:
    value, limit = case.number("value"), case.number("limit")
    name = case.text("argument") + (f"[{case.number('index')}]" if case.has("index") else "")
    in_range = "dimensions go from the innermost outwards. Is each array in that order?"
    too_large = (f"{name} is {value:,}, and the most is {limit:,}", "which value is meant?")
    text, question = {
        "from-one": (f"{name} is {value:,}, and must be from 1 to {limit:,}", in_range),
        "address": (
            f"{name} is {counted(value, 'byte')} past a multiple of {limit}",
            "could the map start at the allocation, and the coordinates supply the offset?",
        ),
        "stride": (
            f"{name} is {value:,}, which is no multiple of {limit}",
            "is it in bytes, and the second dimension's? Do the rows need padding?",
        ),
        "row": (
            f"a row of the box has {counted(value, 'byte')}, which is no multiple of {limit}",
            in_range,
        ),
        "swizzle": (
            f"a row of the box has {value:,} bytes, and the swizzle spans only {limit}",
            "how many elements fit in that span? Could several boxes bring a wider tile?",
        ),
        "box": (
            f"the box has {value:,} bytes, and an SM's shared memory only {limit:,}",
            "is boxDim the size of one tile, in elements?",
        ),
        "fill": ("oobFill asks for NaNs in a tensor of integers", "what should the padding be?"),
    }.get(case.text("reason"), too_large)
    return Words(
        "cuTensorMapEncodeTiled refuses its arguments",
        [case.first.label(text, call="cuTensorMapEncodeTiled")],
        note="it returns CUDA_ERROR_INVALID_VALUE, and makes no map",
        question=question,
    )


BY_PROBLEM: dict[tuple[str, str], Callable[[Case], Words]] = {
    ("misaligned", "async-operand"): _misaligned,
    ("out-of-bounds", "source-size"): _source_size,
    ("out-of-bounds", "negative-corner"): _negative_corner,
    ("invalid-pointer", "wrong-space"): _wrong_space,
    ("invalid-pointer", "other-block"): _other_block,
    ("invalid-pointer", "cluster-rank"): _cluster_rank,
    ("invalid-pointer", "tensor-map"): _tensor_map,
    ("invalid-api", "bad-tensor-map"): _bad_encoding,
}
