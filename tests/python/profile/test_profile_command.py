import shlex
import shutil
import subprocess

import pytest

from warpbook.profile import nsight, timeline, wording
from warpbook.profile.records import Kernel, Profile, Run
from warpbook.records.findings import SiteRecord
from warpbook.records.report import Work


def put_answer(profile, text, name="vector_add"):
    folder = next(profile.book.glob(f"exercises/*/{name}")).relative_to(profile.book)
    (profile.work / folder).mkdir(parents=True, exist_ok=True)
    if text is None:
        stub = next(profile.book.glob(f"exercises/*/{name}/{name}.cu"))
        shutil.copy(stub, profile.work / folder / f"{name}.cu")
    else:
        (profile.work / folder / f"{name}.cu").write_text(text)


ADD = """__global__ void add(const float* a, const float* b, float* c) {
  c[blockIdx.x] = a[blockIdx.x] %s b[blockIdx.x];
}
void vector_add(const float* a, const float* b, float* c, int n) { add<<<n, 1>>>(a, b, c); }
"""


def test_a_program_gets_its_bottlenecks_and_costliest_lines(transpose):
    assert transpose.returncode == 0, transpose.stderr
    lines = [line.strip() for line in transpose.stdout.splitlines()]
    assert lines[0] == "an argument"
    assert lines[2].startswith("Modelled time")
    assert "pageable memory" in lines[3]
    direct = next(k for k, line in enumerate(lines) if line.startswith("direct is limited"))
    assert lines[direct].endswith("a warp's store touches 32 sectors and uses 12% of their bytes.")
    assert "transpose.cu:10" in lines[direct + 1]
    assert lines[direct + 1].endswith("</script> & [bold]")
    assert "tiled<0> is limited by shared memory: bank conflicts" in transpose.stdout
    assert "ncu" not in transpose.stdout


def test_more_launches_than_a_report_lists(profile):
    program = profile.work / "many.cu"
    program.write_text(
        "__global__ void tick(int* count) { atomicAdd(count, 1); }\n"
        "int main() { int* count; cudaMalloc(&count, 4);\n"
        "  for (int k = 0; k < 12000; ++k) tick<<<2, 32>>>(count); cudaDeviceSynchronize(); }\n"
    )
    result = profile(program, "--html", "many.html")
    assert "12,000 launches; the longest has grid 2, block 32" in result.stdout
    assert "100%  many.cu:1" in result.stdout
    assert "launch (12,000 calls)" in result.stdout
    assert "768,000 atomics" in result.stdout
    assert "The last 2,000 operations are not drawn." in (profile.work / "many.html").read_text()


def test_an_exercise_is_set_beside_its_baseline(pipeline):
    assert pipeline.returncode == 0, pipeline.stderr
    assert "the modelled speed-up is" in pipeline.stdout
    assert "Bottleneck: Copies take" in pipeline.stdout


def test_a_slow_answer_is_told_why(profile):
    put_answer(profile, ADD % "+")
    result = profile("vector_add")
    assert result.returncode == 0, result.stderr
    assert "add is limited by starting blocks" in result.stdout
    assert "blocks of 1 thread" in result.stdout


def test_a_stub_that_is_a_slow_program_is_profiled_untouched(profile):
    put_answer(profile, None, "constant_lookup")
    result = profile("constant_lookup")
    assert result.returncode == 0, result.stderr
    assert "convert_kernel is limited by the constant cache" in result.stdout


def test_an_answer_that_does_not_compile_gets_its_error(profile):
    put_answer(profile, ADD % "+ missing +")
    result = profile("vector_add")
    assert result.returncode == 1
    assert "missing" in result.stdout
    assert "Bottleneck" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["vector_add"], "still the stub"),
        (["vector_ad"], "vector_add"),
        (["absent.cu"], "absent.cu is missing"),
        (["vector_add", "-DX"], "not for an exercise"),
        (["absent.cu", "--html", "answer.cu"], "source file"),
    ],
)
def test_wrong_use_is_named(profile, arguments, complaint):
    put_answer(profile, None)
    result = profile(*arguments)
    assert result.returncode == 2
    assert complaint in result.stderr


def work(kind, start, end, stream=0, bytes=0):
    site = SiteRecord("call", (), ())
    return Work(kind, "k", 0, stream, 0, start, end, bytes, False, False, "", "", site)


def run_of(*works, seconds=1, calls=None):
    return Run(seconds, kernels=(), timeline=works, api_calls=calls or {})


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (run_of(), "Nothing ran"),
        (run_of(work("copy_in", 0, 0.1, bytes=4), calls={"cudaMalloc": 9}), "cudaMalloc (9 calls)"),
        (
            run_of(work("copy_in", 0, 0.5, bytes=1e9), work("copy_out", 0.5, 1, bytes=1e9)),
            "2 GB, and nothing else runs meanwhile",
        ),
        (
            run_of(*(work("copy_in", k / 20, k / 20 + 0.01, bytes=1000) for k in range(20))),
            "each moves about 1 kB",
        ),
    ],
)
def test_time_outside_kernels_is_explained(run, words):
    assert words in wording.bottleneck(run)


def test_a_crowded_timeline_stays_small():
    run = run_of(*(work("kernel", k / 5e4, (k + 1) / 5e4, stream=k % 40) for k in range(50_000)))
    engine, *streams = timeline.rows(run, 1)
    assert len(engine.bars) < 1500
    assert sum(bar.count for bar in engine.bars) == 50_000
    assert [row.label for row in streams[-2:]] == ["stream 15", "24 more streams"]


def test_nsight_commands_keep_odd_names_whole(tmp_path):
    source = tmp_path / "it's $HOME; odd.cu"
    run = Run(1, [Kernel("void ns::blur<4>(float*)", gpu=None, slowest=None, launches=2)], (), {})
    commands = nsight.commands(["echo", "a b; c"], Profile("", run, baseline=run), source, tmp_path)
    ncu, nsys = map(shlex.split, commands)
    assert ncu[ncu.index("-k") :][:4] == ["-k", "regex:^(blur)$", "-c", "4"]
    assert nsys[:2] == ["nsys", "profile"]
    assert ncu[-1] == nsys[-1]
    assert subprocess.check_output([ncu[-1]], text=True) == "a b; c\n"


def test_a_library_call_is_named_as_the_bottleneck(profile):
    done = profile(*profile.book.glob("solutions/*/cublas_gemm/cublas_gemm.cu"))
    assert done.returncode == 0, done.stderr
    assert "Bottleneck: cublasSgemm takes" in done.stdout
