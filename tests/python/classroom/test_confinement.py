"""Each mechanism, against files and loopback servers that the test itself sets up."""

import os
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from class_folders import write

from machine import require
from warpbook.base import process
from warpbook.base.sources import Source
from warpbook.confinement.choice import MECHANISMS, NoConfinement, confined, mechanism_of
from warpbook.toolchain.compiler import CompileFailure

PROBE = r"""
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static void* nothing(void*) { return nullptr; }

static bool works(const char* what, const char* on) {
  if (!strcmp(what, "read")) return open(on, O_RDONLY) >= 0;
  if (!strcmp(what, "write")) return write(open(on, O_WRONLY | O_CREAT, 0600), "x", 1) == 1;
  if (!strcmp(what, "chmod")) return chmod(on, 0640) == 0;
  if (!strcmp(what, "signal")) return kill(atoi(on), SIGCONT) == 0;
  if (!strcmp(what, "raise")) return kill(getpid(), SIGCONT) == 0;
  if (!strcmp(what, "grow")) {
    return pwrite(open("large", O_WRONLY | O_CREAT, 0600), "x", 1, atoi(on)) == 1;
  }
  if (!strcmp(what, "getenv")) return getenv(on) != nullptr;
  if (!strcmp(what, "fork")) return fork() >= 0;
  if (!strcmp(what, "thread")) {
    pthread_t thread;
    return pthread_create(&thread, nullptr, nothing, nullptr) == 0;
  }
  if (!strcmp(what, "unix")) {
    sockaddr_un address{AF_UNIX};
    strcpy(address.sun_path + 1, on);
    return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (sockaddr*)&address, 3 + strlen(on));
  }
  sockaddr_in address{AF_INET, htons(atoi(on)), {htonl(INADDR_LOOPBACK)}};
  if (!strcmp(what, "udp")) {
    return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (sockaddr*)&address, 16) == 1;
  }
  return !connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&address, sizeof address);
}

int main(int, char** argv) { return works(argv[1], argv[2]) ? 0 : 42; }
"""


@pytest.fixture(scope="module", params=MECHANISMS)
def session(request, free_session):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPBOOK_CONFINEMENT", request.param)
        try:
            return confined(free_session)
        except NoConfinement as problem:
            require(False, str(problem))


@pytest.fixture(scope="module")
def probe(tmp_path_factory, free_session):
    folder = write(tmp_path_factory.mktemp("probe"), {"probe.cpp": PROBE})
    compiler = free_session.toolchain.commands["link_answer"][0]
    subprocess.run([compiler, "-pthread", "probe.cpp", "-o", "probe"], cwd=folder, check=True)
    return folder / "probe"


@pytest.fixture
def works(session, probe, tmp_path):
    """Whether something works in confinement, given that it works outside."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()

    def attempt(what, on="", readable=(), jail=session.runner_sandbox):
        command = [probe, what, str(on)]
        assert subprocess.run(command, cwd=scratch).returncode == 0
        done = process.run([*jail(scratch, [probe, *readable]), *command], cwd=scratch)
        assert done.status in (0, 42), done.output
        return done.ok

    return attempt


def test_only_named_files_are_read_and_only_the_scratch_folder_is_written(works, tmp_path, book):
    write(tmp_path, {"mine/a.h": "a", "theirs/a.cu": "b"})
    mine = [tmp_path / "mine"]
    assert works("read", tmp_path / "mine/a.h", mine)
    assert works("write", "notes.txt")
    assert not works("read", tmp_path / "theirs/a.cu", mine)
    assert not works("read", book.get("vector_add").solution)
    assert not works("read", book.get("vector_add").checks_folder / "checks.cpp")
    assert not works("write", tmp_path / "mine/a.h", mine)
    assert not works("chmod", tmp_path / "mine/a.h", mine)
    assert not works("write", tmp_path / "new")


def test_a_book_installed_below_a_system_folder_stays_hidden(works, session, tmp_path):
    prefix = write(tmp_path / "prefix", {"lib/a.h": "a", "lib/book/b.cu": "b", "class.zip": "c"})
    jail = session.runner_sandbox
    hidden = (*jail.hidden, prefix / "lib/book", prefix / "class.zip")
    jail = replace(jail, system=(*jail.system, prefix), hidden=hidden)
    assert works("read", prefix / "lib/a.h", jail=jail)
    assert not works("read", prefix / "lib/book/b.cu", jail=jail)
    assert not works("read", prefix / "class.zip", jail=jail)


def test_no_server_can_be_reached(works):
    name = f"warpbook-test-{os.getpid()}"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as local,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind("\0" + name)
        local.listen()
        assert not works("tcp", tcp.getsockname()[1])
        assert not works("udp", udp.getsockname()[1])
        assert not works("unix", name)


def test_an_answer_has_threads_but_no_other_processes(works, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    assert works("thread")
    assert not works("fork")
    assert works("raise")
    assert not works("signal", os.getpid())
    assert not works("read", f"/proc/{os.getpid()}/cmdline")
    assert not works("getenv", "COURSE_TOKEN")


def test_only_the_listed_variables_are_kept(works, monkeypatch):
    for name in ("CPATH", "CPATH_TOKEN", "CUDA_MODULE_LOADING"):
        monkeypatch.setenv(name, "x")
    assert works("getenv", "CPATH") and works("getenv", "CUDA_MODULE_LOADING")
    assert not works("getenv", "CPATH_TOKEN")


def test_a_file_stops_growing_at_256_mib(works):
    assert works("grow", (256 << 20) - 1)
    assert not works("grow", 256 << 20)


@pytest.mark.parametrize(
    ("text", "command"),
    [('#include "{}"\n', "debug_ptx"), ('asm(".incbin \\"{}\\"");\n', "compile_sim")],
)
def test_the_compiler_cannot_read_a_solution(session, book, tmp_path, text, command):
    source = Source(tmp_path / "a.cu", text.format(book.get("vector_add").solution))
    with pytest.raises(CompileFailure, match=r"Permission denied|No such file|not found"):
        session.compiler.compile(command, source)


@pytest.mark.parametrize("session", ["landlock"], indirect=True)
def test_without_bubblewrap_landlock_is_taken(session, free_session, tmp_path, monkeypatch):
    broken = write(tmp_path, {"bwrap": "#!/bin/sh\necho 'bwrap: no namespaces'; exit 1\n"})
    (broken / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{broken}:{os.environ['PATH']}")
    assert mechanism_of(confined(free_session)) == "landlock"
    monkeypatch.setenv("WARPBOOK_CONFINEMENT", "bubblewrap")
    with pytest.raises(NoConfinement, match="no namespaces"):
        confined(free_session)


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("[threading.Thread(target=time.sleep, args=[60]).start() for _ in range(30)]", "threads"),
        ("[open(f'{n}', 'w').close() for n in range(300)]", "disk"),
    ],
)
def test_threads_and_files_are_counted(tmp_path, code, limit):
    limits = process.Limits(seconds=50, memory_bytes=1 << 30, threads=20, disk_bytes=1 << 20)
    program = f"import threading, time; {code}; time.sleep(60)"
    done = process.run([sys.executable, "-c", program], cwd=tmp_path, limits=limits)
    assert done.exceeded == limit
