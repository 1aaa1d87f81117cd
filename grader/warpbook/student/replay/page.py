"""A replay as one HTML page. Its script gets the steps as JSON, and draws them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from warpbook.content.manifest import Exercise
from warpbook.diagnostics.places import File, Locator
from warpbook.diagnostics.symbols import short_name
from warpbook.pages import rendering
from warpbook.records.recording import RecordedEvent
from warpbook.student.replay.recording import Replay
from warpbook.student.replay.shapes import shapes_of
from warpbook.student.replay.sights import Played, sight_of, worst_accesses
from warpbook.student.replay.steps import Step, moves_fragment, steps_of

# They share one scope, and each uses only those before it.
_SCRIPTS = [
    f"student/replay/{name}.js" for name in ("launch", "words", "arrays", "lanes", "player")
]
_MOST_FINDINGS = 3


def _played(replay: Replay, locator: Locator) -> list[Played]:
    if not (recording := replay.recording):
        return []
    places = [next(iter(locator.places(site)), None) for site in recording.sites]
    launches = []
    for launch in recording.launches:
        steps = steps_of(launch, places, is_cut=recording.cut and launch is recording.launches[-1])
        if steps:
            launches.append(Played(launch, steps, shapes_of(launch, steps, replay.case)))
    return launches


def _access_json(event: RecordedEvent, waits: Mapping[int | None, int]) -> dict[str, Any]:
    assert event.access
    return {
        "kind": event.kind,
        "lanes": event.lanes,
        "array": event.access.array,
        "bytes": event.access.bytes_per_lane,
        "offsets": event.access.offsets,
        "values": event.access.values,
        "passes": event.access.passes,
        "leastPasses": event.access.least_passes,
        "issuers": event.access.issuers,
        "doneAt": waits.get(event.access.done_by),
        "isFragment": moves_fragment(event),
    }


def _step_json(step: Step, files: Sequence[File], waits: Mapping[int | None, int]) -> list[object]:
    """A list, because there are tens of thousands. launch.js names the entries."""
    paths = [file.path for file in files]
    file, line = (paths.index(step.place.file.path), step.place.line) if step.place else (0, 0)
    accesses = [_access_json(event, waits) for event in step.events if event.access]
    meetings = (e for e in step.events if e.kind == "warp-sync" and not moves_fragment(e))
    meeting = next((event.instruction for event in meetings), "")
    return [step.kind, step.block, step.warp, step.lanes, file, line, accesses, meeting]


def _steps_of_waits(played: Played) -> dict[int | None, int]:
    """By the index of the wait's event."""
    indices = {id(event): index for index, event in enumerate(played.recorded.events)}
    return {
        indices[id(event)]: number
        for number, step in enumerate(played.steps)
        for event in step.events
        if event.kind == "wait"
    }


def _launch_json(played: Played, files: Sequence[File]) -> dict[str, Any]:
    recorded, waits = played.recorded, _steps_of_waits(played)
    arrays = [
        {
            "name": shape.name,
            "space": array.space,
            "bytes": array.bytes,
            "sharedOffset": array.shared_offset,
            "unset": array.unset,
            "elementBytes": shape.element_bytes,
            "type": shape.type,
            "columns": shape.columns,
        }
        for array, shape in zip(recorded.arrays, played.shapes, strict=True)
    ]
    return {
        "kernel": short_name(recorded.kernel),
        "grid": recorded.grid,
        "block": recorded.block,
        "arrays": arrays,
        "steps": [_step_json(step, files, waits) for step in played.steps],
    }


def render(exercise: Exercise, replay: Replay, *, scripts: Sequence[str] = (), **frame: Any) -> str:
    """`scripts` and `frame` are for a page that is part of the served book."""
    locator = Locator([replay.source])
    launches = _played(replay, locator)
    findings = replay.findings[:_MOST_FINDINGS]
    of_findings = [sight_of(launches, f.record, locator) if f.record else None for f in findings]
    others = worst_accesses(launches)
    sights = [*of_findings, *others]
    files = list(locator.files.values())
    scene = {
        "launches": [_launch_json(each, files) for each in launches],
        "sights": [sight and asdict(sight) for sight in sights],
    }
    return rendering.render(
        "student/replay/page.html",
        scripts=[*(_SCRIPTS if launches else ()), *scripts],
        exercise=exercise,
        replay=replay,
        findings=list(zip(findings, of_findings, strict=True)),
        others=others,
        files=files,
        labels=[label for each in findings for label in each.diagnostic.labels],
        scene=scene,
        **frame,
    )
