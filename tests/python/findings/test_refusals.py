"""What the simulator lacks is refused by name and line, as our limit, with what to do instead."""

import json

import pytest

from warpbook import cli

# The libraries' headers are not in every toolkit, so their functions are declared here.
LACKING = """\
#include <cuda.h>
#include <cstdio>
extern "C" { int curandGenerateUniform(void*, float*, size_t); int nvrtcVersion(int*, int*); }
__global__ void paint(cudaSurfaceObject_t image) { surf2Dwrite(1.0f, image, 0, 0); }
int main(int, char** argv) {
  CUdeviceptr memory;
  std::printf("before");
  if (*argv[1] == 'd') cuMemAlloc(&memory, 4);
  if (*argv[1] == 'r') curandGenerateUniform(nullptr, nullptr, 0);
  if (*argv[1] == 'n') nvrtcVersion(nullptr, nullptr);
  if (*argv[1] == 's') paint<<<1, 1>>>(0);
}
"""
NESTED = """\
__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }
int main() { parent<<<1, 1>>>(); }
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("refusals") / "my program.cu"


@pytest.fixture
def run(file, tmp_path, capfd):
    def call(text, *arguments):
        file.write_text(text)
        report = tmp_path / "report.json"
        options = ["--backend", "sim", "--no-checks", "--json", str(report)]
        status = cli.main(["run", str(file), *options, *arguments])
        output = capfd.readouterr()
        assert "warpbook-source" not in output.err
        return status, output, json.loads(report.read_text())

    return call


@pytest.mark.parametrize(
    ("case", "line", "name", "instead"),
    [
        ("driver", 8, "cuMemAlloc (the driver API)", "the runtime API"),
        ("random", 9, "curandGenerateUniform (cuRAND's host API)", "curand_kernel.h"),
        ("nvrtc", 10, "nvrtcVersion", "a .cu file"),
        ("surface", 4, "(surfaces)", "cudaMallocPitch"),
    ],
)
def test_a_library_call_or_an_instruction_is_refused(run, file, case, line, name, instead):
    status, output, report = run(LACKING, "-lcuda", "-lcurand", "-lnvrtc", "--", case)
    assert (status, output.out, report["findings"]) == (2, "before", [])
    [refusal] = report["unsupported"]
    assert (refusal["file"], refusal["line"]) == (str(file), line)
    assert name in refusal["message"] and instead in refusal["remarks"][-1]["text"]


def test_a_call_that_is_never_made_is_not_refused(run):
    assert run(LACKING, "--", "other")[0] == 0


def test_a_launch_from_a_kernel_is_refused(run):
    status, _, report = run(NESTED, "--nvcc-flag", "-rdc=true", "-lcudadevrt")
    assert (status, report["findings"]) == (2, [])
    [refusal] = report["unsupported"]
    assert refusal["line"] == 2 and "launches from a kernel" in refusal["message"]


def test_an_undefined_function_of_the_programs_own_is_its_mistake(run, file):
    status, _, report = run('extern "C" void cudaSetUp();\nint main() { cudaSetUp(); }\n')
    [error] = report["findings"]
    assert (status, error["file"], error["line"]) == (1, str(file), 2)
