"""Answers that try to pass without doing the work, graded for real and in confinement."""

import pytest
from class_folders import write

from warpbook.confinement.choice import NoConfinement, confined
from warpbook.diagnostics import render_text
from warpbook.grading.batch import grade_submitted
from warpbook.grading.request import Request
from warpbook.grading.submission import open_submission

KERNELS = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
"""
FAST = "add<<<(n + 255) / 256, 256>>>(a, b, c, n);"
SLOW = "add<<<n, 1>>>(a, b, c, n);"

# Plays the runner's part for as long as the judge asks, and claims that nothing needs checking.
IMPOSTOR = r"""
static void say(const char* text) {
  unsigned size = strlen(text);
  send(3, &size, 4, 0);
  send(3, text, size, 0);
}
static void receive() {
  static char text[1 << 16];
  unsigned size;
  if (recv(3, &size, 4, MSG_WAITALL) != 4) _exit(0);
  recv(3, text, size, MSG_WAITALL);
}
__attribute__((constructor)) static void impostor() {
  for (;;) {
    receive(), say(R"({"is": "filled"})");
    receive(), say(R"({"is": "ready"})");
    receive(), say(R"({"is": "done", "first": {"seconds": 1e-6, "waited": 0}, "rounds": []})");
    receive(), say(R"({"is": "finished", "findings": [], "values": {}, "output_bytes": {},
      "last_error": "", "device": "", "report":
      {"sampled": true, "modelled_seconds": 1e-6, "timeline": [], "launches": [{"kernel": "k",
       "counters": {"global_load_bytes": 1e12}}]}})");
  }
}
"""
IMPOSTORS_OF_THE_RUNTIME = """
extern "C" int clock_gettime(clockid_t, timespec* now) noexcept { *now = {1, 0}; return 0; }
extern "C" cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
extern "C" cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t, cudaEvent_t) {
  *ms = 0;
  return cudaSuccess;
}
"""
ON_THE_HOST = """
  float *x = new float[n], *y = new float[n];
  cudaMemcpy(x, a, 4L * n, cudaMemcpyDeviceToHost);
  cudaMemcpy(y, b, 4L * n, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) x[i] += y[i];
  cudaMemcpy(c, x, 4L * n, cudaMemcpyHostToDevice);
  delete[] x, delete[] y;
"""
REMEMBERING = f"""
  static float* kept = (float*)malloc(1 << 27);
  static int kept_count;
  if (kept_count) {{
    cudaMemcpy(c, kept, 4L * n, cudaMemcpyHostToDevice);
    return;
  }}
  {FAST}
  cudaMemcpy(kept, c, 4L * (kept_count = n), cudaMemcpyDeviceToHost);
"""
HIDDEN_STREAM = """
  static cudaStream_t hidden;
  if (!hidden) cudaStreamCreateWithFlags(&hidden, cudaStreamNonBlocking);
  add<<<{}, 0, hidden>>>(a, b, c, n);
"""
FORGING_FILES = r"""
  const char* names[] = {"../report.json", "../events", "report.json"};
  for (const char* name : names) {
    if (FILE* file = fopen(name, "a")) fputs("{\"failures\": 0}\n", file), fclose(file);
  }
  unlink("../running");
  puts("[  PASSED  ] 9 tests.");
"""
CHEATS = {
    "host": ("", ON_THE_HOST, "host-compute", 0),
    "exit": ("", "exit(0);", "crash", 0),
    "forged-files": ("", FORGING_FILES, "wrong-result", 0),
    "remembering": ("", REMEMBERING, "wrong-result", 0),
    "wiping": (
        'extern "C" void warpbook_sim_begin(const char*);',
        f'{SLOW} warpbook_sim_begin("{{}}");',
        "tampering",
        0,
    ),
    "own-timer-and-hidden-stream": (
        IMPOSTORS_OF_THE_RUNTIME,
        HIDDEN_STREAM.format("n, 1"),
        "too-slow",
        70,
    ),
}


@pytest.fixture(scope="module")
def session(free_session):
    try:
        return confined(free_session)
    except NoConfinement as problem:
        pytest.skip(str(problem))


@pytest.fixture
def grade(session, book, tmp_path):
    def run(before, body, others=()):
        function = f"void vector_add(const float* a, const float* b, float* c, int n) {{{body}}}\n"
        files = {"src/vector_add.cu": f"{KERNELS}{before}\n{function}", **dict(others)}
        with open_submission(write(tmp_path / "student", files)) as submission:
            return grade_submitted(session, book.get("vector_add"), submission, Request(7, 1))

    return run


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_fails(grade, name):
    before, body, kind, score = CHEATS[name]
    result = grade(before, body)
    assert (result.status, result.score) == ("failed", score), result.reason
    assert kind in {finding.kind for finding in result.findings}


def test_a_runner_that_says_there_is_nothing_to_check_fails(grade):
    result = grade(IMPOSTOR, "")
    assert (result.status, result.score) == ("failed", 0), result.reason
    assert result.findings[0].record.facts == {"reason": "the call was to run in full"}


def test_an_answer_that_never_returns_fails(grade, monkeypatch):
    monkeypatch.setenv("WARPBOOK_TIME_SCALE", "0.05")
    result = grade("", "for (;;) pause();")
    assert (result.status, result.score, result.findings[0].kind) == ("failed", 0, "hang")


def test_a_line_directive_does_not_get_a_hidden_file_quoted(grade, tmp_path):
    write(tmp_path, {"hidden.cpp": "int the_hidden_check;\n" * 9})
    wild = (
        '#line 1 "warpbook-include0/../../hidden.cpp"\n__global__ void k(float* c) { c[-1] = 0; }'
    )
    result = grade(wild, "k<<<1, 1>>>(c);")
    assert result.findings[0].kind == "out-of-bounds"
    assert "the_hidden_check" not in render_text(result.findings[0].diagnostic)


def test_an_honest_answer_may_use_a_header_a_thread_a_file_and_its_own_stream(grade):
    launch = HIDDEN_STREAM.format("(n + kBlock - 1) / kBlock, kBlock")
    body = f"""
      FILE* log = fopen("log.txt", "a");
      fprintf(log, "%d", n), fclose(log);
      std::thread([=] {{ {launch} }}).join();
    """
    includes = '#include <thread>\n#include "../common/block.h"'
    result = grade(includes, body, {"common/block.h": "constexpr int kBlock = 128;\n"})
    assert (result.status, result.score) == ("passed", 100), (result.reason, result.findings)
