"""Chapters 1 and 2: grids, blocks and warps, and the elements that they cover."""

from functools import partial

from drawing import Figure, figure


@figure
def hello_threads(f: Figure) -> None:
    """A grid of two blocks of three threads, with each thread's blockIdx.x and threadIdx.x."""
    top = f.row(190, 70, "000111", "bbbggg", name="blockIdx.x", size=56, group=3)
    low = f.row(190, 100, "012012", "bbbggg", name="threadIdx.x", size=56, group=3)
    for block in range(2):
        f.frame(top[3 * block], low[3 * block + 2], "bg"[block])
        f.text(top[3 * block + 1].top[0], 54, f"block {block}", "middle")
    f.text(364, 22, "the grid of count_down<<<2, 3>>>", "middle", "bold")
    f.span(low[4], low[4], "one thread")


@figure
def round_trip(f: Figure) -> None:
    """Allocate device memory, copy the input in, launch, copy the result out, and free."""
    f.title(95, 20, "host memory")
    f.title(440, 20, "device memory")
    steps = ("1. allocate", "2. copy in", "3. launch", "4. copy out", "5. free")
    for k, step in enumerate(steps):
        f.text(318, 48 + 40 * k, step, "middle")
    f.row(420, 42, "????", "e", size=36)
    host, device = f.row(70, 82, "1234", "b", size=36), f.row(420, 82, "1234", "b", size=36)
    f.arrow((host[3].right[0] + 6, 100), (device[0].x - 6, 100), tone="b")
    f.row(420, 122, (1, 4, 9, 16), "g", size=36)
    f.row(420, 162, (1, 4, 9, 16), "g", size=36)
    f.row(70, 162, (1, 4, 9, 16), "g", size=36)
    f.arrow((414, 180), (217, 180), tone="g")


@figure
def device_query(f: Figure) -> None:
    """A device is a row of SMs. Each holds a few blocks, and the other blocks wait for room."""
    f.title(20, 20, "a device with multiProcessorCount = 4")
    for sm in range(4):
        f.box(20 + 112 * sm, 38, 104, 100)
        f.text(72 + 112 * sm, 54, f"SM {sm}", "middle", "bold")
        for place in range(2):
            f.box(28 + 112 * sm, 70 + 32 * place, 88, 26, f"block {sm + 4 * place}", "b")
    f.text(565, 54, "waiting", "middle", "bold")
    for k in range(2):
        f.box(520, 70 + 32 * k, 88, 26, f"block {8 + k}", "e")
    f.arrow((514, 99), (468, 99))
    f.text(20, 158, "Each SM has room for maxThreadsPerMultiProcessor threads.")


@figure
def vector_add(f: Figure) -> None:
    """Three blocks of four threads cover ten elements. The last two threads are spare."""
    tones = "bbbbggggoo"
    threads = f.row(110, 46, "0123" * 3, tones + "oo", name="threadIdx.x", size=40, group=4)
    cells = f.row(110, 102, [*range(10), "", ""], tones + "ee", name="element", size=40, group=4)
    for block in range(3):
        f.span(threads[4 * block], threads[4 * block + 3], f"blockIdx.x = {block}", above=True)
    for thread, cell in zip(threads[:10], cells, strict=False):
        f.arrow(thread.bottom, cell.top)
    f.span(cells[6], cells[6], "one whole block and two\nthreads come before this one")
    f.span(cells[10], cells[11], "spare threads")


@figure
def grid_stride(f: Figure) -> None:
    """Six threads, A to F, cover 15 elements in three rounds, stepping by six each time."""
    f.row(80, 50, range(15), "n", name="element", size=34, group=6)
    threads = f.row(80, 80, "ABCDEFABCDEFABC", "obbbbb", name="thread", size=34, group=6)
    for first, last, words in ((0, 5, "first round"), (6, 11, "second round"), (12, 14, "third")):
        f.span(threads[first], threads[last], words)
    for start in (0, 6):
        left, right = threads[start].top[0] + 4, threads[start + 6].top[0] - 4
        f.arrow((left, 50), (left, 32), (right, 32), (right, 50), tone="o")
        f.text((left + right) / 2, 20, "A steps by the stride, 6", "middle")


@figure
def julia_set(f: Figure) -> None:
    """Three by two blocks of four by two threads cover ten by three pixels. Thread (2, 0) of
    block (1, 1) has x = 6 and y = 2, which is element 26."""

    def cell(x: int, y: int) -> tuple[object, str]:
        if x >= 10 or y >= 3:
            return "", "e"
        return 10 * y + x, "o" if (x, y) == (6, 2) else "bg"[(x // 4 + y // 2) % 2]

    cells = f.grid((60, 44), 12, 4, cell, 34)
    for x in range(0, 12, 4):
        for y in (0, 2):
            f.frame(cells[y][x], cells[y + 1][x + 3])
    f.row(60, 14, range(12), " ", name="x", size=34)
    for y in range(4):
        f.text(50, 59 + 34 * y, f"y = {y}", "end")
    f.text(482, 60, "Each pixel shows its\nelement's number.\n\nDashed cells are\nspare threads.")
    f.arrow((cells[2][6].bottom[0], 196), cells[2][6].bottom, tone="o")
    f.text(279, 208, "block (1, 1), thread (2, 0): x = 6, y = 2, element 26", "middle")


@figure
def pitched_image(f: Figure) -> None:
    """Each row of pixels is followed by padding. The pitch spans both, and the width only the
    pixels."""
    texts = ("abcdefghij", "klmnopqrst", "uvwxyz")
    rows = [
        f.row(100, 46 + 28 * y, text.ljust(14), "b" * 10 + "eeee", name=f"row {y}", size=34)
        for y, text in enumerate(texts)
    ]
    f.span(rows[0][0], rows[0][13], "pitch, in bytes", above=True)
    f.span(rows[2][0], rows[2][9], "width, in pixels")
    f.span(rows[2][10], rows[2][13], "padding")


@figure
def global_id_3d(f: Figure) -> None:
    """A box of 3 by 2 by 2 cells, numbered with x fastest, then y, then z."""

    def cell(z: int, x: int, y: int) -> tuple[object, str]:
        return x + 3 * y + 6 * z, "bg"[z]

    for z in range(2):
        cells = f.grid((40 + 170 * z, 46), 3, 2, partial(cell, z), 42)
        f.span(cells[0][0], cells[0][2], f"z = {z}", above=True)
    f.text(380, 60, "Before (x, y, z) come\nz whole layers,\nthen y whole rows,\nthen x cells.")


@figure
def warps(f: Figure) -> None:
    """If its lanes take four paths, a warp needs four turns. If each warp's lanes agree, every
    warp needs one."""
    f.title(80, 20, "lanes disagree")
    f.title(390, 20, "lanes agree")
    f.row(80, 32, range(8), " ", name="lane", size=28)
    f.row(390, 32, range(8), " ", name="lane", size=28)
    for turn, (path, tone) in enumerate(zip("ABCD", "bgop", strict=True)):
        busy = [lane % 4 == turn for lane in range(8)]
        labels, tones = [path * on for on in busy], "".join(tone if on else "e" for on in busy)
        f.row(80, 58 + 28 * turn, labels, tones, name=f"turn {turn + 1}", size=28)
        f.row(390, 58 + 28 * turn, path * 8, tone, name=f"warp {turn}", size=28)
    f.text(80, 184, "every warp takes four turns")
    f.text(390, 184, "every warp takes one")


@figure
def launch_config(f: Figure) -> None:
    """On a table eight wide, a block of 32 by 8 leaves three lanes in four idle. In a block of 8
    by 32, a warp covers four rows and every lane works."""
    f.title(20, 20, "blocks of 32 × 8")
    wide = f.grid((20, 40), 32, 4, lambda x, y: ("", "bnnn"[y] if x < 8 else "e"), 14)
    f.frame(wide[0][0], wide[0][31], "b")
    f.span(wide[3][0], wide[3][7], "the table")
    f.span(wide[3][8], wide[3][31], "three lanes in four are idle")
    f.title(505, 20, "blocks of 8 × 32")
    tall = f.grid((505, 40), 8, 4, lambda x, y: ("", "b"), 14)
    f.frame(tall[0][0], tall[3][7], "b")
    f.span(tall[3][0], tall[3][7], "every lane works")
    f.text(20, 140, "The frame is warp 0.")


@figure
def coalescing(f: Figure) -> None:
    """In an array of structures, each lane's float lies in a sector of its own. In a structure
    of arrays, four sectors serve the whole warp."""
    f.title(20, 20, "array of structures: a sector for each lane")
    apart = f.row(20, 36, "       L" * 4, "nnnnnnno", size=17.5, group=8)
    f.title(20, 112, "structure of arrays: four sectors for the whole warp")
    together = f.row(20, 128, "L" * 32, "o", size=17.5, group=8)
    for k in range(4):
        f.span(apart[8 * k], apart[8 * k + 7], f"lane {k}")
        f.span(together[8 * k], together[8 * k + 7], f"lanes {8 * k} to {8 * k + 7}")


@figure
def vector_loads(f: Figure) -> None:
    """An array of 13 floats has a head of three before the first aligned address, a body of two
    whole float4s, and a tail of two."""
    f.row(115, 14, [(4 + 4 * k) % 16 for k in range(13)], " ", name="address % 16", size=38)
    cells = f.row(115, 42, range(13), "ooobbbbbbbboo", name="float", size=38)
    f.frame(cells[3], cells[6], "b")
    f.frame(cells[7], cells[10], "b")
    for first, last, words in ((0, 2, "head"), (3, 10, "body: whole float4s"), (11, 12, "tail")):
        f.span(cells[first], cells[last], words)
