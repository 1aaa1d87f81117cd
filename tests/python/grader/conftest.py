import pytest
from students import ROOT, Student

from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.content.stubs import stub_of
from warpbook.toolchain.session import Session


@pytest.fixture
def workspace(tmp_path):
    """The real book and build, with a student's folder of its own, oddly named on purpose."""
    work = tmp_path / "my 'CUDA' $HOME, \"练习\""
    workspace = Workspace.at(ROOT, work)
    for exercise in Catalogue.load(workspace):
        exercise.answer.parent.mkdir(parents=True)
        exercise.answer.write_bytes(stub_of(exercise))
    return workspace


@pytest.fixture
def catalogue(workspace):
    return Catalogue.load(workspace)


@pytest.fixture
def exercise(catalogue):
    return catalogue.get("vector_add")


@pytest.fixture
def session(workspace):
    return Session.open("sim", workspace=workspace)


@pytest.fixture
def student(workspace, exercise):
    return Student(workspace, exercise)
