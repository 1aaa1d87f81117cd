"""Races between streams, devices and the host."""

from __future__ import annotations

from warpbook.diagnostics.case import CALL_OR_LAUNCH, Case, Site, Words
from warpbook.diagnostics.record import Label
from warpbook.diagnostics.symbols import short_name
from warpbook.diagnostics.wording import graphs

# By problem: the message, the note and the question.
_NOTES = {
    "same-value": (
        "two streams store the same values in {buffer}",
        "any order gives the same result",
        "is the work done twice on purpose?",
    ),
    "pageable-copy": (
        "{second} may start before the copy into {buffer} has quite ended",
        "cudaMemcpy from pageable memory can return while its last bytes are on their way",
        "does this stream wait for the default stream?",
    ),
    "own-synchronization": (
        "kernels in two streams share {buffer}, ordered only by their own atomics and fences",
        "the simulator does not check such an order, and CUDA need not run them side by side",
        "would an event say the same more safely?",
    ),
}


def _stream(case: Case, which: str) -> str:
    number = case.number(f"{which}_stream")
    stream = f"stream {number}" if number else "the default stream"
    if case.number("first_device") == case.number("second_device"):
        return stream
    return f"{stream} of device {case.number(f'{which}_device')}"


def _operation(case: Case, site: Site, which: str, what: str) -> Label | None:
    return site.label(f"{site.verb} {what} in {_stream(case, which)}", call=CALL_OR_LAUNCH)


def stream_race(case: Case) -> Words | None:
    first, second = (short_name(case.text(each, "other work")) for each in ("first", "second"))
    both = [
        _operation(case, case.first, "second", case.buffer),
        _operation(case, case.second, "first", "it"),
    ]
    if case.problem in _NOTES:
        message, note, question = _NOTES[case.problem]
        return Words(message.format(buffer=case.buffer, second=second), both, (), note, question)
    match case.problem:
        case "between-streams" if case.flag("one_graph"):
            return graphs.unordered_nodes(case, first, second)
        case "pageable-result":
            return Words(
                f"the host reads the result of {first} without waiting for it",
                [
                    case.access_label("read here"),
                    case.second.label("copied here", call=CALL_OR_LAUNCH),
                ],
                note="a copy to pageable memory holds the host today, but CUDA does not promise "
                "that. With pinned memory this is a race",
                question=f"before {case.first.where}, what waits for the copy's stream?",
            )
        case "between-streams" | "between-devices":
            return Words(
                f"{second} may use {case.buffer} before {first} is done with it",
                both,
                [f"from {case.element} on"],
                "streams run independently, whatever the order of the calls that filled them",
                f"suppose {_stream(case, 'first')} is held up for a second. "
                f"What makes {_stream(case, 'second')} wait for it?",
            )
        case "host-access":
            host = case.first
            return Words(
                f"the host {host.verb} {case.buffer} while {first} may still be using it",
                [case.access_label(f"the host {host.verb} {case.element}"), both[1]],
                note="launches and asynchronous copies return before their work is done",
                question=f"before {host.where}, what waits for {_stream(case, 'first')}?",
            )
        case "texture-in-use":
            return Words(
                f"a texture object is destroyed while {first} may still be fetching from it",
                [case.call_label("destroyed here"), both[1]],
                note="a launch returns before its kernel has run",
                question=f"before this call, what waits for {_stream(case, 'first')}?",
            )
        case "released-in-use":
            return Words(
                f"{case.text('call')} releases {case.buffer} while {first} may still be using it",
                [case.call_label("released here"), both[1]],
                question=f"what makes the release wait for {_stream(case, 'first')}?",
            )
    return None
