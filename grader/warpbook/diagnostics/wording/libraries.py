"""Calls of cuBLAS and cuFFT whose operands are not what the call takes them for."""

from __future__ import annotations

from warpbook.diagnostics.case import Case, Words

# By reason: what the operand is, a note and the question.
_POINTERS = {
    "host-memory": (
        "a pointer to the host's memory",
        "the library works on the GPU. Scalars are there too, in CUBLAS_POINTER_MODE_DEVICE",
        "which call would give this operand a copy in device memory?",
    ),
    "device-scalar": (
        "a pointer to device memory",
        "cuBLAS takes scalars from the host, and puts single results there, unless told otherwise",
        "could the value be a variable of the host? If not, what does cublasSetPointerMode change?",
    ),
    "null": ("a null pointer", "", "which line should have set it, and does that run first?"),
    "other-device": (
        "the memory of another GPU",
        "a buffer lives on the device that was current when it was allocated",
        "which device is current at the allocation, and which at this call?",
    ),
    "misaligned": (
        "a pointer that is not aligned",
        "an operand starts at a multiple of its element's size. For cuFFT that is a complex number",
        "how many bytes into its buffer does it start?",
    ),
}


def _names(case: Case) -> tuple[str, str]:
    return case.text("call", "the library"), case.text("argument", "an operand")


def out_of_bounds(case: Case) -> Words:
    call, operand = _names(case)
    side = "before the start" if case.number("offset") < 0 else "past the end"
    if call.startswith("cufft"):
        note = "n real numbers have a spectrum of n / 2 + 1 complex ones, in the last dimension"
        question = "how many elements do the plan's sizes and batch make on this side?"
    else:
        note = "cuBLAS stores a matrix column by column, one leading dimension apart"
        question = f"how many elements does {operand} span, with the sizes and steps of this call?"
    return Words(
        f"{call} goes {side} of {case.buffer}",
        [case.call_label(f"as {operand}, it reaches {case.element}"), case.allocation_label()],
        note=note,
        question=question,
    )


def invalid_pointer(case: Case) -> Words:
    call, operand = _names(case)
    what, note, question = _POINTERS.get(case.text("reason"), _POINTERS["host-memory"])
    labels = [case.call_label(""), case.allocation_label("allocated here")]
    return Words(f"{call} is given {what} as {operand}", labels, (), note, question)


def uninitialized(case: Case) -> Words:
    call, operand = _names(case)
    is_result = operand in ("C", "y") and "gem" in call.lower()
    return Words(
        f"{call} reads a value in {case.buffer} that has not been written",
        [case.call_label(f"as {operand}, it reads {case.element}"), case.allocation_label()],
        note="the old result is read too, unless beta is 0"
        if is_result
        else "new device memory holds garbage, though often zeros by luck",
        question=f"which line should give {case.element} a value? Is the call meant to read it?",
    )
