"""Accesses at bad addresses, by kernels, by copies and by the host."""

from __future__ import annotations

from warpbook.base.units import counted
from warpbook.diagnostics.case import Case, Words
from warpbook.diagnostics.wording import graphs, libraries, verdicts

_HOST_AND_DEVICE = "the host and the GPU have separate memories, and a pointer serves only one"


def _action(case: Case) -> str:
    return "reads" if case.first.role == "read" else "writes"


def _wrapped_index(case: Case) -> tuple[str, str] | None:
    """The note and the question, for an index that went round the end of its 32 bits."""
    size = case.element_bytes or case.number("access_bytes", 1)
    index, count = case.number("offset") // size, case.number("buffer_bytes") // size
    if -(2**31) <= index < 0 and index + 2**32 < count:
        return (
            f"index {index + 2**32:,} would be in range, but an int ends at {2**31 - 1:,} and "
            "then turns negative",
            "in which type is this index computed, before it is widened to 64 bits?",
        )
    if 0 < 2**32 - index <= 2**20 and index > 2 * count:
        return (
            f"that is what {index - 2**32:,} becomes as an unsigned int",
            "which subtraction goes below zero? threadIdx and blockIdx are unsigned.",
        )
    return None


def _kernel_out_of_bounds(case: Case) -> Words:
    site, offset = case.first, case.number("offset")
    side = "before the start" if offset < 0 else "past the end"
    size = f"{case.buffer} has {case.extent}" if case.has("buffer_bytes") else ""
    note = "a GPU often lets this pass, and the damage shows somewhere else"
    if offset % case.number("access_bytes", 1):
        note = ""  # A GPU stops at the misalignment, which has a finding of its own.
    question = f"work out the index of {site.who_exactly}. What should keep it in range?"
    launch = None
    if case.text("space") == "local":
        size_of_element = case.element_bytes
        what = f"element {offset // size_of_element:,}" if size_of_element else f"byte {offset:,}"
        where, part = (f"{side} of", f"{what} of") if case.has("offset") else ("outside", "outside")
        label = case.access_label(f"{site.who} {site.verb} {part} it")
        return Words(
            f"a thread {_action(case)} {where} a local array",
            [label],
            [case.whereabouts],
            question="how many elements has the array, and how far does the index go?",
        )
    if case.flag("dynamic"):
        launch = case.launch_label(f"asks for {counted(case.number('buffer_bytes'), 'byte')} of it")
        note = "an extern __shared__ array has as many bytes as the launch's third argument says"
        question = f"how many bytes of {case.buffer} does one block use?"
    elif wrapped := _wrapped_index(case):
        note, question = wrapped
    elif offset < 0:
        question = f"{site.who_exactly} computes a negative index. What should it do instead?"
    return Words(
        f"a thread {_action(case)} {side} of {case.buffer}",
        [case.access_label(), launch, case.allocation_label()],
        [case.whereabouts, "" if case.site("allocated").place else size],
        note,
        question,
    )


def out_of_bounds(case: Case) -> Words | None:
    match case.problem:
        case "read" | "write":
            return _kernel_out_of_bounds(case)
        case "aliased-extern":
            one, other = case.text("first"), case.text("second")
            return Words(
                f"the extern __shared__ arrays `{one}` and `{other}` are the same memory",
                [
                    case.first.label(f"`{one}` starts at byte 0", buffer=one),
                    case.second.label(f"`{other}` starts at byte 0", buffer=other),
                ],
                [case.whereabouts],
                "a block has one stretch of dynamic shared memory, whatever names it is given",
                "are they meant to be two arrays? If so, where should the second one begin?",
                repeats="",
            )
        case "guard-zone":
            return verdicts.guard_zone(case)
        case "library":
            return libraries.out_of_bounds(case)
        case "copy":
            start, size = case.number("offset"), case.number("access_bytes")
            return Words(
                f"{case.text('call', 'a copy')} goes outside {case.buffer}",
                [
                    case.call_label(f"covers {counted(size, 'byte')} from byte {start:,}"),
                    case.allocation_label(),
                ],
                [f"its {case.text('side', 'buffer')} has {case.extent}"],
                question="are both sizes in bytes, and does the offset leave room for the length?",
            )
        case "host-access":
            return Words(
                f"the host goes outside {case.buffer}",
                [case.access_label(f"the host uses {case.element}"), case.allocation_label()],
                question="how many elements were allocated, and how far does this index go?",
            )
    return None


def misaligned(case: Case) -> Words:
    size, offset = case.number("access_bytes", 1), case.number("offset")
    at = f"at byte {offset:,} of {case.buffer}" if case.has("offset") else "at a bad address"
    return Words(
        f"an access of {size} bytes does not start at a multiple of {size}",
        [case.access_label(f"{case.first.who} {case.first.verb} {size} bytes {at}")],
        [case.whereabouts],
        "a GPU stops the kernel here. A cast changes how many bytes are moved at once, but not "
        "where they start",
        f"for which threads is the offset in bytes a multiple of {size}? What can the others do?",
    )


def use_after_free(case: Case) -> Words:
    if case.problem.startswith("dead-") or (
        case.site("replayed").role and not case.problem.endswith("double-free")
    ):
        return graphs.stale_graph(case)
    history = [
        case.site("freed").label("freed here", call=r"cuda\w+|free"),
        case.allocation_label("allocated here"),
    ]
    if case.problem.endswith("double-free"):
        return Words(
            f"{case.buffer} is freed twice",
            [case.call_label("freed again here"), *history],
            [case.whereabouts],
            question="which of the two owns the buffer? Was the pointer copied or swapped?",
        )
    if case.problem in ("copy", "library"):
        user, label = case.text("call", "a copy"), case.call_label("used here")
    elif case.problem == "host-access":
        user, label = "the host", case.access_label("used here")
    else:
        user, label = "a thread", case.access_label()
    return Words(
        f"{user} uses {case.buffer} after it was freed",
        [label, *history],
        [case.whereabouts],
        "a freed buffer often keeps its contents for a while, so this can seem to work",
    )


# By problem: the message, the note and the question.
_KERNEL_POINTERS = {
    "null": (
        "a thread follows a null pointer",
        "cudaMalloc fills in the pointer whose address it is given, not any copy of it",
        "which line should have set this pointer, and does it run before the launch?",
    ),
    "host-memory": (
        "a thread follows a pointer to the host's memory",
        _HOST_AND_DEVICE,
        "where did each pointer in the launch come from, those inside structs included?",
    ),
    "wild": (
        "a thread follows a pointer to an address that belongs to nothing",
        "no buffer lies there, on the device or on the host",
        "was this pointer ever set? If so, how large does the index get, and can it be negative?",
    ),
    "other-device": (
        "a thread uses the memory of another GPU",
        "a buffer lives on the device that was current when it was allocated",
        "which device is current at the allocation, and which at the launch?",
    ),
    "read-only": (
        "a thread writes to constant memory",
        "only the host can change a __constant__ variable",
        "does this value have to change while the kernel runs?",
    ),
    "atomic-on-local": (
        "an atomic is used on a thread's own local variable",
        "atomics work on global and shared memory only",
        "which threads should share this value, and where can they all reach it?",
    ),
    "returned-frame": (
        "a thread uses a local variable of a function that has returned",
        "",
        "does a function return the address of one of its own variables?",
    ),
    "texture": (
        "a thread reads from a texture object that does not exist",
        "",
        "was it created on this device before the launch, and not yet destroyed?",
    ),
    "function": (
        "a thread calls through a pointer that is not a device function",
        "a function's address, like an object's virtual table, serves only the side that made it",
        "was this pointer or object made on the host?",
    ),
    "device-free": (
        "a thread frees memory that malloc in a kernel did not give",
        "",
        "where did this pointer come from, and has it been moved since?",
    ),
}


def _full_heap(case: Case) -> Words:
    """A malloc or new in a kernel that gave null, and the use of that pointer if there was one."""
    failed = case.site("call")
    asked = f"{failed.who} asks for {counted(case.number('bytes'), 'byte')}, and gets null"
    labels = [failed.label(asked, call="malloc")]
    message = "malloc or new in a kernel gives a null pointer, because the device heap is full"
    if case.problem == "null":
        message = "a thread follows a null pointer, after the device heap has run out"
        labels.insert(0, case.access_label(f"{case.first.who} {case.first.verb} through it"))
    return Words(
        message,
        labels,
        [case.whereabouts],
        f"malloc and new in kernels share one heap of {counted(case.number('limit_bytes'), 'byte')}"
        ". cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) sets that, before their first launch",
        "how many bytes do all the threads hold at once? Does each test the pointer that it gets?",
    )


def invalid_pointer(case: Case) -> Words | None:
    if case.problem == "heap-full" or (case.problem == "null" and case.has("limit_bytes")):
        return _full_heap(case)
    call = case.text("call", "the call")
    if case.problem in _KERNEL_POINTERS:
        message, note, question = _KERNEL_POINTERS[case.problem]
        allocated = case.site("allocated").place
        if case.problem == "other-device" and allocated and "Async" in allocated.code:
            note = "peer access does not extend to the pool that cudaMallocAsync draws on"
            question = "which call lets another device use the memory of a pool?"
        site, address = case.first, case.text("address")
        what = f"address {address}" if address else "it"
        label = case.access_label(f"{site.who} {site.verb} {what}")
        labels = [label, case.launch_label(), case.allocation_label("allocated here")]
        return Words(message, labels, [case.whereabouts], note, question)
    match case.problem:
        case "host-access":
            return Words(
                f"the host uses {case.buffer}, which is device memory",
                [
                    case.access_label("the host follows the pointer here"),
                    case.allocation_label("allocated on the device here"),
                ],
                note=_HOST_AND_DEVICE,
                question="which call moves bytes between the two?",
            )
        case "copy":
            side = case.text("side", "pointer")
            return Words(
                f"the {side} of {call} is not memory that it can use",
                [case.call_label(f"with this {side}")],
                [case.text("error")],
                question=f"where did the {side} come from? Is it the pointer, or its address?",
            )
        case "library":
            return libraries.invalid_pointer(case)
        case "free":
            return Words(
                f"{call} is given a pointer that CUDA did not allocate",
                [case.call_label("")],
                [case.text("error")],
                question="which call made this pointer, and which call undoes that one?",
            )
        case "free-interior":
            return Words(
                f"{call} is given a pointer into the middle of {case.buffer}",
                [case.call_label(f"at byte {case.number('offset'):,}"), case.allocation_label()],
                question="has the pointer been moved since it was allocated?",
            )
        case "wrong-free":
            return Words(
                f"{call} cannot free {case.buffer}",
                [case.call_label(""), case.allocation_label("allocated here")],
                note=f"this kind of memory is given back with {case.text('expected')}",
                question="which call made this pointer, and which call undoes that one?",
            )
    return None
