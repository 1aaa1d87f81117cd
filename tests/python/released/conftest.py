import shutil

import pytest
from releases import RELEASES


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    """A copy of what one release stored, in a folder named for its version."""
    return shutil.copytree(request.param, tmp_path / request.param.name)
