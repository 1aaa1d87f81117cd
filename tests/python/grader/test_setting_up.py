"""The build driver, with libraries and projects made on the spot."""

import hashlib
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from students import ROOT

from warpbook.base import process
from warpbook.base.workspace import Workspace
from warpbook.locations import INSTALLED_BOOK
from warpbook.toolchain.build import Build, BuildError

TOY_PROJECT = """cmake_minimum_required(VERSION 3.22)
project(toy NONE)
file(COPY {toolchain} DESTINATION .)
set(script ${{CMAKE_SOURCE_DIR}}/harness/make.sh)
add_custom_command(OUTPUT lib/libwarpbook_sim.so COMMAND sh ${{script}} DEPENDS ${{script}})
add_custom_target(warpbook_sim DEPENDS lib/libwarpbook_sim.so)
"""


@pytest.mark.parametrize("intact", [True, False])
def test_a_fetched_release_must_match_its_checksum(session, tmp_path, monkeypatch, intact):
    monkeypatch.delenv("WARPBOOK_WHEELS", raising=False)
    archive = tmp_path / "toy.tar.gz"
    with tarfile.open(archive, "w:gz") as packed:
        packed.add(ROOT / "LICENSE", "toy-1.0/LICENSE")
    checksum = hashlib.sha256(archive.read_bytes() if intact else b"").hexdigest()
    (tmp_path / "fetch.cmake").write_text(
        f"cmake_minimum_required(VERSION 3.22)\ninclude([[{ROOT}/cmake/Fetch.cmake]])\n"
        f"warpbook_fetch(root NAME toy URL {archive.as_uri()} SHA256 {checksum}"
        " ARCHIVE_ROOT toy-1.0)"
    )
    cmake = session.build.cache_variables()["CMAKE_COMMAND"]
    argv = [cmake, f"-DWARPBOOK_DOWNLOADS={tmp_path}/got", "-P", tmp_path / "fetch.cmake"]
    assert (subprocess.run(argv, capture_output=True).returncode == 0) == intact
    assert (tmp_path / "got" / "toy" / "LICENSE").exists() == intact


def test_builds_run_once_notice_changes_and_survive_a_move(session, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    book = tmp_path / 'a $book, it\'s "书"'
    (book / "harness").mkdir(parents=True)
    (book / "cmake").mkdir()
    (book / "cmake" / "HostCompiler.cmake").write_text("message(NOTICE default)\n")
    toolchain = session.build.folder / "toolchain.json"
    (book / "CMakeLists.txt").write_text(TOY_PROJECT.format(toolchain=toolchain))
    script = book / "harness" / "make.sh"
    script.write_text("mkdir -p lib; echo made >> lib/libwarpbook_sim.so\n")
    workspace = replace(session.workspace, book=book, build=tmp_path / "build")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: Build(workspace).ensure("warpbook_sim"), range(3)))
    assert Build(workspace).simulator.read_text() == "made\n"
    (asked := Build(workspace)).ensure("warpbook_sim")
    with monkeypatch.context() as nothing_may_run:
        nothing_may_run.delattr(process, "run")
        asked.ensure("warpbook_sim")
        Build(workspace, prebuilt=True).ensure("warpbook_sim")

    moved = Build(replace(workspace, build=workspace.build.rename(tmp_path / "moved")))
    moved.simulator.unlink()
    moved.ensure("warpbook_sim")
    assert moved.simulator.read_text() == "made\n"

    script.write_text("echo 'error: out of cheese'; exit 1\n")
    moved.forget()
    with pytest.raises(BuildError, match="out of cheese"):
        moved.ensure("warpbook_sim")


def test_outside_a_workbook_nothing_is_written_into_the_install(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert Workspace.at(INSTALLED_BOOK, INSTALLED_BOOK).state == tmp_path / "warpbook"
    assert Workspace.at(INSTALLED_BOOK, tmp_path).state == tmp_path / ".warpbook"
