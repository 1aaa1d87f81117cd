"""The forms of the tensor cores' instructions that are compared with a GPU.

A form's code finds its operands in the registers a0..., b0... and c0..., and leaves its result in
d0.... `tile` is the address of a copy of operand b in shared memory, `source` that of operand b
itself, and `target` that of the results.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

BITS = {"s8": 8, "u8": 8, "f16": 16, "bf16": 16, "tf32": 32, "f32": 32, "s32": 32, "f64": 64}
LAYOUTS = ("row", "col")
WMMA_SHAPES = ((16, 16, 16), (32, 8, 16), (8, 32, 16))
EVERY_KIND = 32  # Trials that it takes to meet each kind of operand and each swizzle together.
FEW = 4


@dataclass(frozen=True)
class Operand:
    type: str = "s32"
    registers: int = 0

    def vector(self, letter: str) -> str:
        return "{" + ", ".join(f"{letter}{i}" for i in range(self.registers)) + "}"


@dataclass(frozen=True)
class MatrixForm:
    name: str
    code: str
    a: Operand = Operand()
    b: Operand = Operand()
    c: Operand = Operand()
    d: Operand = Operand()
    trials: int = FEW
    threads: int = 32
    tile_bytes: int = 0
    stored_bytes: int = 0  # Of a result that is left in memory.
    stores_to_tile: bool = False
    odd_descriptors: bool = False  # With any start, strides and base offset.


def fragment(type_: str, rows: int, columns: int) -> Operand:
    return Operand(type_, rows * columns * BITS[type_] // 32 // max(32, BITS[type_]))


def multiplication(name: str, a: Operand, b: Operand, c: Operand, d: Operand, n: int) -> MatrixForm:
    code = f"{name} {d.vector('d')}, {a.vector('a')}, {b.vector('b')}, {c.vector('c')};"
    return MatrixForm(name, code, a, b, c, d, trials=n)


def mma_forms() -> Iterator[MatrixForm]:
    rows = [(16, k, "f16", "f16", sum_, "") for k in (8, 16) for sum_ in ("f16", "f32")]
    rows += [(16, k, "bf16", "bf16", "f32", "") for k in (8, 16)]
    rows += [(16, k, "tf32", "tf32", "f32", "") for k in (4, 8)]
    rows += [(m, k, "f64", "f64", "f64", "") for m, k in ((8, 4), (16, 4), (16, 8), (16, 16))]
    for (m, k), a, b in product(((8, 16), (16, 16), (16, 32)), ("s8", "u8"), ("s8", "u8")):
        rows += [(m, k, a, b, "s32", extra) for extra in ("", ".satfinite")]
    for m, k, a, b, sum_, extra in rows:
        name = f"mma.sync.aligned.m{m}n8k{k}.row.col{extra}.{sum_}.{a}.{b}.{sum_}"
        c = fragment(sum_, m, 8)
        trials = EVERY_KIND * (1 if sum_ in ("s32", "f64") else 4)
        yield multiplication(name, fragment(a, m, k), fragment(b, k, 8), c, c, trials)


def wmma_factor(type_: str, rows: int, columns: int) -> Operand:
    return Operand(type_, 8) if type_ == "f16" else fragment(type_, rows, columns)


def wmma_kinds() -> Iterator[tuple[tuple[int, int, int], str, tuple[str, ...]]]:
    """Each shape and type of factor, with the types that it can be summed in."""
    for shape in WMMA_SHAPES:
        yield shape, "f16", ("f16", "f32")
        yield shape, "bf16", ("f32",)
        yield shape, "s8", ("s32",)
        yield shape, "u8", ("s32",)
    yield (16, 16, 8), "tf32", ("f32",)
    yield (8, 8, 4), "f64", ("f64",)


def wmma_products() -> Iterator[MatrixForm]:
    for ((m, n, k), type_, sums), layouts in product(wmma_kinds(), product(LAYOUTS, LAYOUTS)):
        is_usual = layouts == ("row", "col")
        start = f"wmma.mma.sync.aligned.{'.'.join(layouts)}.m{m}n{n}k{k}"
        a, b = wmma_factor(type_, m, k), wmma_factor(type_, k, n)
        for d, c in product(sums, sums):
            types = f"{d}.{c}" if type_ == "f16" else f"{d}.{type_}.{type_}.{c}"
            names = [f"{start}.{types}"] if is_usual or d == c else []
            if is_usual and d == "s32":
                names.append(f"{start}.{types}.satfinite")
            for name in names:
                trials = EVERY_KIND if is_usual else FEW
                yield multiplication(name, a, b, fragment(c, m, n), fragment(d, m, n), trials)


def wmma_transfers() -> Iterator[MatrixForm]:
    fragments = {}
    for (m, n, k), type_, sums in wmma_kinds():
        shape = f"m{m}n{n}k{k}"
        fragments["a", shape, type_] = wmma_factor(type_, m, k)
        fragments["b", shape, type_] = wmma_factor(type_, k, n)
        fragments |= {("c", shape, sum_): fragment(sum_, m, n) for sum_ in sums}
    # The ways to give an address and a stride take turns.
    places = [(".global", "[source+64], 48"), (".shared", "[tile], 48"), ("", "[source]")]
    for turn, ((key, held), layout) in enumerate(product(fragments.items(), LAYOUTS)):
        matrix, shape, type_ = key
        space, place = places[turn % len(places)]
        name = f"wmma.load.{matrix}.sync.aligned.{layout}.{shape}{space}.{type_}"
        yield MatrixForm(name, f"{name} {held.vector('d')}, {place};", d=held, tile_bytes=8192)
        if matrix == "c":
            name = f"wmma.store.d.sync.aligned.{layout}.{shape}.{type_}"
            code = f"{name} [target], {held.vector('c')}{', 40' if turn % 3 else ''};"
            yield MatrixForm(name, code, c=held, trials=1, stored_bytes=5120)


def matrix_moves() -> Iterator[MatrixForm]:
    # Each lane names a row of its own, out of order.
    row = (
        "mov.u32 x, %%laneid; mad.lo.u32 x, x, 13, 5; and.b32 x, x, 31; mad.lo.u32 x, x, 48, tile;"
    )
    generic = "cvt.u64.u32 y, x; cvta.shared.u64 y, y;"
    for count, extra in product((1, 2, 4), ("", ".trans")):
        held = Operand("s32", count)
        for name, address in [
            (f"matrix.sync.aligned.m8n8.x{count}{extra}.shared.b16", "[x+16]"),
            (f"matrix.sync.aligned.x{count}{extra}.m8n8.b16", "[y]"),
        ]:
            code = f"{row} {generic} ld{name} {held.vector('d')}, {address};"
            yield MatrixForm(f"ld{name}", code, d=held, tile_bytes=2048)
            code = f"{row} {generic} st{name} {address}, {held.vector('c')};"
            yield MatrixForm(
                f"st{name}", code, c=held, tile_bytes=2048, stored_bytes=2048, stores_to_tile=True
            )
    name = "movmatrix.sync.aligned.m8n8.trans.b16"
    yield MatrixForm(name, f"{name} d0, c0;", c=Operand("s32", 1), d=Operand("s32", 1))


def warpgroup_product(
    n: int,
    types: str,
    immediates: str,
    in_registers: bool = False,
    adds: int = 1,
    odd: bool = False,
) -> MatrixForm:
    sum_, a_type, b_type = types.removeprefix("satfinite.").split(".")
    instruction = f"wgmma.mma_async.sync.aligned.m64n{n}k{256 // BITS[a_type]}.{types}"
    a = Operand(a_type, 4 if in_registers else 0)
    d = fragment(sum_, 16, n)
    operands = f"{a.vector('a') if in_registers else 'a_descriptor'}, b_descriptor"
    code = "".join(f"mov.b32 d{i}, c{i};" for i in range(d.registers))
    code += f"""setp.ne.b32 p, {adds}, 0; wgmma.fence.sync.aligned;
        {instruction} {d.vector("d")}, {operands}, p{immediates};
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"""
    name = f"{instruction} {'registers' if in_registers else 'shared'}, {adds}{immediates}"
    return MatrixForm(
        name + (", odd descriptors" if odd else ""),
        " ".join(code.split()),
        a,
        Operand(b_type),
        d,
        d,
        trials=EVERY_KIND if n <= 8 or odd else FEW,
        threads=128,
        tile_bytes=16384 if n <= 64 else 40960,
        odd_descriptors=odd,
    )


def warpgroup_forms() -> Iterator[MatrixForm]:
    for types in ("f32.f16.f16", "f16.f16.f16", "f32.bf16.bf16"):
        yield warpgroup_product(8, types, ", 1, 1, 0, 0")
        yield warpgroup_product(8, types, ", -1, 1, 0, 0", adds=0)
        yield warpgroup_product(8, types, ", 1, -1, 0", in_registers=True)
        yield warpgroup_product(24, types, ", -1, -1, 1, 0")
        yield warpgroup_product(40, types, ", -1, 1, 1", in_registers=True)
    for n, immediates in [(64, "0, 1"), (136, "1, 1"), (256, "0, 0"), (256, "0, 1")]:
        yield warpgroup_product(n, "f32.bf16.bf16", f", 1, 1, {immediates}")
    yield warpgroup_product(8, "f32.tf32.tf32", ", 1, 1")
    yield warpgroup_product(8, "f32.tf32.tf32", ", -1, 1", in_registers=True)
    yield warpgroup_product(72, "f32.tf32.tf32", ", 1, -1", adds=0)
    for types in ("s32.s8.s8", "s32.u8.u8", "s32.s8.u8", "satfinite.s32.u8.s8"):
        yield warpgroup_product(8, types, "")
        yield warpgroup_product(32, types, "", in_registers=True)
    for transposes in ("0, 0", "1, 1"):
        yield warpgroup_product(16, "f32.f16.f16", f", 1, 1, {transposes}", odd=True)


def all_matrix_forms() -> list[MatrixForm]:
    return [*mma_forms(), *wmma_products(), *wmma_transfers(), *matrix_moves(), *warpgroup_forms()]
