"""The forms of PTX instructions that are compared with a GPU."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

INTEGERS = ["u16", "s16", "u32", "s32", "u64", "s64"]
WORDS = ["u32", "s32"]
BITS = ["b16", "b32", "b64"]
HALVES = ["f16", "f16x2", "bf16", "bf16x2"]
ROUNDINGS = [".rn", ".rz", ".rm", ".rp"]
WHOLE_ROUNDINGS = [".rni", ".rzi", ".rmi", ".rpi"]
FLUSH = ["", ".ftz"]
ORDERED = ["eq", "ne", "lt", "le", "gt", "ge"]
UNORDERED = ["equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"]


@dataclass(frozen=True)
class Form:
    name: str
    result: str
    sources: tuple[str, ...]
    code: str  # Computes register d from registers a, b, c and e.


def form(name: str, result: str, *sources: str, code: str = "") -> Form:
    operands = ", ".join("dabce"[: len(sources) + 1])
    return Form(name, result, sources, code or f"{name} {operands};")


def uniform(opcode: str, type_: str, arity: int) -> Form:
    return form(f"{opcode}.{type_}", type_, *[type_] * arity)


def integer_forms() -> Iterator[Form]:
    for t in INTEGERS:
        for opcode in ["add", "sub", "mul.lo", "mul.hi", "div", "rem", "min", "max"]:
            yield uniform(opcode, t, 2)
        for opcode in ["mad.lo", "mad.hi", "sad"]:
            yield uniform(opcode, t, 3)
        if t[0] == "s":
            yield from (uniform(opcode, t, 1) for opcode in ["neg", "abs"])
        if t[1:] != "64":
            wide = f"{t[0]}{2 * int(t[1:])}"
            yield form(f"mul.wide.{t}", wide, t, t)
            yield form(f"mad.wide.{t}", wide, t, t, wide)
    for opcode in ["add.sat", "sub.sat", "min.relu", "max.relu"]:
        yield uniform(opcode, "s32", 2)
    yield from (uniform(opcode, "s32", 3) for opcode in ["mad.hi.sat", "mad24.hi.sat"])
    for t, half in product(WORDS, ["lo", "hi"]):
        yield uniform(f"mul24.{half}", t, 2)
        yield uniform(f"mad24.{half}", t, 3)
    for opcode, a, b in product(["dp4a", "dp2a.lo", "dp2a.hi"], WORDS, WORDS):
        yield form(f"{opcode}.{a}.{b}", "b32", a, b, "b32")
    for opcode, t in product(["add", "min", "max"], ["u16x2", "s16x2"]):
        yield uniform(opcode, t, 2)
    yield uniform("max.relu", "s16x2", 2)


def carry_forms() -> Iterator[Form]:
    steps = ["addc", "subc", "madc.lo", "madc.hi"]
    for t, first, step in product(["u32", "s32", "u64"], ["add", "sub", "mad.lo", "mad.hi"], steps):
        if (first == "sub") != (step == "subc") and t != "u32":
            continue
        start = f"{first}.cc.{t} d, a, b{', c' * first.startswith('mad')};"
        middle = f"{step}.cc.{t} d, d, c{', e' * step.startswith('mad')};"
        end = f"{'subc' if step == 'subc' else 'addc'}.{t} d, d, a;"
        yield form(f"{first}.cc then {step}.cc.{t}", t, t, t, t, t, code=start + middle + end)


def bit_forms() -> Iterator[Form]:
    for t in [*BITS, "pred"]:
        yield from (uniform(opcode, t, 2) for opcode in ["and", "or", "xor"])
        yield from (uniform(opcode, t, 1) for opcode in ["not", "mov"])
    for t in BITS:
        yield uniform("cnot", t, 1)
        yield form(f"shl.{t}", t, t, "u32")
        yield form(f"selp.{t}", t, t, t, "pred")
        for opcode, tested in [("slct", "s32"), ("slct", "f32"), ("slct.ftz", "f32")]:
            yield form(f"{opcode}.{t}.{tested}", t, t, t, tested)
    yield from (form(f"shr.{t}", t, t, "u32") for t in BITS + INTEGERS)
    for t in ["b32", "b64"]:
        yield from (form(f"{opcode}.{t}", "u32", t) for opcode in ["popc", "clz"])
        yield uniform("brev", t, 1)
        code = f"and.b32 c, c, 127; and.b32 e, e, 127; bfi.{t} d, a, b, c, e;"
        yield form(f"bfi.{t}", t, t, t, "u32", "u32", code=code)
    for t in INTEGERS[2:]:
        yield from (form(f"{opcode}.{t}", "u32", t) for opcode in ["bfind", "bfind.shiftamt"])
        code = f"and.b32 b, b, 127; and.b32 c, c, 127; bfe.{t} d, a, b, c;"
        yield form(f"bfe.{t}", t, t, "u32", "u32", code=code)
    code = "and.b32 b, b, 31; rem.s32 c, c, 9; fns.b32 d, a, b, c;"
    yield form("fns.b32", "b32", "b32", "u32", "s32", code=code)
    for limit in ["wrap", "clamp"]:
        yield from (uniform(f"shf.{side}.{limit}", "b32", 3) for side in "lr")
        yield from (uniform(f"szext.{limit}", t, 2) for t in WORDS)
        yield uniform(f"bmsk.{limit}", "b32", 2)
    for pattern in ["", ".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"]:
        yield form(f"prmt.b32{pattern}", "b32", "b32", "b32", "b32")
    for table in [0x1A, 0x96, 0xE8]:
        code = f"lop3.b32 d, a, b, c, {table};"
        yield form(f"lop3.b32 {table}", "b32", "b32", "b32", "b32", code=code)
    for whole, part, count in [(32, 16, 2), (64, 32, 2), (64, 16, 4), (32, 8, 4), (16, 8, 2)]:
        names = [f"x{i}" for i in range(count)]
        code = (
            f".reg .b{part} x<{count}>; mov.b{whole} {{{', '.join(names)}}}, a;"
            f"mov.b{whole} d, {{{', '.join(reversed(names))}}};"
        )
        yield form(f"mov.b{whole} in {count} parts", f"b{whole}", f"b{whole}", code=code)


def video_forms() -> Iterator[Form]:
    def video(name: str, arity: int) -> Form:
        return form(name, "b32", *["b32"] * arity)

    triples = ["u32.u32.u32", "s32.s32.s32", "u32.s32.s32"]
    opcodes = ["vadd", "vsub", "vabsdiff", "vmin", "vmax"]
    for opcode, types in product([*opcodes, "vavrg"], triples):
        for lanes, suffix in product([2, 4], ["", ".sat", ".add"]):
            yield video(f"{opcode}{lanes}.{types}{suffix}", 3)
    for lanes, t, test in product([2, 4], WORDS, ORDERED):
        yield video(f"vset{lanes}.{t}.{t}.{test}", 3)
    for opcode, t in product(opcodes, WORDS):
        if (opcode, t) != ("vadd", "u32"):  # There the GPU wraps, although the manual saturates.
            yield video(f"{opcode}.{t}.{t}.{t}.sat", 2)
        yield video(f"{opcode}.{t}.{t}.{t}.add", 3)
    for opcode, t, limit in product(["vshl", "vshr"], WORDS, ["clamp", "wrap"]):
        yield video(f"{opcode}.{t}.{t}.u32.{limit}.add", 3)


def float_forms() -> Iterator[Form]:
    for opcode, arity in [("add", 2), ("sub", 2), ("mul", 2), ("fma", 3)]:
        for rounding in ROUNDINGS:
            yield uniform(opcode + rounding, "f64", arity)
            for extra in ["", ".ftz", ".sat"]:
                yield uniform(opcode + rounding + extra, "f32", arity)
    for (opcode, arity), rounding in product([("div", 2), ("rcp", 1), ("sqrt", 1)], ROUNDINGS):
        yield uniform(opcode + rounding, "f64", arity)
        yield from (uniform(opcode + rounding + flush, "f32", arity) for flush in FLUSH)
    for opcode, arity in [("neg", 1), ("abs", 1), ("min", 2), ("max", 2)]:
        yield uniform(opcode, "f64", arity)
        yield from (uniform(opcode + flush, "f32", arity) for flush in FLUSH)
    for opcode, extra in product(["min", "max"], [".NaN", ".xorsign.abs", ".NaN.xorsign.abs"]):
        yield from (uniform(opcode + extra, t, 2) for t in ["f32", "f16x2", "bf16"])
    for t in ["f32", "f64"]:
        yield uniform("copysign", t, 2)
        for test in ["finite", "infinite", "number", "notanumber", "normal", "subnormal"]:
            yield form(f"testp.{test}.{t}", "pred", t)
    for flush in FLUSH:
        for opcode in ["rcp", "sqrt", "rsqrt", "lg2", "ex2"]:
            yield uniform(f"{opcode}.approx{flush}", "f32", 1)
        yield from (
            form(f"{opcode}.approx{flush}.f32", "f32", "angle") for opcode in ["sin", "cos"]
        )
        yield from (uniform(f"div.{kind}{flush}", "f32", 2) for kind in ["approx", "full"])
        yield uniform(f"rsqrt.approx{flush}", "f64", 1)
    yield uniform("rcp.approx.ftz", "f64", 1)
    yield from (uniform("tanh.approx", t, 1) for t in ["f32", "f16"])
    yield uniform("ex2.approx", "f16", 1)


def half_forms() -> Iterator[Form]:
    for t in HALVES:
        is_brain = t.startswith("b")
        for opcode, arity in [("add", 2), ("sub", 2), ("mul", 2), ("fma.rn", 3)]:
            for extra in [""] if is_brain else ["", ".ftz", ".sat"]:
                yield uniform(opcode + extra, t, arity)
        yield uniform("fma.rn.relu", t, 3)
        for opcode, arity in [("neg", 1), ("abs", 1), ("min", 2), ("max", 2)]:
            yield from (
                uniform(opcode + flush, t, arity) for flush in ([""] if is_brain else FLUSH)
            )


def comparison_forms() -> Iterator[Form]:
    for t, test in product(INTEGERS, ORDERED):
        yield form(f"setp.{test}.{t}", "pred", t, t)
    yield from (form(f"setp.{test}.u32", "pred", "u32", "u32") for test in ["lo", "ls", "hi", "hs"])
    yield from (form(f"setp.{test}.{t}", "pred", t, t) for t in BITS for test in ["eq", "ne"])
    for t, test in product(["f32", "f64", "f16", "bf16"], ORDERED + UNORDERED):
        yield form(f"setp.{test}.{t}", "pred", t, t)
    yield from (form(f"setp.lt.ftz.{t}", "pred", t, t) for t in ["f32", "f16"])
    for t, join in product(["s32", "u64", "f32", "f64", "f16x2"], ["and", "or", "xor"]):
        name = f"setp.le.{join}.{t}"
        code = f".reg .pred p, q; {name} p|q, a, b, !c; selp.u32 d, 1, 0, p; @q add.u32 d, d, 2;"
        yield form(name, "u32", t, t, "pred", code=code)
    for result, t in product(["u32", "s32", "f32"], ["s16", "u32", "s64", "f32", "f64"]):
        yield form(f"set.gt.{result}.{t}", result, t, t)
    yield form("set.ne.and.u32.f32", "u32", "f32", "f32", "pred")
    for t in HALVES:
        yield form(f"set.ltu.u32.{t}", "u32", t, t)
    for result, t in [("f16", "f16"), ("f16x2", "f16x2"), ("bf16x2", "bf16x2"), ("f16", "f32")]:
        yield form(f"set.ge.{result}.{t}", result, t, t)


def conversion_forms() -> Iterator[Form]:
    def cvt(modifiers: str, to: str, source: str, arity: int = 1) -> Form:
        return form(f"cvt{modifiers}.{to}.{source}", to, *[source] * arity)

    def holds(to: str, source: str) -> bool:
        if to[0] == source[0]:
            return int(to[1:]) >= int(source[1:])
        return to[0] == "s" and int(to[1:]) > int(source[1:])

    integers = ["u8", "s8", *INTEGERS]
    for to, source in product(integers, integers):
        yield cvt("", to, source)
        if not holds(to, source):
            yield cvt(".sat", to, source)
    for whole, real in product(integers, ["f16", "f32", "f64"]):
        modes = range(4) if whole in INTEGERS[2:] else range(2)
        yield from (cvt(ROUNDINGS[mode], real, whole) for mode in modes)
        yield from (cvt(WHOLE_ROUNDINGS[mode], whole, real) for mode in modes)
    for whole in INTEGERS[2:]:
        yield from [cvt(".rn", "bf16", whole), cvt(".rzi", whole, "bf16")]
        yield cvt(".rpi.ftz", whole, "f32")
    for rounding, real in product(WHOLE_ROUNDINGS, ["f16", "bf16", "f32", "f64"]):
        yield cvt(rounding, real, real)
    narrowing = [("f32", "f64"), ("f16", "f32"), ("f16", "f64"), ("bf16", "f32"), ("bf16", "f64")]
    for narrow, wide in narrowing:
        yield from (cvt(rounding, narrow, wide) for rounding in ROUNDINGS)
        yield cvt("", wide, narrow)
    for extra in [".ftz", ".sat", ".ftz.sat"]:
        yield from [cvt(extra, "f32", "f32"), cvt(extra, "f64", "f32")]
        yield from [cvt(".rn" + extra, "f32", "f64"), cvt(".rmi" + extra, "f32", "f32")]
    yield from [cvt(".sat", "f64", "f64"), cvt(".rn.sat", "f16", "f32")]
    for rounding, extra in product([".rn", ".rz"], ["", ".relu", ".satfinite"]):
        yield from (cvt(rounding + extra, pair, "f32", 2) for pair in ["f16x2", "bf16x2"])
    yield from (cvt(rounding, "tf32", "f32") for rounding in [".rna", ".rn", ".rz"])
    for pair in ["e4m3x2", "e5m2x2"]:
        yield from [cvt(".rn.satfinite", pair, "f32", 2), cvt(".rn.satfinite", pair, "f16x2")]
        yield cvt(".rn", "f16x2", pair)
    for sign in "us":
        yield form(f"cvt.pack.sat.{sign}16.s32", "b32", "s32", "s32")
        yield form(f"cvt.pack.sat.{sign}8.s32.b32", "b32", "s32", "s32", "b32")
    # Registers may be wider than the types that an instruction names.
    for name in ["cvt.s64.s32", "cvt.s64.s8", "cvt.u32.u16", "cvt.s16.s32", "cvt.u8.s32"]:
        yield form(f"{name} in wide registers", "b64", "b64", code=f"{name} d, a;")


def atomic_forms() -> Iterator[Form]:
    operations = [
        *product(["add"], ["u32", "s32", "u64", "f32", "f64"]),
        *product(["add.noftz"], HALVES),
        *product(["and", "or", "xor", "exch", "cas"], ["b32", "b64"]),
        *product(["min", "max"], INTEGERS[2:]),
        *[("inc", "u32"), ("dec", "u32"), ("cas", "b16")],
    ]
    for (operation, t), space in product(operations, ["global", "shared"]):
        if space == "shared" and t.endswith("x2"):
            continue  # ptxas 13.0 takes the upper half from the wrong bits of a 64-bit register.
        width = register_width(t)
        code = (
            f"st.b{width} [{space}_cell], a;"
            f"atom.{operation}.{t} d, [{space}_cell], b{', c' * (operation == 'cas')};"
            f"ld.b{width} d, [{space}_cell];"
        )
        yield form(f"atom.{operation}.{t} in {space} memory", t, t, t, t, code=code)


def register_width(type_: str) -> int:
    if type_.endswith("64"):
        return 64
    return 16 if type_.endswith(("8", "16", "m3x2", "m2x2")) else 32


def all_forms() -> list[Form]:
    families = [integer_forms, carry_forms, bit_forms, video_forms, float_forms, half_forms]
    families += [comparison_forms, conversion_forms, atomic_forms]
    return [each for family in families for each in family()]
