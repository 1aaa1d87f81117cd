"""Launches and API calls that CUDA refuses."""

from __future__ import annotations

import re

from warpbook.diagnostics.case import Case, Words


def _shape(text: str) -> str:
    """`40 × 40` for "40,40,1"."""
    sides = text.split(",")
    while len(sides) > 1 and sides[-1] == "1":
        sides.pop()
    return " × ".join(sides)


def _fill(template: str, case: Case) -> str:
    def spelt(braces: re.Match[str]) -> str:
        value = case.facts[braces[1]] if case.has(braces[1]) else "?"
        if isinstance(value, int):
            return f"{value:,}"
        return _shape(value) if re.fullmatch(r"\d+,\d+,\d+", value) else value

    return re.sub(r"\{(\w+)\}", spelt, template)


# By problem: the message and the question. Names in braces are the finding's facts.
_LAUNCHES = {
    "empty-grid": (
        "the grid has no blocks",
        "how is the number of blocks computed, and which way does the division round?",
    ),
    "empty-block": ("the block has no threads", "which side of the block comes out as 0, and why?"),
    "block-too-large": (
        "a block of {value} threads is over the limit of {limit}",
        "are grid and block the right way round? Could more blocks of fewer threads do the work?",
    ),
    "block-dimension": (
        "the block has {value} threads in {axis}, over the limit of {limit}",
        "are grid and block the right way round? Could more blocks of fewer threads do the work?",
    ),
    "grid-dimension": (
        "the grid has {value} blocks in {axis}, over the limit of {limit}",
        "could the long side go in x, or each thread take several elements?",
    ),
    "too-much-shared-memory": (
        "a block asks for {value} bytes of shared memory, over the limit of {limit}",
        "is the size that of one block's share, or of the whole input?",
    ),
    "launch-bounds": (
        "a block of {value} threads is over the kernel's own __launch_bounds__ of {limit}",
        "which of the two numbers is the one you meant?",
    ),
    "too-many-registers": (
        "at {registers} registers a thread, this block needs more than an SM has",
        "would a smaller block do?",
    ),
    "cooperative-too-large": (
        "a cooperative launch of {value} blocks is over the {limit} that can run at once",
        "could fewer blocks each take several pieces of the work?",
    ),
    "partial-cluster": (
        "a grid of {grid} blocks is not a whole number of clusters of {cluster}",
        "the grid counts blocks, not clusters. What could its size be rounded up to?",
    ),
    "cluster-too-large": (
        "a cluster of {value} blocks is over the limit of {limit}",
        "could more clusters of fewer blocks do the work?",
    ),
    "cluster-mismatch": (
        "the launch asks for clusters of {cluster} blocks, and the kernel for {expected}",
        "which of the two shapes is the one you meant?",
    ),
    "unknown-kernel": (
        "{call} is given something that is not a kernel",
        "is the function __global__, and is it the function itself that is passed?",
    ),
}

_CALLS = {
    "wrong-direction": (
        "{call} is told {direction}, but its pointers lead from {source} to {destination}",
        "the destination comes first. Is it the direction that is wrong, or the order?",
    ),
    "not-a-symbol": (
        "{call} is not given a __device__ or __constant__ variable",
        "the call takes the variable itself. Is it getting an address, a string or a pointer?",
    ),
    "bad-argument": ("{call} is given a bad {argument}", ""),
    "bad-handle": (
        "{call} is given a {handle} handle that does not exist",
        "was it created before this line, and not yet destroyed?",
    ),
    "bad-device": (
        "{call} asks for device {device}, but there are only {devices}",
        "devices count from 0. Which call tells you how many there are?",
    ),
    "wrong-device": (
        "the {handle} belongs to device {device}, but is used with device {current_device}",
        "which device was current when it was created?",
    ),
    "bad-pitch": (
        "{call} is given rows of {width} bytes with a pitch of only {pitch}",
        "are the width and both pitches in bytes, each with its own buffer?",
    ),
    "overlapping-copy": (
        "the source and the destination of {call} overlap",
        "what if the end is copied before the start? Could the result go somewhere else?",
    ),
    "not-mapped": (
        "{call} is given host memory that the device cannot reach",
        "was it allocated or registered through CUDA?",
    ),
    "already-registered": (
        "{call} is given memory that is already page-locked",
        "does an earlier call cover some of the same bytes?",
    ),
    "not-registered": (
        "{call} is given memory that was not registered",
        "is this the very pointer that cudaHostRegister was given?",
    ),
    "event-not-recorded": (
        "{call} is given an event that was never recorded",
        "which moment should each event mark, and which line marks it?",
    ),
    "event-without-timing": (
        "{call} is given an event that keeps no time",
        "which flags was the event created with?",
    ),
    "event-not-ready": (
        "{call} is asked for a time before the event has happened",
        "recording an event only queues it. What makes the host wait until it is reached?",
    ),
    "during-capture": (
        "{call} is not allowed while a stream is being captured",
        "captured work does not run yet. Could this call come before the capture, or after it?",
    ),
    "default-stream-during-capture": (
        "{call} uses the default stream while another is being captured",
        "does every launch and copy in the capture name the captured stream?",
    ),
    "capturing-default-stream": (
        "the legacy default stream cannot be captured",
        "stream 0 is the default stream. Which call makes a stream of your own?",
    ),
    "capture-wrong-thread": (
        "the capture is ended by another host thread than the one that began it",
        "only a capture in the relaxed mode allows that. Could one thread make both calls?",
    ),
    "graph-cycle": (
        "the graph has a node that waits, in the end, for itself",
        "an edge leads from the earlier node to the later. Is one the wrong way round?",
    ),
    "limit-too-late": (
        "{call} comes after the launch of a kernel that uses {reason}",
        "that launch fixed the size. Could the limit be set before the first launch?",
    ),
    "interprocess-timing": (
        "an event that is shared between processes cannot keep time",
        "which other flag must go with cudaEventInterprocess?",
    ),
    "capture-unjoined": (
        "the capture ends while a stream that branched off has not come back",
        "which event makes the first stream wait for the end of the other?",
    ),
    "capture-crossed": (
        "{call} ties captured work to work outside that capture",
        "was the event recorded inside the same capture?",
    ),
    "not-capturing": (
        "{call} is given a stream on which no capture began",
        "is this the stream that cudaStreamBeginCapture was given?",
    ),
    "in-host-function": (
        "{call} is made from a function that a stream is running",
        "such a function may not call CUDA. Could the call be queued after it instead?",
    ),
    "leading-dimension": (
        "{call} is given {argument} = {value}, and the matrix's columns are {limit} long",
        "cuBLAS stores a matrix column by column. How many rows has this one, as it is stored?",
    ),
    "overlapping-operands": (
        "{call} writes {argument} over {source}, which it is still reading",
        "the parts of the result are computed in any order. Could it go to a buffer of its own?",
    ),
    "mixed-types": (
        "{call} is given types that do not go together",
        "have A and B one type? Is the type to compute in at least as wide as C's, and C's as A's?",
    ),
    "wrong-plan": (
        "{call} is given a plan that was made for {reason}",
        "a plan serves one type of transform. Which type is this one?",
    ),
    "out-of-memory": (
        "{call} asks for {bytes} bytes, and only {free_bytes} are free",
        "is the size what you meant, or did it overflow? `warpbook run --limit-scale N` gives the "
        "simulated GPU more memory.",
    ),
    "handled-error": (
        "{call} returns {error}",
        "the program may well expect that. Does it also clear it, with cudaGetLastError?",
    ),
}

# For the problems whose words depend on the finding's `reason`.
_BY_REASON = {
    "bad-node": {
        "other-graph": (
            "{call} is given a node that its graph does not have",
            "which graph was the node added to? A clone has nodes of its own, and an executable "
            "graph knows only those that there were when it was made.",
        ),
        "other-type": (
            "{call} is given a node of another type",
            "what does cudaGraphNodeGetType say of this node?",
        ),
        "repeated-edge": (
            "{call} adds a dependency that the graph already has",
            "was it given before, perhaps when the node was added?",
        ),
        "missing-edge": (
            "{call} removes a dependency that the graph does not have",
            "an edge leads from the earlier node to the later. Are the two in that order?",
        ),
    },
    "bad-texture": {
        "pitch": (
            "a texture's pitch must be a multiple of {limit} bytes, and this one is {pitch}",
            "which call allocates rows with the padding that they need?",
        ),
        "short-pitch": (
            "a texture's rows of {limit} bytes do not fit its pitch of {pitch}",
            "the width counts texels, and the pitch bytes. Is each in its own unit?",
        ),
        "long-pitch": (
            "a texture's pitch of {pitch} bytes is over the limit of {limit}",
            "is this the distance from one row to the next, or the size of the whole image?",
        ),
        "alignment": (
            "a texture must start at a multiple of {limit} bytes, and this one is {offset} bytes "
            "into its buffer",
            "could it start with the buffer, and the kernel add the offset to its index?",
        ),
        "size": (
            "{call} is given a size that is 0, or more than a texture can have",
            "do the sizes count texels? cudaDeviceProp has the limits.",
        ),
        "format": (
            "a texel must have 1, 2 or 4 channels, all of 8, all of 16 or all of 32 bits",
            "which type was cudaCreateChannelDesc given? Could three channels be padded to four?",
        ),
        "normalized-needs-small-integers": (
            "only integers of 8 or 16 bits can be read as normalised floats",
            "which read mode gives the texels as they are stored?",
        ),
        "filter-needs-floats": (
            "a texture that returns integers cannot be filtered",
            "should it return floats, or the nearest texel?",
        ),
    },
}
_FOR_ANY_REASON = (
    "{call} cannot use what it is given",
    "what does the manual ask of each argument?",
)


def _memset_value(case: Case) -> Words:
    value = case.number("value")
    return Words(
        f"{case.text('call')} sets bytes, and {value:,} does not fit in one",
        [case.call_label(f"sets every byte to {value & 0xFF:#04x}")],
        note="only the lowest byte of the value is used",
        question="should each element get this value? What else could store it there?",
    )


def invalid_launch(case: Case) -> Words | None:
    if case.problem == "not-cooperative":
        return Words(
            "the grid synchronises, but was not launched for that",
            [case.first.label("waits for the whole grid"), case.launch_label()],
            question="which launch call guarantees that all blocks run at once?",
        )
    if case.problem not in _LAUNCHES:
        return None
    message, question = _LAUNCHES[case.problem]
    grid, block = _shape(case.text("grid")), _shape(case.text("block"))
    return Words(
        _fill(message, case),
        [case.call_label(f"a grid of {grid}, with blocks of {block}" if grid else "")],
        [case.whereabouts],
        "the kernel does not run, and only cudaGetLastError() says so",
        question,
    )


def invalid_api(case: Case) -> Words | None:
    if case.problem == "memset-value":
        return _memset_value(case)
    if by_reason := _BY_REASON.get(case.problem):
        message, question = by_reason.get(case.text("reason"), _FOR_ANY_REASON)
    elif case.problem in _CALLS:
        message, question = _CALLS[case.problem]
    else:
        return None
    error = case.text("error")
    return Words(
        _fill(message, case),
        [case.call_label(f"returns {error}" if error else "")],
        note="" if error else "a GPU may report no error here, but the behaviour is undefined",
        question=question,
    )
