"""Trouble with the machine is a fault, and never a finding about the answer."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from students import BROKEN, RIGHT, ROOT, processes_with, wait_until

from warpbook.base import scratch
from warpbook.base.cache import Cache
from warpbook.base.errors import Cause, WarpbookError
from warpbook.base.sources import Source
from warpbook.toolchain.compiler import CompileFailure

ONLY_THE_ANSWER = 'case "$*" in *trivial*) exec "$@";; esac; '


@pytest.fixture
def compiler(session, tmp_path):
    return replace(session.compiler, cache=Cache(tmp_path / "cache"))


def through_shell(compiler, script):
    """The script runs in place of each tool, with that tool's command line as its arguments."""
    return replace(compiler, sandbox=lambda *_: ["sh", "-c", script, "sh"])


@pytest.mark.parametrize(
    "script",
    [
        'ulimit -v 150000; exec "$@"',
        ONLY_THE_ANSWER + 'ulimit -v 150000; exec "$@"',
        ONLY_THE_ANSWER + 'ulimit -f 100; exec "$@"',
        ONLY_THE_ANSWER + "echo compiling; kill -9 $$",
        ONLY_THE_ANSWER + "echo Killed; exit 137",
        ONLY_THE_ANSWER + "echo 'gcc: fatal error: Killed signal terminated program cc1'; exit 1",
        ONLY_THE_ANSWER + "echo 'warpbook-source/a.cu:9:1: fatal error: error writing to a.s:"
        " No space left on device'; exit 1",
        "echo 'error: something that nobody has seen before'; exit 1",
    ],
)
def test_a_compiler_in_trouble_is_not_the_answers_fault(compiler, exercise, script):
    needs_memory = Source(exercise.answer, f"#include <complex>\n#include <vector>\n{RIGHT}")
    with pytest.raises(WarpbookError, match="not about your code") as raised:
        through_shell(compiler, script).compile("compile_sim", needs_memory)
    assert raised.value.cause is Cause.INTERNAL


@pytest.mark.parametrize(
    "text",
    [
        BROKEN,
        '#error "out of memory"\n',
        '__global__ void f() { asm volatile("no_such_instruction;"); }\n',
    ],
)
def test_bad_code_is_the_answers_fault_whatever_it_says(compiler, exercise, text):
    with pytest.raises(CompileFailure):
        compiler.compile("compile_sim", Source(exercise.answer, text))


def test_a_link_error_is_the_answers_fault_only_if_the_linker_works(compiler, exercise):
    made = compiler.compile("compile_sim", Source(exercise.answer, RIGHT))
    with pytest.raises(CompileFailure, match="multiple definition"):
        compiler.link("link_answer", [made, made])
    with pytest.raises(WarpbookError, match="trivial file"):
        through_shell(compiler, "echo 'ld: cannot find -lc'; exit 1").link("link_answer", [made])


def test_run_and_grade_report_a_broken_compiler_as_a_fault(student, tmp_path):
    student.save(RIGHT)
    broken = {"NVCC_APPEND_FLAGS": f"-include {tmp_path}/missing.h"}
    status, [result] = student.grade("vector_add", "--submission", student.file, **broken)
    assert (status, result["status"], result["findings"]) == (2, "error", [])
    done = student.run("run", student.file, **broken)
    assert done.returncode == 2 and "not about your code" in done.stderr


def test_a_damaged_product_is_built_again(compiler, exercise):
    source = Source(exercise.answer, RIGHT)
    product = compiler.compile("debug_ptx", source).path
    whole = product.read_bytes()
    os.truncate(product, len(whole) // 2)
    assert compiler.compile("debug_ptx", source).path.read_bytes().endswith(whole[-100:])


KILLED_AT_WORK = """
from warpbook.base import process, scratch
with scratch.scratch_folder():
    process.run(["sh", "-c", "sleep 600 & sleep 0.2; echo ready; wait"], capture=False)
"""


def test_a_killed_run_leaves_no_program_and_its_folder_is_swept(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path), "PYTHONPATH": str(ROOT / "grader")}
    argv = [sys.executable, "-c", KILLED_AT_WORK]
    with subprocess.Popen(argv, env=environment, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"ready\n"
        [folder] = tmp_path.iterdir()
        os.utime(folder, (0, 0))
        scratch._sweep.__wrapped__(tmp_path)
        assert folder.exists()
        run.kill()
    wait_until(lambda: not processes_with(f"TMPDIR={tmp_path}"), seconds=30)
    scratch._sweep.__wrapped__(tmp_path)
    assert not folder.exists()
