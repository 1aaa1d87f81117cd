"""Chapters 4 and 6: many threads making one result, by trees and by atomics."""

from drawing import Figure, figure

_DIGITS = (3, 1, 4, 1, 5, 9, 2, 6)


def _fold(f: Figure, first: str, names: list[str], notes: list[str]) -> None:
    """A tree that adds the upper half to the lower, under a row of numbers."""
    values = list(_DIGITS)
    above = f.row(110, 38, values, "b", name=first, size=40)
    for level, (name, note) in enumerate(zip(names, notes, strict=True), 1):
        half, y = len(values) // 2, 38 + 60 * level
        values = [values[k] + values[k + half] for k in range(half)]
        below = f.row(110, y, values + [""] * (8 - half), "b" * half + "e" * 8, name=name, size=40)
        for k in range(half):
            f.line(above[k].bottom, below[k].top)
            f.arrow(above[k + half].bottom, below[k].top, tone="o")
        f.text(442, y + 12, note)
        above = below


@figure
def dot_product(f: Figure) -> None:
    """A tree adds eight slots in three steps. In each, the lower half of the slots that are left
    add one from the upper half."""
    f.row(110, 10, range(8), " ", name="slot", size=40)
    notes = ["threads 0 to 3 add", "threads 0 and 1 add", "thread 0 adds"]
    _fold(f, "at first", ["half = 4", "half = 2", "half = 1"], notes)


@figure
def warp_shuffle(f: Figure) -> None:
    """Shuffles down by 4, 2 and 1 add up eight lanes, and leave the total in lane 0."""
    f.row(110, 10, range(8), " ", name="lane", size=40)
    notes = ["the dashed lanes hold\nsums that nobody needs", "", "only lane 0 has the total"]
    _fold(f, "value", ["+= down 4", "+= down 2", "+= down 1"], notes)


@figure
def reduce_divergence(f: Figure) -> None:
    """Interleaved addressing keeps 4, 4, 2 and 1 warps busy in its four steps. Sequential
    addressing keeps 2, 1, 1 and 1."""
    for left, name in ((60, "interleaved"), (352, "sequential")):
        f.title(left, 20, name)
        for step in range(4):
            busy = [t % (2 << step) == 0 if left == 60 else t < 8 >> step for t in range(16)]
            labels, tones = ["#" * on for on in busy], "".join("eb"[on] for on in busy)
            y = 36 + 28 * step
            f.text(10, y + 12, f"step {step + 1}" if left == 60 else "")
            row = f.row(left, y, labels, tones, size=12, group=4)
            warps = sum(any(busy[k : k + 4]) for k in range(0, 16, 4))
            f.text(row[-1].right[0] + 6, y + 12, f"{warps} warp{'s' * (warps > 1)}")


@figure
def reduce_sum(f: Figure) -> None:
    """Threads add their share in registers, blocks add their threads in shared memory, and one
    atomic for each block adds to the total."""
    digits = "3141592653589793"
    cells = f.row(76, 14, digits, "bbbbggggbbbbgggg", name="input", size=25)
    threads = f.row(76, 84, (8, 4, 9, 9, 14, 16, 11, 9), "bbbbgggg", name="threads", size=50)
    for k, cell in enumerate(cells):
        f.line(cell.bottom, threads[k % 8].top, tone="bg"[k // 4 % 2])
    blocks = [f.box(150 + 200 * k, 148, 48, 24, str(v), "bg"[k]) for k, v in enumerate((30, 50))]
    total = f.box(250, 208, 48, 24, "80", "o")
    for k, thread in enumerate(threads):
        f.line(thread.bottom, blocks[k // 4].top, tone="bg"[k // 4])
    for block in blocks:
        f.arrow(block.bottom, total.top, tone="o")
    f.text(68, 160, "blocks", "end")
    f.text(68, 220, "total", "end")
    f.text(490, 52, "a grid-stride loop,\nin a register")
    f.text(490, 120, "a tree in\nshared memory")
    f.text(490, 182, "one atomicAdd\nfor each block")


@figure
def lost_update(f: Figure) -> None:
    """Threads A and B both load 7 and both store 8, so one of two increments is lost."""
    a = f.track(14, "thread A", [(40, 90, "loads 7", "b"), (260, 90, "stores 8", "b")])
    count = f.track(
        70, "*count", [(0, 280, "7", "n"), (280, 110, "8", "b"), (390, 130, "8, not 9", "r")]
    )
    b = f.track(126, "thread B", [(150, 90, "loads 7", "g"), (370, 90, "stores 8", "g")])
    top, bottom = count[0].top[1], count[0].bottom[1]
    f.arrow((a[0].top[0], top), a[0].bottom)
    f.arrow((b[0].top[0], bottom), b[0].top)
    f.arrow(a[1].bottom, (a[1].top[0], top))
    f.arrow(b[1].top, (b[1].top[0], bottom))
    f.time_axis()


@figure
def prefix_sum(f: Figure) -> None:
    """Each element adds the one that lies 1, then 2, then 4 places to its left, which gives all
    eight running totals."""
    values = list(_DIGITS)
    above = f.row(100, 14, values, "n", name="in", size=46)
    for level, distance in enumerate((1, 2, 4), 1):
        values = [v + (values[k - distance] if k >= distance else 0) for k, v in enumerate(values)]
        tones, y = "g" * 2 * distance + "b" * 8, 14 + 60 * level
        below = f.row(100, y, values, tones, name=f"distance {distance}", size=46)
        for k in range(8):
            f.line(above[k].bottom, below[k].top)
            if k >= distance:
                f.arrow(above[k - distance].bottom, below[k].top, tone="o")
        f.text(480, y + 12, f"sums of up to {2 * distance}{': done' * (distance == 4)}")
        above = below


@figure
def histogram(f: Figure) -> None:
    """Each block counts its data into its own bins in shared memory, and then adds those to the
    global bins."""
    data = f.row(70, 44, "abaacabaccabccac", "b" * 8 + "g" * 8, name="data", size=24, group=8)
    merged = f.row(192, 180, ("a: 7", "b: 3", "c: 6"), "o", size=50)
    for block, counts in enumerate((("a: 5", "b: 2", "c: 1"), ("a: 2", "b: 1", "c: 5"))):
        f.span(data[8 * block], data[8 * block + 7], f"block {block}", above=True)
        bins = f.row(90 + 204 * block, 110, counts, "bg"[block], size=50)
        for cell, letter in zip(data[8 * block :], ("abaacaba", "ccabccac")[block], strict=False):
            f.line(cell.bottom, bins["abc".index(letter)].top, tone="bg"[block])
        for own, shared in zip(bins, merged, strict=True):
            f.arrow(own.bottom, shared.top)
    f.text(62, 122, "count", "end")
    f.text(62, 192, "merge", "end")
    f.text(484, 114, "one shared atomic\nfor each byte")
    f.text(484, 184, "one global atomic\nfor each bin")


@figure
def compaction(f: Figure) -> None:
    """Each kept element takes a ticket in its block, and each block reserves a start. Their sum
    is the element's place in the output."""
    tones = "bebbegeg"
    f.row(140, 14, (4, -1, 7, 2, -3, 9, -8, 5), tones, name="in", size=54, group=4)
    kept = tones.replace("e", " ")
    f.row(140, 50, "0 12 0 1", kept, name="1. local ticket", size=54, group=4)
    f.text(132, 98, "2. block's start", "end")
    f.box(140, 86, 213, 24, "2", "b")
    f.box(368, 86, 213, 24, "0", "g")
    places = f.row(140, 122, "2 34 0 1", kept, name="3. start + ticket", size=54, group=4)
    out = f.row(140, 204, (9, 5, 4, 7, 2), "ggbbb", name="out", size=54)
    for source, target in ((0, 2), (2, 3), (3, 4), (5, 0), (7, 1)):
        f.arrow(places[source].bottom, out[target].top, tone=tones[source])


@figure
def hash_table(f: Figure) -> None:
    """Four buckets, each the head of a linked list of keys with their counts."""
    for bucket, nodes in enumerate(([(12, 1), (40, 3)], [], [(6, 2)], [(31, 1)])):
        y = 14 + 36 * bucket
        last = f.box(50, y, 90, 28, f"heads[{bucket}]")
        for k, (key, count) in enumerate(nodes):
            node = f.box(180 + 170 * k, y, 130, 28, f"key {key}, count {count}", "b")
            f.arrow(last.right, node.left)
            last = node
        f.arrow(last.right, f.box(last.right[0] + 40, y, 46, 28, "null", "e").left)


@figure
def lock_free_hash(f: Figure) -> None:
    """The key 22 finds its home slot 1 taken, and slots 2 and 3 too. It moves into slot 4."""
    f.row(110, 10, range(7), " ", name="slot", size=66)
    slots = f.row(110, 36, ("", 8, 15, 3, "", "", 13), "ebbbeeb", name="key", size=66)
    tries = f.row(176, 100, ("home", "taken", "taken", "empty"), "rrrg", size=66)
    f.text(168, 112, "22 arrives; 22 % 7 = 1", "end")
    for attempt, slot in zip(tries, slots[1:], strict=False):
        f.arrow(attempt.top, slot.bottom)
    f.text(448, 112, "22 moves in")
