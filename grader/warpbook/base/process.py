"""Running a program within limits, so that neither it nor its children outlive us."""

from __future__ import annotations

import atexit
import contextlib
import functools
import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from warpbook.base.errors import Cancelled, WarpbookError

_TICK_SECONDS = 0.02
_MEMORY_CHECK_SECONDS = 0.5
_SMALLEST_FILE_BYTES = 4096

_sessions: set[int] = set()
_starting = threading.Lock()  # Guards _sessions, from the moment that a program is started.
_shutting_down = threading.Event()

Limit = Literal["time", "memory", "threads", "disk"]


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory_bytes: int | None = None  # Resident, over all children: RLIMIT_AS breaks CUDA's driver.
    threads: int | None = None  # Over all children. Needs `memory_bytes`, as does the next.
    disk_bytes: int | None = None  # Below the working folder.
    output_bytes: int = 1 << 20  # Beyond this, the middle of the output is dropped.


@dataclass(frozen=True)
class Finished:
    status: int  # Negative for a signal.
    output: str  # Both stdout and stderr, if they were captured.
    seconds: float
    exceeded: Limit | None = None

    @property
    def ok(self) -> bool:
        return self.status == 0 and self.exceeded is None


class _Output:
    """Keeps the start and the end of what a program prints."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._data = bytearray()
        self._cut = False

    def add(self, chunk: bytes) -> None:
        self._data += chunk
        if len(self._data) > 2 * self._half:
            del self._data[self._half : -self._half]
            self._cut = True

    def text(self) -> str:
        gap = b"\n[...]\n" if self._cut else b""
        return (self._data[: self._half] + gap + self._data[self._half :]).decode(errors="replace")


def cores() -> int:
    """How many jobs to run at once, unless the user says otherwise."""
    wanted = os.environ.get("WARPBOOK_JOBS", "").strip() or "0"
    if not wanted.isdecimal():
        raise WarpbookError(f"WARPBOOK_JOBS must be a whole number, such as 4, not {wanted}.")
    return int(wanted) or len(os.sched_getaffinity(0))


def _family(leader: int) -> list[psutil.Process]:
    """Each live process in the session of `leader`, or descended from one."""
    members: set[psutil.Process] = set()
    for pid in psutil.pids():
        with contextlib.suppress(OSError, psutil.Error):
            if os.getsid(pid) == leader and (member := psutil.Process(pid)) not in members:
                members.update([member, *member.children(recursive=True)])
    return list(filter(_is_alive, members))


def _is_alive(member: psutil.Process) -> bool:
    try:
        return member.is_running() and member.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _holds_over(folder: Path, most_bytes: int) -> bool:
    total, pending = 0, [str(folder)]
    while pending and total <= most_bytes:
        with contextlib.suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                total += max(_SMALLEST_FILE_BYTES, entry.stat(follow_symlinks=False).st_size)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    return total > most_bytes


def _overuse(leader: int, limits: Limits, folder: Path | None) -> Limit | None:
    resident = threads = 0
    for member in _family(leader):
        with contextlib.suppress(psutil.Error):
            resident += member.memory_info().rss
            threads += member.num_threads()
    if limits.memory_bytes is not None and resident > limits.memory_bytes:
        return "memory"
    if limits.threads is not None and threads > limits.threads:
        return "threads"
    if limits.disk_bytes is not None and folder and _holds_over(folder, limits.disk_bytes):
        return "disk"
    return None


def _kill_family(leader: int) -> None:
    # A process may fork between the look and the kill, so look again until none is left.
    family: list[psutil.Process] = []
    for _ in range(200):
        # One that left the session is no longer found once its parent has died.
        family = [*{*_family(leader), *filter(_is_alive, family)}]
        if not family:
            return
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        time.sleep(0.005)


@functools.cache
def _watchdog() -> subprocess.Popen[bytes]:
    """Starts a shell that kills the process groups last written to it, once its input ends.

    The input ends when we die, so this works even after a SIGKILL, which no handler of ours sees.
    """
    script = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -9 $groups'
    return subprocess.Popen(
        ["/bin/sh", "-c", script],
        bufsize=0,
        cwd="/",
        env={},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _update_watchdog() -> None:
    if pipe := _watchdog().stdin:
        with contextlib.suppress(BrokenPipeError):
            pipe.write(" ".join(f"-{each}" for each in _sessions).encode() + b"\n")


def shut_down() -> None:
    """Makes every running and later `run`, on any thread, raise Cancelled."""
    _shutting_down.set()


def shut_down_on_signals() -> None:
    """Without this, an interrupted main thread would wait for the programs of the others."""

    def interrupt(*_: object) -> None:
        shut_down()
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)


@atexit.register
def _leave_nothing_running() -> None:
    """Background threads are not waited for at exit, so their programs are ended here."""
    shut_down()
    with _starting:
        for leader in list(_sessions):
            _kill_family(leader)


def raise_if_cancelled(cancel: threading.Event | None = None) -> None:
    if _shutting_down.is_set() or (cancel is not None and cancel.is_set()):
        raise Cancelled


def run(
    argv: Sequence[str | Path],
    *,
    limits: Limits = Limits(),
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    capture: bool = True,
    cancel: threading.Event | None = None,
    on_output: Callable[[str], None] | None = None,
    on_tick: Callable[[], None] | None = None,
    pass_fds: Sequence[int] = (),
) -> Finished:
    """Runs `argv` to its end. Without `capture` it shares our stdin, stdout and stderr.

    `on_tick` is called many times a second. An exception from a callback kills the program.
    """
    started = time.monotonic()
    with _starting:
        raise_if_cancelled(cancel)
        try:
            _watchdog()
            child = subprocess.Popen(
                argv,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL if capture else None,
                stdout=subprocess.PIPE if capture else None,
                stderr=subprocess.STDOUT if capture else None,
                start_new_session=True,
                pass_fds=pass_fds,
            )
        except OSError as error:
            raise WarpbookError(f"cannot start {argv[0]}: {error.strerror}.") from None
        _sessions.add(child.pid)
        _update_watchdog()
    output = _Output(limits.output_bytes)
    exceeded: Limit | None = None
    try:
        with selectors.DefaultSelector() as selector:
            if child.stdout:
                selector.register(child.stdout, selectors.EVENT_READ)
            next_memory_check = started + _MEMORY_CHECK_SECONDS
            while exceeded is None:
                ended = child.poll() is not None
                chunk = _read_or_wait(child, selector, 0 if ended else _TICK_SECONDS)
                output.add(chunk)
                if chunk and on_output:
                    on_output(chunk.decode(errors="replace"))
                if on_tick:
                    on_tick()
                raise_if_cancelled(cancel)
                if ended and not chunk:
                    break
                now = time.monotonic()
                if limits.seconds is not None and now - started > limits.seconds:
                    exceeded = "time"
                elif limits.memory_bytes is not None and now > next_memory_check:
                    next_memory_check = now + _MEMORY_CHECK_SECONDS
                    exceeded = _overuse(child.pid, limits, cwd)
    finally:
        _kill_family(child.pid)
        child.wait()
        with _starting:
            _sessions.discard(child.pid)
            _update_watchdog()
        if child.stdout:
            child.stdout.close()
    return Finished(child.returncode, output.text(), time.monotonic() - started, exceeded)


def _read_or_wait(
    child: subprocess.Popen[bytes], selector: selectors.BaseSelector, seconds: float
) -> bytes:
    if not selector.get_map():
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(seconds)
        return b""
    for key, _ in selector.select(seconds):
        if chunk := os.read(key.fd, 1 << 16):
            return chunk
        selector.unregister(key.fileobj)
    return b""
