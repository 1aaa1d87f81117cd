"""`warpbook run` with the flags that nvcc takes, CUDA in .cpp files, and OpenMP."""

import json
from pathlib import Path

import pytest

from warpbook import cli
from warpbook.base.architecture import Arch
from warpbook.base.errors import WarpbookError
from warpbook.toolchain.nvcc_flags import NvccFlags

SETTINGS = """\
#include <cstdio>
#include <setting.h>
__global__ void show(float tiny) {
#ifdef __CUDA_ARCH__
  printf("%d %ld %s %d %g", __CUDA_ARCH__, __cplusplus, WORDS, kSetting, tiny * 3);
#endif
}
int main() {
  show<<<1, 1>>>(1e-40f);
  cudaDeviceSynchronize();
  printf(" %s", fopen(__FILE__, "r") ? "found" : __FILE__);
}
"""


@pytest.fixture
def run(tmp_path, capfd):
    def call(file, *flags, arguments=()):
        report = tmp_path / "report.json"
        options = ["--backend", "sim", "--json", str(report)]
        options += [word for flag in flags for word in ("--nvcc-flag", flag)]
        status = cli.main(["run", str(file), *options, "--", *arguments])
        return status, capfd.readouterr(), json.loads(report.read_text()) if status < 2 else None

    return call


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (["-x", "cu"], {"all_cuda": True}),
        (["-x cu -O3"], {"all_cuda": True, "compiling": ("-O3",)}),
        (["--x=cu", "-rdc=true", "-cudart static", "-arch=native"], {"all_cuda": True}),
        (
            ["-lineinfo", "-lm", "-l curand"],
            {"compiling": ("-lineinfo",), "libraries": ("m", "curand")},
        ),
        (["-Xptxas", "-O3", "--std c++17"], {"compiling": ("-Xptxas=-O3", "-std=c++17")}),
        (
            ["-Xcompiler=-a -b,-c"],
            {"compiling": ("-Xcompiler=-a -b,-c",), "linking": ("-a", "-b", "-c")},
        ),
        (["-fopenmp"], {"compiling": ("-Xcompiler=-fopenmp",), "linking": ("-fopenmp",)}),
        (["-Xlinker -z,now"], {"linking": ("-Xlinker", "-z", "-Xlinker", "now")}),
        (["-L/a b"], {"linking": ("-L/a b", "-Xlinker", "-rpath=/a b")}),
        (
            ["-Imy dir", "-DA=1", "-D", "B"],
            {"include_folders": (Path("my dir"),), "defines": ("A=1", "B")},
        ),
        (
            ["-gencode arch=compute_90a,code=[sm_90a]"],
            {"architectures": (Arch(90, specific=True),)},
        ),
    ],
)
def test_flags_are_sorted_however_they_are_spelled(given, wanted):
    assert NvccFlags.read(given) == NvccFlags(**wanted)


@pytest.mark.parametrize(
    ("flag", "complaint"),
    [
        ("-o app", "-o cannot be passed"),
        ("--ptx", "--ptx cannot be passed"),
        ("-x c++", "Only -x cu"),
        ("-Xcompiler", "needs a value"),
        ("-arch=hopper", "names no architecture"),
        ("-Xcompiler '-Wall", "closing quote"),
    ],
)
def test_a_flag_that_cannot_work_is_refused(flag, complaint):
    with pytest.raises(WarpbookError, match=complaint):
        NvccFlags.read([flag])


def test_flags_reach_cuda_in_a_cpp_file_with_no_warning(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my inc").mkdir()
    Path("my inc/setting.h").write_text("constexpr int kSetting = 7;\n")
    Path("main.cpp").write_text(SETTINGS)
    targets = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in (75, 86, 120)]
    flags = ["-std=c++17 -O3 --use_fast_math", "-Imy inc", '-DWORDS="a, b"', *targets]
    status, output, _ = run("main.cpp", *flags)
    assert (status, output.out) == (0, "860 201703 a, b 7 0 found")  # Fast math flushes to 0.
    assert "warning" not in output.err


@pytest.mark.parametrize("flag", ["--no-such-flag", "-Xcompiler=-fno-such-flag"])
def test_a_flag_that_the_compiler_refuses_is_wrong_use(run, tmp_path, flag):
    (file := tmp_path / "empty.cu").write_text("int main() {}\n")
    status, output, _ = run(file, flag)
    assert status == 2 and "no-such-flag" in output.err and "--nvcc-flag" in output.err


@pytest.mark.parametrize(
    ("order", "count"),
    [("barrier", 14), ("critical", 16), ("lock", 14), ("ordered", 15), ("tasks", 16), ("none", 14)],
)
def test_openmp_orders_the_work_of_its_threads(run, order, count):
    program = Path(__file__).with_name("openmp.cu")
    _, output, report = run(program, "--default-stream per-thread", arguments=[order])
    kinds = {finding["kind"] for finding in report["findings"]}
    assert (output.out, kinds) == (str(count), {"stream-race"} if order == "none" else set())
