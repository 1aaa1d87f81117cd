"""Watch mode, through a real pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
from pathlib import Path
from types import SimpleNamespace

import pytest
from students import BROKEN, LAUNCHER, RIGHT, UNGUARDED, processes_with, wait_until

from warpbook.base.files import is_on_remote_drive
from warpbook.student.watch.saves import SaveWatcher

ENDLESS = RIGHT.replace("  add<<<", "  for (volatile int k = 0; k == 0;) {}\n  add<<<")


class Terminal:
    def __init__(self, student, columns=100, **environment):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, columns, 0, 0))
        self.settings = termios.tcgetattr(self.slave)
        inherited = {k: v for k, v in student.environment.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            # Tests that run as a background job would pass their ignored SIGINT on.
            ["env", "--default-signal=INT", "setsid", "--ctty", *LAUNCHER, "watch", "vector_add"],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            cwd=student.workspace.work,
            env={**inherited, "TERM": "xterm", **environment},
        )
        self.raw = b""
        self.seen = 0

    @property
    def text(self):
        if select.select([self.master], [], [], 0)[0]:
            self.raw += os.read(self.master, 1 << 16)
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", self.raw.decode(errors="replace"))

    def expect(self, words):
        def appeared():
            assert self.process.poll() is None, self.text
            return words in self.text[self.seen :]

        wait_until(appeared)
        self.seen = self.text.index(words, self.seen) + len(words)

    def press(self, keys):
        os.write(self.master, keys.encode())

    def exit_status(self):
        wait_until(lambda: self.text and self.process.poll() is not None, seconds=60)
        return self.process.returncode


@pytest.fixture
def watch(student):
    opened = []

    def start(**settings):
        opened.append(Terminal(student, **settings))
        opened[-1].expect("Not started")
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.process.terminate()
        terminal.exit_status()
        os.close(terminal.master)
        os.close(terminal.slave)


def test_from_the_lesson_to_the_next_exercise(student, watch, catalogue, exercise):
    terminal = watch()
    assert "What the checks look for" in terminal.text

    student.save(UNGUARDED)
    terminal.expect("error[out-of-bounds]")
    terminal.press("h")
    terminal.expect("The last check found")

    draft = student.file.with_name(".vector_add.cu.swp")
    draft.write_text(RIGHT)
    draft.rename(student.file)
    terminal.expect("✓ builds   ✓ correct   ✓ safe   ✓ fast")
    terminal.expect("Passed")
    terminal.press("l")
    terminal.expect("x modelled")
    terminal.press("p")
    terminal.expect("Bottleneck")

    terminal.press("n")
    terminal.expect(f"{catalogue.exercises[catalogue.exercises.index(exercise) + 1].id}:")
    terminal.press("q")
    assert terminal.exit_status() == 0
    assert termios.tcgetattr(terminal.slave) == terminal.settings
    assert student.file.read_text() == RIGHT


def test_a_save_restarts_the_check_and_ctrl_c_leaves_nothing_behind(student, watch):
    marker = str(student.workspace.work)
    terminal = watch(WARPBOOK_TIME_SCALE="100")

    def runner_is_busy():
        return terminal.text and "runner_sim" in processes_with(marker)

    student.save(ENDLESS)
    wait_until(runner_is_busy)
    student.save(BROKEN)
    terminal.expect("error[compile-error]")
    wait_until(lambda: not runner_is_busy(), seconds=20)

    student.save(ENDLESS)
    wait_until(runner_is_busy)
    terminal.press("\x03")
    assert terminal.exit_status() == 130
    assert processes_with(marker) == []
    assert termios.tcgetattr(terminal.slave) == terminal.settings
    assert "Traceback" not in terminal.text and "error[hang]" not in terminal.text


def test_polling_on_a_narrow_terminal_without_colour(student, watch):
    terminal = watch(columns=40, NO_COLOR="1", WARPBOOK_POLL="1")
    student.save(BROKEN)
    terminal.expect("Not yet")
    assert not re.search(rb"\x1b\[(\d+;)*(3[0-8]|9[0-7])[;m]", terminal.raw)
    lines = re.split(r"[\r\n]+", terminal.text)
    assert [line for line in lines if len(line) > 40 and "/" not in line] == []


def test_a_save_that_raises_no_event_is_noticed(exercise, tmp_path):
    """As on a Windows or network drive: here the events are those of another folder."""
    saved = []
    with SaveWatcher(tmp_path / "silent", [exercise], saved.append):
        exercise.answer.write_text(RIGHT)
        assert wait_until(lambda: saved, seconds=30)[0] == exercise


@pytest.mark.parametrize(
    ("folder", "remote"),
    [
        ("/mnt/c/book", True),
        ("/net/my home/book", True),
        ("/net/my home/disk/b", False),
        ("/b", False),
    ],
)
def test_windows_and_network_drives_are_known(monkeypatch, folder, remote):
    kinds = {"/": "ext4", "/mnt/c": "9p", "/net/my home": "nfs4", "/net/my home/disk": "ext4"}
    mounts = [SimpleNamespace(mountpoint=at, fstype=kind) for at, kind in kinds.items()]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts)
    assert is_on_remote_drive(Path(folder)) == remote
