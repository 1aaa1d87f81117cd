"""./warpbook in a toy book, whose one library comes from a folder or from an index of our own."""

import hashlib
import http.server
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from pathlib import Path

import pytest
from students import ROOT, wait_until

from warpbook import locations
from warpbook.base.workspace import Workspace

UV_WHEEL = f"uv-1.0-py3-none-manylinux_2_17_{os.uname().machine}.whl"
CLI = "import sys, toy\ndef main():\n    print(toy.VERSION, *sys.argv[1:])\n    return 7\n"
# The real uv, which first waits for as long as the file $HOLD exists.
UV = """#!/bin/sh
case "$*" in *install*) touch "$HOLD.seen"; while [ -e "$HOLD" ]; do sleep 0.05; done;; esac
exec '{real}' "$@"
"""


class ToyBook:
    def __init__(self, folder):
        self.root, self.wheels = folder / "a $book, it's 书", folder / "wheels"
        self.hold = folder / "hold"
        package = self.root / "grader" / "warpbook"
        for made in (package, self.root / "requirements", self.wheels):
            made.mkdir(parents=True)
        shutil.copy(ROOT / "warpbook", self.root)
        for name in ("__init__.py", "environment.py", "locations.py", "uv.py"):
            shutil.copy(locations.PACKAGE / name, package)
        (package / "cli.py").write_text(CLI)
        real = locations.stamp(Workspace.find().tools, "uv")
        self.publish("uv", UV_WHEEL, {"uv-1.0.data/scripts/uv": UV.format(real=real)})
        self.publish_library("1.0")

    def publish(self, group, wheel, files):
        with zipfile.ZipFile(self.wheels / wheel, "w") as packed:
            for name, text in files.items():
                packed.writestr(name, text)
        name, version = wheel.split("-")[:2]
        digest = hashlib.sha256((self.wheels / wheel).read_bytes()).hexdigest()
        lock = f"{name}=={version} \\\n    --hash=sha256:{digest}\n"
        (self.root / "requirements" / f"{group}.txt").write_text(lock)

    def publish_library(self, version):
        about = f"toy-{version}.dist-info"
        files = {
            "toy.py": f"VERSION = {version!r}",
            f"{about}/METADATA": f"Metadata-Version: 2.1\nName: toy\nVersion: {version}\n",
            f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
            f"{about}/RECORD": "",
        }
        self.publish("run", f"toy-{version}-py3-none-any.whl", files)

    def start(self, *arguments, **variables):
        variables = variables or {"WARPBOOK_WHEELS": str(self.wheels)}
        return subprocess.Popen(
            [sys.executable, self.root / "warpbook", *arguments],
            env={"PATH": os.environ["PATH"], "HOLD": str(self.hold), **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, **variables):
        started = self.start(*arguments, **variables)
        output = started.communicate(timeout=300)[0]
        return started.returncode, output


@pytest.fixture
def book(tmp_path):
    return ToyBook(tmp_path)


def test_it_sets_up_from_a_folder_and_then_needs_nothing(book):
    status, output = book.run("a b")
    assert (status, output.splitlines()[-1]) == (7, "1.0 a b")
    shutil.rmtree(book.wheels)
    assert book.run("again") == (7, "1.0 again\n")


def test_pips_variables_for_a_folder_work_too(book):
    assert book.run(PIP_NO_INDEX="1", PIP_FIND_LINKS=str(book.wheels))[0] == 7


def test_it_sets_up_from_an_index(book):
    for wheel in list(book.wheels.iterdir()):
        project = book.wheels / wheel.name.partition("-")[0]
        project.mkdir()
        wheel.rename(project / wheel.name)
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=book.wheels)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        status, output = book.run(PIP_INDEX_URL=f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    assert status == 7, output


def test_a_changed_lock_is_followed(book):
    book.run()
    book.publish_library("2.0")
    assert book.run()[1].endswith("2.0\n")


def test_a_library_of_the_users_does_not_replace_a_locked_one(book, tmp_path):
    (tmp_path / "toy.py").write_text("VERSION = 'old'")
    output = book.run(WARPBOOK_WHEELS=str(book.wheels), PYTHONPATH=str(tmp_path))[1]
    assert output.endswith("1.0\n")


@pytest.mark.parametrize(("signal", "status"), [(2, 130), (9, -9)])
def test_it_recovers_from_an_interruption(book, signal, status):
    book.hold.touch()
    started = book.start()
    wait_until(Path(f"{book.hold}.seen").exists)
    os.killpg(started.pid, signal)
    started.communicate()
    assert started.returncode == status
    book.hold.unlink()
    assert book.run()[0] == 7


def test_two_first_runs_at_once_both_work(book):
    both = [book.start(), book.start()]
    assert [each.communicate()[0].splitlines()[-1] for each in both] == ["1.0", "1.0"]


@pytest.mark.parametrize(
    ("wheel", "said"), [(UV_WHEEL, "wrong checksum"), ("toy-1.0-py3-none-any.whl", "mismatch")]
)
def test_a_wheel_that_is_not_the_locked_one_is_refused(book, wheel, said):
    with zipfile.ZipFile(book.wheels / wheel, "a") as packed:
        packed.writestr("more.py", "")
    status, output = book.run()
    assert status == 2
    assert said in output


def test_a_missing_wheel_is_named(book):
    (book.wheels / "toy-1.0-py3-none-any.whl").unlink()
    status, output = book.run()
    assert status == 2
    assert "could not set up the Python libraries" in output
    assert "toy" in output
