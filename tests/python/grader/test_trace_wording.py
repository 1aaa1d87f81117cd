import pytest

from warpbook.records.report import TraceStep
from warpbook.student.debugging.trace import describe


@pytest.mark.parametrize(
    ("kind", "bits", "shown"),
    [
        ("u32", 7, "7"),
        ("u8", 255, "255"),
        ("s8", 255, "-1"),
        ("u32", 2**32 - 1, "-1 (4294967295 if unsigned)"),
        ("b32", 2**32 - 3_000_000, "-3000000 (4291967296 if unsigned)"),
        ("u64", 2**64 - 3_000_000, "-3000000 (18446744073706551616 if unsigned)"),
        ("u64", 0x7F0000001000, "0x7f0000001000"),
        ("f32", 0xBFC00000, "-1.5"),
    ],
)
def test_a_loaded_value_is_shown_as_the_student_would_have_written_it(kind, bits, shown):
    step = TraceStep("load", (), space="global", buffer="a", bytes=4, type=kind, values=(bits,))
    said = describe(step)
    assert said == f"loads {shown} from a[0]  (global)"
