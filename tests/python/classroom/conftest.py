import pytest
from class_folders import ROOT, Classroom

from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.toolchain.session import Session


@pytest.fixture(scope="session")
def book():
    return Catalogue.load(Workspace.at(ROOT, ROOT))


@pytest.fixture(scope="session")
def free_session():
    return Session.open("sim", workspace=Workspace.at(ROOT, ROOT))


@pytest.fixture
def room(tmp_path, monkeypatch, capsys, free_session, book):
    return Classroom(tmp_path, monkeypatch, capsys, free_session, book)
