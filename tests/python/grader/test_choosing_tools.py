"""The toolchain is chosen by trying it. Scripts stand in for nvcc, so each try is quick."""

from dataclasses import replace
from pathlib import Path

import pytest

from warpbook import locations, uv
from warpbook.base.errors import WarpbookError
from warpbook.toolchain import probes, tools

TOO_NEW = "host_config.h:143:2: error: unsupported GNU version"


def fake_nvcc(path, *, refuses=None, release="12.4"):
    """It fails on arguments that match the shell pattern `refuses`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'#!/bin/sh\ncase "$*" in --version) echo "release {release}";;\n'
        f"{refuses or 'never'}) echo '{TOO_NEW}'; exit 1;; esac\n"
    )
    path.chmod(0o755)
    return path


@pytest.fixture
def machine(session, tmp_path, monkeypatch):
    """Returns what is chosen on a machine that has just the given nvcc programs."""
    monkeypatch.delenv("WARPBOOK_NVCC", raising=False)
    workspace = replace(session.workspace, tools=tmp_path / "tools")
    configured = session.build.cache_variables()
    found = {"cmake": configured["CMAKE_COMMAND"], "ninja": configured["CMAKE_MAKE_PROGRAM"]}
    monkeypatch.setattr(tools.Download, "find", lambda self, _: Path(found[self.group]))
    monkeypatch.setattr(probes, "choose_cxx", lambda _: Path(configured["CMAKE_CXX_COMPILER"]))

    def choose(*installed):
        monkeypatch.setattr(probes, "installed_nvccs", lambda _: list(installed))
        chosen = tools.choose_tools(workspace, {})
        return Path(chosen["WARPBOOK_NVCC"]), chosen["WARPBOOK_NVCC_HOST_COMPILER"]

    return choose


@pytest.fixture
def download(tmp_path, monkeypatch):
    """Where the fetched nvcc goes."""

    def fetch(folder, group, *_):
        fake_nvcc(tools.CUDA.path(folder), release="13.5")
        locations.stamp(folder / group, group).touch()

    monkeypatch.setattr(uv, "fetch", fetch)
    return tools.CUDA.path(tmp_path / "tools")


def test_the_machines_nvcc_is_taken_if_it_works(machine, download, tmp_path):
    own = fake_nvcc(tmp_path / "nvcc")
    nvcc, host_compiler = machine(own)
    assert nvcc == own
    assert Path(host_compiler).is_file()
    assert not download.exists()


def test_a_wrapper_that_refuses_our_compiler_keeps_its_own(machine, download, tmp_path):
    own = fake_nvcc(tmp_path / "nvcc", refuses="*-ccbin*")
    assert machine(own) == (own, "default")


@pytest.mark.parametrize("fault", [{"refuses": "*"}, {"release": "11.8"}])
def test_an_nvcc_that_fails_is_passed_over(machine, download, tmp_path, capsys, fault):
    assert machine(fake_nvcc(tmp_path / "nvcc", **fault))[0] == download
    assert (TOO_NEW if "refuses" in fault else "CUDA 12 or newer") in capsys.readouterr().err


def test_an_older_download_is_replaced(machine, download):
    fake_nvcc(download, release="13.0")
    assert machine(download)[0] == download
    assert probes.version_of(download) == (13, 5)


def test_with_no_network_an_older_download_that_works_stays(machine, download, monkeypatch):
    def fail(*_):
        raise locations.SetUpError("no network")

    monkeypatch.setattr(uv, "fetch", fail)
    with pytest.raises(WarpbookError, match="no network"):
        machine()
    fake_nvcc(download, release="13.0")
    assert machine()[0] == download
    fake_nvcc(download, release="13.0", refuses="*")
    with pytest.raises(WarpbookError, match="not about your code"):
        machine()


def test_a_named_nvcc_is_never_passed_over(machine, download, tmp_path, monkeypatch):
    monkeypatch.setenv("WARPBOOK_NVCC", str(fake_nvcc(tmp_path / "named", refuses="*")))
    with pytest.raises(WarpbookError, match=f"WARPBOOK_NVCC names .*{TOO_NEW}"):
        machine(fake_nvcc(tmp_path / "nvcc"))


def test_a_compiler_without_cxx20_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", str(fake_nvcc(tmp_path / "old-g++", refuses="*")))
    with pytest.raises(WarpbookError, match=r"old-g\+\+ does not compile C\+\+20"):
        probes.choose_cxx()


def test_an_upgraded_compiler_is_tried_again(tmp_path):
    configured = {"WARPBOOK_NVCC": str(fake_nvcc(tmp_path / "nvcc"))}
    before = tools.fingerprint(configured)
    assert tools.fingerprint(configured) == before
    fake_nvcc(tmp_path / "nvcc", release="12.10")
    assert tools.fingerprint(configured) != before
