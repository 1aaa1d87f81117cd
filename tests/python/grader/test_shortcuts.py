"""Answers that avoid part of the work, and what the student is then told."""

from dataclasses import replace

import pytest
from students import RIGHT

from warpbook.base.sources import Source
from warpbook.diagnostics import diagnose
from warpbook.grading.answer import grade_answer
from warpbook.grading.request import Request
from warpbook.records.findings import FindingRecord

# The real library takes ten seconds to compile. A known mistake of prefix_sum uses it.
IN_A_LIBRARY = "namespace cub {\n" + RIGHT.replace(
    "void vector_add", "}\nusing cub::add;\nvoid vector_add"
)
NO_WAIT = """\
#include <cstdio>
__global__ void greet() { printf("Hello from thread %d of block %d\\n", threadIdx.x, blockIdx.x); }
void hello_threads(int blocks, int threads) { greet<<<blocks, threads>>>(); }
"""


def grade(session, exercise, text, **request):
    return grade_answer(session, exercise, Source(exercise.answer, text), Request(**request))


def test_a_library_may_do_the_work_only_where_that_is_allowed(session, exercise):
    refused = grade(session, replace(exercise, credit="stage"), IN_A_LIBRARY)
    assert (refused.score, refused.findings[0].kind) == (0, "shortcut")
    assert refused.findings[0].diagnostic.line == 10
    allowed = grade(session, replace(exercise, allow_libraries=True), IN_A_LIBRARY)
    assert allowed.status == "passed"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(n + 255) / 256,", "min((n + 255) / 256, 65535),"),  # No sampled block can show this.
        ("a[i] *", "a[i % 5000000] *"),
    ],
)
def test_a_sampled_call_that_is_wrong_only_at_its_size_fails(session, catalogue, old, new):
    scale = """\
__global__ void scale(const float* a, const float* b, float* c, int width, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] * b[i / width];
}
void launch_config(const float* a, const float* b, float* c, int width, int height) {
  int n = width * height;
  scale<<<(n + 255) / 256, 256>>>(a, b, c, width, n);
}
"""
    assert old in scale
    result = grade(
        session, catalogue.get("launch_config"), scale.replace(old, new), test_filter="Fast.*"
    )
    assert [finding.kind for finding in result.findings] == ["wrong-result"]


def test_the_output_that_is_shown_is_of_the_case_that_fails(session, catalogue):
    result = grade(session, catalogue.get("hello_threads"), NO_WAIT)
    assert result.printed.case == result.findings[0].case


def told(problem, **facts):
    return diagnose(FindingRecord("technique", problem, sites=(), facts=facts, count=1), []).message


def test_a_missed_technique_says_what_was_seen_and_what_is_wanted():
    counted = {"claim": "It is so.", "counter": "global_load_sectors", "relation": "at most"}
    assert told("counter", **counted, value=8000, limit=2000) == (
        "the check saw 8,000 sectors loaded from global memory, but wants at most 2,000"
    )
    assert told("counter", **counted, value=3, limit=0).endswith("but wants none")
    assert told("claim", claim="One launch does it.", seen="3 launches") == (
        "the check saw 3 launches, but wants to see that one launch does it"
    )
    assert told("claim", claim="PCIe is idle.", seen="9 bytes").endswith("that PCIe is idle")


def test_a_lesson_about_a_library_wants_the_library(session, catalogue):
    exercise = catalogue.get("cublas_gemm")
    own_kernel = (exercise.checks_folder / "baseline.cu").read_text()
    result = grade(session, exercise, own_kernel, test_filter="Correct.Technique*")
    assert [(each.stage, each.kind) for each in result.findings] == [("correct", "technique")]
