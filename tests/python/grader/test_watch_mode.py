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

import pyte
import pytest
from students import BROKEN, LAUNCHER, RIGHT, UNGUARDED, processes_with, wait_until

from warpbook.base.files import is_on_remote_drive
from warpbook.content.lessons import without_pictures
from warpbook.student.saves import SaveWatcher

END = "\x1b[F"
ENDLESS = RIGHT.replace("  add<<<", "  for (volatile int k = 0; k == 0;) {}\n  add<<<")


class Terminal:
    """What a person would see: the program's output, played into a terminal emulator."""

    def __init__(self, student, columns=80, **environment):
        self.master, self.slave = pty.openpty()
        self.screen = pyte.Screen(columns, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.resize(columns, 24)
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

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    @property
    def text(self):
        while select.select([self.master], [], [], 0.05)[0]:
            self.raw += (arrived := os.read(self.master, 1 << 16))
            self.stream.feed(arrived)
        return "\n".join(self.screen.display)

    def expect(self, pattern):
        def appeared():
            assert self.process.poll() is None, self.text
            return re.search(pattern, self.text, re.MULTILINE)

        try:
            wait_until(appeared)
        finally:
            print(self.text)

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
        opened[-1].expect(r"Not\s+started")
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.process.terminate()
        terminal.exit_status()
        assert termios.tcgetattr(terminal.slave) == terminal.settings
        os.close(terminal.master)
        os.close(terminal.slave)


def test_from_the_lesson_to_the_next_exercise(student, watch, catalogue, exercise):
    terminal = watch()
    terminal.expect("The idea")
    assert "On real hardware" not in terminal.text
    terminal.press(END)
    terminal.expect(r"\A(?![\s\S]*(The idea|more below))")
    terminal.press("r")
    terminal.expect("The idea")

    student.save(UNGUARDED)
    terminal.expect("Not yet")
    terminal.expect(r"Verdict─+\nerror\[out-of-bounds\]")
    terminal.press("h")
    terminal.expect("The last check found")
    terminal.press("v")
    terminal.resize(50, 16)
    terminal.expect(r"Verdict─+\nerror\[out-of-bounds\].*\n.*`a`")
    terminal.expect("q:quit")
    terminal.resize(80, 24)

    draft = student.file.with_name(".vector_add.cu.swp")
    draft.write_text(RIGHT)
    draft.rename(student.file)
    terminal.expect("✓ builds   ✓ correct   ✓ safe   ✓ fast   Passed")
    terminal.press("l")
    terminal.expect("> vector_add +passed .*x modelled")
    terminal.press(END)
    terminal.expect(catalogue.exercises[-1].id)
    terminal.press("p")
    terminal.expect("Bottleneck")

    terminal.press("n")
    terminal.expect(f"^{catalogue.exercises[catalogue.exercises.index(exercise) + 1].id}:")
    terminal.press("o")
    terminal.expect("Chapter 2")
    terminal.press("q")
    assert terminal.exit_status() == 0
    assert student.file.read_text() == RIGHT


def test_a_figure_gives_way_to_its_text_form():
    text = "<details><summary>As text</summary>\n\n    a --> b\n\n</details>"
    lesson = f"One.\n\n![First.](a.svg)\n\n{text}\n\nTwo.\n\n![Second.](b.svg)\n"
    assert without_pictures(lesson) == "One.\n\n    a --> b\n\nTwo.\n\nFigure: Second.\n"


def test_a_save_restarts_the_check_and_ctrl_c_leaves_nothing_behind(student, watch):
    marker = str(student.workspace.work)
    terminal = watch(WARPBOOK_TIME_SCALE="100")

    def runner_is_busy():
        return terminal.text and "runner_sim" in processes_with(marker)

    student.save(ENDLESS)
    wait_until(runner_is_busy)
    student.save(BROKEN)
    terminal.expect(r"error\[compile-error\]")
    wait_until(lambda: not runner_is_busy(), seconds=20)

    student.save(ENDLESS)
    wait_until(runner_is_busy)
    terminal.press("\x03")
    assert terminal.exit_status() == 130
    assert processes_with(marker) == []
    assert b"Traceback" not in terminal.raw and b"error[hang]" not in terminal.raw


def test_polling_on_a_narrow_terminal_without_colour(student, watch):
    terminal = watch(columns=40, NO_COLOR="1", WARPBOOK_POLL="1")
    student.save(BROKEN)
    terminal.expect(r"Not\s+yet")
    assert not re.search(rb"\x1b\[(\d+;)*(3[0-8]|9[0-7])[;m]", terminal.raw)
    terminal.expect(r"^error\[compile-error\][\s\S]*q:quit")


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
