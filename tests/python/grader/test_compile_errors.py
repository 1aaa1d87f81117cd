import re
from dataclasses import replace

import pytest
from students import BROKEN, RIGHT

from warpbook.base.errors import Cause
from warpbook.base.sources import Source
from warpbook.diagnostics import render_text
from warpbook.diagnostics.compile_errors import explain_failure, explain_warnings
from warpbook.grading.answer import grade_answer
from warpbook.grading.missing import belongs_to_runtime, explain_missing
from warpbook.toolchain.compiler import CompileFailure

OLD_BOOK = """\
texture<float, 1> heat;
__global__ void k(float* a) {
  a[0] = __shfl_down(a[0], 1);
  a[1] = __ballot(1);
}
void f(float* a, cudaDeviceProp p) {
  cudaThreadSynchronize();
  a[0] = p.deviceOverlap;
  a[1] = p.clockRate;
  cudaMemPrefetchAsync(a, 4, 0, 0);
  cudaMemAdvise(a, 4, cudaMemAdviseSetReadMostly, 0);
  cudaGraphAddDependencies(nullptr, nullptr, nullptr, 1);
}
"""


def explained(session, exercise, text, command="debug_ptx"):
    source = Source(exercise.answer, text)
    with pytest.raises(CompileFailure) as failure:
        session.compiler.compile(command, source)
    return explain_failure(failure.value.log, source)


def test_an_error_underlines_the_students_word(session, exercise):
    (error,) = explained(session, exercise, BROKEN.replace("  if", "\tif"))
    label = error.labels[0]
    assert (error.kind, error.file, error.line) == ("compile-error", str(exercise.answer), 3)
    assert label.source[label.start : label.end] == "bb"


def test_an_error_inside_a_header_points_at_the_line_that_led_there(session, exercise):
    text = "#include <algorithm>\nstruct A {};\nvoid f(A* a) {\n  std::sort(a, a + 2);\n}\n"
    first = explained(session, exercise, text)[0]
    assert (first.file, first.line) == (str(exercise.answer), 4)


def test_a_missing_header_is_named(session, exercise):
    (error,) = explained(session, exercise, '\n#include "book.h"\n')
    assert error.line == 2 and "book.h" in error.message


def test_removed_calls_get_their_replacements(session, exercise):
    advice = {
        error.line: render_text(error)
        for error in explained(session, exercise, OLD_BOOK)
        if error.kind == "removed-api"
    }
    wanted = {1: "cudaCreateTextureObject", 3: "__shfl_down_sync", 4: "__ballot_sync"}
    if session.toolchain.cuda_major >= 13:
        wanted |= {7: "cudaDeviceSynchronize", 8: "asyncEngineCount", 9: "cudaDevAttrClockRate"}
        wanted |= {10: "cudaMemLocation", 11: "cudaMemLocation", 12: "cudaGraphEdgeData"}
    assert {line for line, words in wanted.items() if words in advice.get(line, "")} == set(wanted)


def test_code_for_a_newer_architecture_is_told_so(session, exercise):
    text = RIGHT.replace("  if (i", '  asm volatile("wgmma.fence.sync.aligned;");\n  if (i')
    (finding,) = grade_answer(session, exercise, Source(exercise.answer, text)).findings
    assert (finding.kind, finding.diagnostic.line) == ("newer-architecture", 3)
    assert "`wgmma.fence` needs sm_90a" in finding.message


@pytest.mark.parametrize(
    ("code", "name", "advice"),
    [
        ("printf(“hi”);", "left double quotation mark (U+201C)", 'type "'),
        ("int i = 0；", "fullwidth semicolon (U+FF1B)", "type ;"),
        ("int\u00a0i;", "no-break space (U+00A0)", "ordinary space"),
        ("int i\u200b;", "zero width space (U+200B)", "delete it"),
        ("int i = 2 – 1;", "en dash (U+2013)", "type -"),
    ],
)
def test_a_pasted_character_is_named(exercise, code, name, advice):
    harmless = '// “quoted”；\nconst char* größe = "——"; /* （\n） */\n'
    first = explain_failure("error: stray", Source(exercise.answer, f"{harmless}{code}\n"))[0]
    assert (first.kind, first.line) == ("pasted-character", 4)
    assert name in first.message and advice in first.remarks[-1].text


def test_a_warning_is_a_note(session, exercise):
    source = Source(exercise.answer, "__global__ void k() {\n  int unused;\n}\n")
    (note,) = explain_warnings(session.compiler.compile("debug_ptx", source).log, source)
    assert (note.kind, note.line, note.is_note) == ("compiler-warning", 2, True)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("void vector_add", "static void vector_add", "`static` hides"),
        ("void vector_add", "__global__ void vector_add", "is a kernel"),
        ("void vector_add(const float*", "void vector_add(float*", "parameters"),
    ],
)
def test_a_near_miss_of_the_signature_is_pointed_out(exercise, old, new, why):
    source = Source(exercise.answer, RIGHT.replace(old, new))
    told = explain_missing("vector_add(float const*, float const*, float*, int)", exercise, source)
    assert told.line == 6 and why in told.labels[0].text


def test_a_function_that_c_cannot_find_is_a_matter_of_linkage(exercise):
    told = explain_missing("vector_add", exercise, Source(exercise.answer, RIGHT))
    assert 'extern "C"' in told.remarks[0].text


def test_an_undefined_helper_is_not_mistaken_for_the_exercises_function(exercise, session):
    source = replace(Source(exercise.answer, RIGHT), text="int helper(int);\n")
    assert "`helper(int)` is used" in explain_missing("helper(int)", exercise, source).message
    assert belongs_to_runtime("cudaIpcGetMemHandle", session.toolchain)
    assert not belongs_to_runtime("cudaOfMyOwn", session.toolchain)


CUDA_SLIPS = """\
void unmarked(float* a) { __syncthreads(); }
__device__ void helper(float* a) {}
__global__ void kernel(float* a, size_t n) {}
struct Stream { operator cudaStream_t() const; };
void f(float* a, cudaStream_t stream, Stream wrapped) {
  unmarked<<<1, 1>>>(a);
  helper<<<1, 1>>>(a);
  kernel<<<1, 1, stream>>>(a, 0);
  kernel<<<1, 1,
           wrapped>>>(a, 0);
  kernel<<<1, 1>>>(a, stream);
  kernel(a, 0);
}
"""


def test_a_slip_that_is_particular_to_cuda_gets_its_likely_cause(session, exercise):
    told = {each.line: each for each in explained(session, exercise, CUDA_SLIPS, "compile_sim")}
    advice = {line: each.remarks[-1].text for line, each in told.items() if each.remarks}
    wanted = {1: "it needs `__global__`", 6: "in front of `unmarked`", 7: "in front of `helper`"}
    wanted |= {8: "goes fourth", 10: "goes fourth", 12: "launched, not called"}
    assert advice.keys() == wanted.keys() and all(wanted[n] in advice[n] for n in wanted)
    assert [label.line for label in told[6].labels] == [6, 1]


def test_a_kernel_that_is_neither_marked_nor_launched_is_pointed_out(session, exercise):
    text = re.sub(r"<<<.*>>>", "", RIGHT.replace("__global__ ", ""))
    (finding,) = grade_answer(session, exercise, Source(exercise.answer, text)).findings
    assert finding.diagnostic.line == 1 and "`__global__`" in finding.diagnostic.remarks[0].text


def test_a_launch_from_a_kernel_is_our_limit_unless_the_host_function_is_marked(session, exercise):
    nested = RIGHT + "__global__ void outer() { add<<<1, 1>>>(0, 0, 0, 0); }\n"
    result = grade_answer(session, exercise, Source(exercise.answer, nested))
    assert (result.status, result.cause) == ("error", Cause.UNSUPPORTED)
    assert "at vector_add.cu:9;" in result.reason
    marked = RIGHT.replace("void vector_add", "__global__ void vector_add")
    (finding,) = grade_answer(session, exercise, Source(exercise.answer, marked)).findings
    assert "this is a kernel" in finding.diagnostic.labels[0].text


@pytest.mark.parametrize(
    ("header", "kind"), [("curand.h", "unsupported"), ("curand_utils.h", "compile-error")]
)
def test_a_header_that_the_toolkit_lacks_is_the_machines_limit(exercise, header, kind):
    log = f"{exercise.answer}:1:10: fatal error: {header}: No such file or directory\n"
    (error,) = explain_failure(log, Source(exercise.answer, f"#include <{header}>\n"))
    assert (error.kind, error.line) == (kind, 1)
