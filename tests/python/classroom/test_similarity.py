import re

import pytest

pytest.importorskip("copydetect")

OWN = """// right
__global__ void walk(const float* left, const float* right, float* sums, unsigned count) {
  unsigned at = threadIdx.x + 128u * blockIdx.x;
  while (at < count) { sums[at] = fmaf(1.0f, left[at], right[at]); at += 128u * gridDim.x; }
}
"""


def test_renamed_copies_and_the_solution_show_but_the_stub_does_not(room, book):
    exercise = book.get("vector_add")
    stub = exercise.shipped_file.read_text()
    answers = {
        "student-1": OWN,
        "student-2": OWN.replace("at ", "k ").replace("[at]", "[k]").replace("left", "x"),
        "student-3": "// right\n" + exercise.solution.read_text(),
        "student-4": stub + "int one;",
        "student-5": stub + "float two[2];",
    }
    room.hand_in({f"{name}/vector_add.cu": text for name, text in answers.items()})
    room.grade()
    totals = room.totals
    room.grade("--similarity")
    page = room.read("similarity.html")
    pairs = {re.sub(r" \(\d+%\)", "", each) for each in re.findall("<summary>(.*)</summary>", page)}
    assert pairs == {"student-1 and student-2", "student-3 and the public solution vector_add.cu"}
    assert "Short kernels look alike" in page
    assert re.search(r"<mark>[^<]*fmaf", page)
    assert 'href="similarity.html"' in room.read("index.html")
    assert room.totals == totals
