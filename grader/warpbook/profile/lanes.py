"""Lays out one warp's access as a picture: which lane touches which sector, address or bank."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from warpbook.base.units import counted
from warpbook.profile.wording import SECTOR_BYTES
from warpbook.records.report import AccessPattern

COLUMN = 26
WIDTH = 32 * COLUMN
_BANKS = 32
_WORD_BYTES = 4
_ROW = 18
_WIRE = 46
_WIDEST_TARGET = 4 * COLUMN


@dataclass(frozen=True)
class Box:
    style: str
    x: float
    y: float
    width: float
    height: float = _ROW - 2
    label: str = ""
    tip: str = ""


@dataclass(frozen=True)
class Picture:
    heading: str
    caption: str
    height: float
    boxes: Sequence[Box]
    wires: Sequence[tuple[float, float, float, float]] = ()


def draw(pattern: AccessPattern) -> Picture:
    buffer = f" of {pattern.buffer}" if pattern.buffer else ""
    heading = (
        f"{pattern.space.capitalize()} {pattern.kind}{buffer}, "
        f"{counted(pattern.bytes_per_lane, 'byte')} a lane "
        f"(block {pattern.block:,}, warp {pattern.warp})"
    )
    offsets = {lane: at for lane, at in enumerate(pattern.offsets) if at is not None}
    if pattern.space == "shared":
        return _draw_banks(heading, pattern, offsets)
    return _draw_targets(heading, pattern, offsets)


def _draw_targets(heading: str, pattern: AccessPattern, offsets: dict[int, int]) -> Picture:
    width = pattern.bytes_per_lane
    in_sectors = pattern.space in ("global", "texture")
    grain = SECTOR_BYTES if in_sectors else width
    targets = sorted({offset // grain for offset in offsets.values()})
    step = min(_WIDEST_TARGET, WIDTH / len(targets))
    top = _ROW + _WIRE
    boxes = [
        Box("lane" if lane in offsets else "idle", lane * COLUMN, 0, COLUMN - 2, label=str(lane))
        for lane in range(32)
    ]
    spans = {}
    for k, target in enumerate(targets):
        # A wider gap stands for the memory that lies between two targets.
        gap = 1 if target + 1 in targets else 7
        left, length = spans[target] = (WIDTH - step * len(targets)) / 2 + k * step, step - gap
        tip = f"bytes {target * grain:,} to {(target + 1) * grain - 1:,}"
        boxes.append(Box("fetched", left, top, length, tip=tip))
    wires = []
    for lane, offset in offsets.items():
        left, length = spans[offset // grain]
        x, used = left + length * (offset % grain) / grain, length * width / grain
        boxes.append(Box("used", x, top, used, tip=f"lane {lane}: byte {offset:,}"))
        wires.append(((lane + 0.5) * COLUMN - 1, _ROW - 2.0, x + used / 2, float(top)))

    lanes = counted(len(offsets), "lane")
    if in_sectors:
        caption = (
            f"{lanes} (top), {counted(len(targets), 'sector')} of 32 bytes (bottom). Memory moves "
            f"whole sectors: of these {len(targets) * grain:,} bytes, the "
            f"{len(set(offsets.values())) * width:,} drawn solid are wanted."
        )
    else:
        addresses = counted(len(targets), "address", "addresses")
        caption = f"{lanes} (top), {addresses} (bottom). Each address is served on its own."
    return Picture(heading, caption, top + _ROW, boxes, wires)


def _draw_banks(heading: str, pattern: AccessPattern, offsets: dict[int, int]) -> Picture:
    lanes_by_word = defaultdict(list)
    for lane, offset in offsets.items():
        for part in range(0, pattern.bytes_per_lane, _WORD_BYTES):
            lanes_by_word[(offset + part) // _WORD_BYTES].append(lane)
    unavoidable = max(1, pattern.bytes_per_lane // _WORD_BYTES)
    depth = [0] * _BANKS
    boxes = [Box("idle", bank * COLUMN, 0, COLUMN - 2, label=str(bank)) for bank in range(_BANKS)]
    for word, lanes in lanes_by_word.items():
        bank = word % _BANKS
        depth[bank] += 1
        boxes.append(
            Box(
                "conflict" if depth[bank] > unavoidable else "lane",
                bank * COLUMN,
                depth[bank] * _ROW,
                COLUMN - 2,
                label=f"{lanes[0]}{'+' if len(lanes) > 1 else ''}",
                tip=f"word {word:,}: lane {', '.join(map(str, lanes))}",
            )
        )
    passes = counted(pattern.cost, "pass", "passes")
    caption = (
        "Under each bank (top) are the lanes that want a word from it; + marks a word that several "
        f"want. A bank gives one word a pass, and this access takes {passes}."
    )
    return Picture(heading, caption, (max(depth) + 1) * _ROW, boxes)
