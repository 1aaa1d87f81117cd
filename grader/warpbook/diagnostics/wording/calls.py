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
    "bad-texture": (
        "{call} cannot make this texture ({reason})",
        "do the format, the read mode and the filter go together, and do they fit the memory?",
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
    if case.problem not in _CALLS:
        return None
    message, question = _CALLS[case.problem]
    error = case.text("error")
    return Words(
        _fill(message, case),
        [case.call_label(f"returns {error}" if error else "")],
        note="" if error else "a GPU may report no error here, but the behaviour is undefined",
        question=question,
    )
