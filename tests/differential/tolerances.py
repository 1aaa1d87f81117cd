"""The only results whose bits may differ from a GPU's, and by how much."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Tolerance:
    relative: float
    absolute: float = 0.0


FLOAT_ULP = 2.0**-23
DOUBLE_ULP = 2.0**-52
FLOAT_TINY = 2.0**-149

# By the start of a result's name. The instructions' bounds are the PTX manual's, plus the
# simulator's own rounding.
TOLERANCES = {
    r"(rcp|sqrt|rsqrt|ex2)\.approx(\.ftz)?\.f32": Tolerance(3 * FLOAT_ULP, 2 * FLOAT_TINY),
    r"div\.(approx|full)": Tolerance(3 * FLOAT_ULP, 2 * FLOAT_TINY),
    r"lg2\.approx": Tolerance(2 * FLOAT_ULP, 2.0**-22),
    r"(sin|cos)\.approx": Tolerance(0, 2.0**-20.5),
    r"tanh\.approx\.f32": Tolerance(2.0**-11),
    r"(tanh|ex2)\.approx\.f16": Tolerance(2.0**-9.9, 2.0**-24),
    r"(rcp|rsqrt)\.approx\.ftz\.f64": Tolerance(2.0**-19),
    r"rsqrt\.approx\.f64|f64 rsqrt": Tolerance(2 * DOUBLE_ULP),
    # Library functions whose PTX uses those instructions.
    r"f32 (rsqrt|cbrt|exp|exp2|exp10|tan|asin|acos|atan|sinh|cosh|tanh|asinh|erf|erfc|erfinv"
    r"|normcdf|tgamma)\(": Tolerance(6 * FLOAT_ULP, 2 * FLOAT_TINY),
    r"angle __(expf|fdividef)": Tolerance(3 * FLOAT_ULP),
    r"angle __(logf|sinf|cosf)": Tolerance(2 * FLOAT_ULP, 2.0**-20.5),
    r"angle __powf": Tolerance(32 * FLOAT_ULP),
    # Versions of nvcc write different code for these.
    r"f32 (atan2|expm1)": Tolerance(2 * FLOAT_ULP),
    r"f64 asinh?\(": Tolerance(2 * DOUBLE_ULP),
    # Exact, but of two NaNs the GPU passes on whichever the assembler happened to put second.
    r"f64 (pow|fmod|remainder|fdim|nextafter)\(": Tolerance(0),
}


def tolerance_for(name: str) -> Tolerance | None:
    return next((bound for start, bound in TOLERANCES.items() if re.match(start, name)), None)
