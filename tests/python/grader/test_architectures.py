"""Which language and architecture code is compiled for, and what an older GPU does with it."""

import re
import subprocess
from dataclasses import replace

import pytest
from students import RIGHT

from warpbook.base.architecture import Arch
from warpbook.base.errors import Cause
from warpbook.base.sources import Source
from warpbook.bench.contenders import prepare
from warpbook.content.manifest import manifest_text, read_exercise
from warpbook.grading.answer import grade_answer
from warpbook.grading.programs import compile_answer, why_it_cannot_run
from warpbook.grading.request import Request
from warpbook.grading.whole_program import build_where_it_runs
from warpbook.student.debugging.target import Target
from warpbook.student.debugging.trace import run_traced, step_lines
from warpbook.student.replay.recording import record
from warpbook.toolchain.backend import Backend, Gpu
from warpbook.toolchain.compiler import CompileFailure
from warpbook.toolchain.dialects import trimmed_headers

NEEDS_SM_80 = RIGHT.replace("  if (i", "  i += __reduce_add_sync(~0u, 0);\n  if (i")
ONLY_OPTIMISED = f"#ifdef __CUDACC_DEBUG__\n#error as nvcc 13.5 does for __dp4a\n#endif\n{RIGHT}"
MODERN = """\
#include <concepts>
template <std::invocable<int> F> __global__ void each(F f) { f(threadIdx.x); }
void clear(volatile int* x) { each<<<1, 32>>>([=] __device__(int i) { x[i] += 1; }); ++*x; }
"""
OWN_LERP = "__device__ float lerp(float a, float b, float t) { return a + t * (b - a); }\n"
NO_INCLUDES = """\
consteval int most() { return std::min(std::numeric_limits<int>::max(), 8); }
int eight = most();
"""
SPECIAL_FUNCTION = "constinit int two = 2;\ndouble f() { return std::riemann_zeta(two); }\n"
NEW_KEYWORD = "int f(int a) {\n  int requires = a;\n  return requires;\n}\n"


def beside(session, arch, auto=True):
    return replace(session, backend=Backend("gpu", Gpu("GPU", arch), may_fall_back=auto))


@pytest.mark.parametrize(
    ("needed", "gpu", "compiled"),
    [("75", None, "90"), ("75", 86, "86"), ("80", 120, "90"), ("90a", None, "90a")],
)
def test_code_is_compiled_for_the_simulated_gpu_or_an_older_real_one(
    session, needed, gpu, compiled
):
    assert str(session.toolchain.arch_for(Arch.parse(needed), gpu)) == compiled


def test_a_manifest_may_ask_for_sm_90a_which_newer_gpus_lack(session, exercise, tmp_path):
    manifest = tmp_path / "exercises" / exercise.chapter / exercise.id / "exercise.toml"
    manifest.parent.mkdir(parents=True)
    manifest.write_text(manifest_text(replace(exercise, arch=Arch(90, specific=True))))
    assert 'arch = "90a"' in manifest.read_text()
    read = read_exercise(manifest, tmp_path)
    source = Source(exercise.answer, RIGHT)
    assert ".target sm_90a" in compile_answer(session, read, source, 1).debug_ptx[0].read_text()
    assert not why_it_cannot_run(beside(session, 90), read)
    assert "needs sm_90a" in why_it_cannot_run(beside(session, 120), read)


def test_a_tuned_solution_may_need_a_newer_gpu_than_its_exercise(session, exercise, tmp_path):
    manifest = tmp_path / "exercises" / exercise.chapter / exercise.id / "exercise.toml"
    manifest.parent.mkdir(parents=True)
    manifest.write_text(manifest_text(replace(exercise, tuned_arch=Arch(90, specific=True))))
    read = replace(read_exercise(manifest, tmp_path), solution=exercise.solution)
    assert not why_it_cannot_run(beside(session, 86), read)
    row = prepare(beside(session, 86), read, "tuned", jobs=1)
    assert (row.reason, row.failed) == ("it is written for sm_90a", False)


@pytest.mark.parametrize("text", [MODERN, OWN_LERP, NO_INCLUDES, SPECIAL_FUNCTION, NEW_KEYWORD])
def test_code_in_cxx20_or_cxx17_compiles_without_a_warning(session, exercise, text):
    assert session.compiler.compile("compile_sim", Source(exercise.answer, text)).log == ""


@pytest.mark.parametrize(
    ("use", "is_left_out"),
    [
        ("return std::min(a, std::max<int>(b, 1));  // Not std::sort.", True),
        ("return std::min({a, b, 1});", False),
        ("return std::clamp(a, 1, b);", False),
        ("using std::max; return max({a, b});", False),
        ("using namespace std; return clamp(a, 1, b);", False),
        ("#include <cub/cub.cuh>\nreturn std::min(a, b);", False),
    ],
)
def test_algorithm_is_left_out_only_where_min_and_max_are_all_that_is_used(use, is_left_out):
    flags, _ = trimmed_headers(f"#include <algorithm>\nint f(int a, int b) {{\n{use}\n}}\n")
    assert ("-D_GLIBCXX_ALGORITHM" in flags) == is_left_out


def test_trimmed_headers_leave_the_code_as_it_was(session, catalogue, tmp_path):
    source = Source.read(catalogue.get("reduce_sum").solution)
    assert "-D_GLIBCXX_ALGORITHM" in trimmed_headers(source.text)[0]

    def code(is_program):
        made = session.compiler.compile("compile_sim", source, is_program=is_program).path
        ptx = re.search(rb"\.visible \.entry.*?[\n\0]}", made.read_bytes(), re.DOTALL)[0]
        subprocess.run(["objcopy", "-Obinary", "-j.text", made, tmp_path / "text"], check=True)
        return ptx, (tmp_path / "text").read_bytes()

    assert code(is_program=False) == code(is_program=True)


def test_an_error_is_not_buried_under_those_of_the_other_standard(session, exercise):
    with pytest.raises(CompileFailure) as failure:
        session.compiler.compile("debug_ptx", Source(exercise.answer, f"{OWN_LERP}int x = y;\n"))
    assert '"y" is undefined' in failure.value.log and "lerp" not in failure.value.log


def test_an_answer_that_compiles_only_when_optimised_is_still_checked(session, exercise):
    result = grade_answer(session, exercise, Source(exercise.answer, ONLY_OPTIMISED))
    assert result.status == "passed", result.findings


def test_an_answer_that_compiles_only_when_optimised_can_be_traced(session, exercise):
    source = Source(exercise.answer, ONLY_OPTIMISED)
    result = run_traced(session, exercise, source, Target("n = 256"), seed=1)
    assert not result.findings
    assert "stores" in "".join(map(str, step_lines(result.reports[0].report.trace, source)))


def test_an_answer_that_compiles_only_when_optimised_has_a_replay(session, exercise):
    replay = record(session, exercise, Source(exercise.answer, ONLY_OPTIMISED), seed=1)
    assert replay.recording and not replay.findings


def test_an_answer_too_new_for_the_gpu_is_left_to_the_simulator(session, exercise, monkeypatch):
    monkeypatch.setattr("warpbook.grading.answer.build_targets", lambda *_: ["checks_vector_add"])
    source, request = Source(exercise.answer, NEEDS_SM_80), Request(consults_simulator=True)
    result = grade_answer(beside(session, 75), exercise, source, request)
    assert (result.status, result.backend) == ("passed", "sim"), result.reason
    assert result.fallback == "the code needs a newer GPU than the GPU, which is sm_75"
    result = grade_answer(beside(session, 75, auto=False), exercise, source, request)
    assert (result.status, result.cause) == ("error", Cause.UNSUPPORTED)


@pytest.mark.parametrize(("name", "gpu"), [("tma_tiles", 89), ("wgmma_tile", 120)])
def test_hoppers_exercises_can_be_passed_beside_another_gpu(session, catalogue, name, gpu):
    exercise, request = catalogue.get(name), Request(consults_simulator=True)
    result = grade_answer(beside(session, gpu), exercise, exercise.solution, request)
    assert (result.status, result.backend) == ("passed", "sim"), result.reason
    assert result.fallback.endswith(f"the GPU is sm_{gpu}")


@pytest.mark.parametrize(("gpu", "arch"), [(75, None), (120, Arch(90, specific=True))])
def test_a_program_that_the_gpu_cannot_run_is_left_to_the_simulator(
    session, exercise, capsys, gpu, arch
):
    sources = [Source(exercise.answer, NEEDS_SM_80 + "int main() {}\n")]
    chosen, _ = build_where_it_runs(
        beside(session, gpu), sources, arch=arch, libraries=(), pre_run=False
    )
    assert chosen.backend.name == "sim" and "Using the simulator: " in capsys.readouterr().err
