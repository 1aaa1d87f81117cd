"""Writes a CUDA program that runs each form of the tensor cores' instructions on many operands."""

import sys
from pathlib import Path

from matrix_forms import MatrixForm, Operand, all_matrix_forms

FORMS_PER_KERNEL = 20


def register_bytes(operand: Operand) -> int:
    return 8 if operand.type == "f64" else 4


def transfers(form: MatrixForm, letter: str, operand: Operand, base: str) -> tuple[str, str]:
    """Declares an operand's registers, and loads or stores them, thread beside thread."""
    if operand.registers == 0:
        return "", ""
    size = register_bytes(operand)
    type_ = "f64" if size == 8 else "f32" if operand.type == "f32" else "b32"
    code = f"mov.u32 x, %%tid.x; mad.wide.u32 y, x, {size}, {base};"
    for i in range(operand.registers):
        address = f"[y+{i * form.threads * size}]"
        if letter == "d":
            code += f"st.global.{type_} {address}, d{i};"
        else:
            code += f"ld.global.{type_} {letter}{i}, {address};"
    return f".reg .{type_} {letter}<{operand.registers}>;", code


def assembly(form: MatrixForm) -> str:
    operands = [("a", form.a, "%0"), ("b", form.b, "%1"), ("c", form.c, "%2"), ("d", form.d, "%3")]
    declarations, moves = zip(*(transfers(form, *operand) for operand in operands), strict=True)
    code = ".reg .b32 x; .reg .b64 y; .reg .pred p;" + "".join(declarations + moves[:3])
    code += form.code + moves[3]
    names = {"source": 1, "target": 3, "tile": 4, "a_descriptor": 5, "b_descriptor": 6}
    for name, number in names.items():
        code = code.replace(name, f"%{number}")
    return code


def kernel(name: str, forms: list[MatrixForm]) -> str:
    cases = "".join(
        f'    case {which}: asm volatile("{{{assembly(form)}}}" OPERANDS); break;\n'
        for which, form in enumerate(forms)
    )
    return f"""
__global__ void {name}(int which, Trials trials) {{
  const Trial trial = begin_trial(trials);
  switch (which) {{
{cases}  }}
  end_trial(trials, trial);
}}
"""


def row(form: MatrixForm, kernel_name: str, which: int) -> str:
    def size(operand: Operand) -> int:
        return operand.registers * register_bytes(operand) * form.threads

    sizes = [(form.a, size(form.a)), (form.b, form.tile_bytes or size(form.b))]
    sizes.append((form.c, size(form.c)))
    operands = ", ".join(f'{{"{operand.type}", {bytes_}}}' for operand, bytes_ in sizes)
    numbers = [which, form.trials, form.threads, form.stored_bytes or size(form.d), form.tile_bytes]
    numbers += [int(form.stores_to_tile), int(form.odd_descriptors)]
    return f'  {{"{form.name}", {kernel_name}, {", ".join(map(str, numbers))}, {{{operands}}}}},\n'


def program() -> str:
    forms = all_matrix_forms()
    text = """#include "matrices.h"
#define OPERANDS :: "l"(trial.a), "l"(trial.b), "l"(trial.c), "l"(trial.d), "r"(trial.tile), \\
                    "l"(trial.a_descriptor), "l"(trial.b_descriptor) : "memory"
"""
    rows = ""
    for first in range(0, len(forms), FORMS_PER_KERNEL):
        group = forms[first : first + FORMS_PER_KERNEL]
        text += kernel(f"from_{first}", group)
        rows += "".join(row(form, f"from_{first}", which) for which, form in enumerate(group))
    text += f"\nconst MatrixCase kCases[] = {{\n{rows}}};\n"
    return text + "\nint main() { run_cases(kCases); }\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(program())
