import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """Runs `warpbook profile` in a student's folder of its own."""
    work = tmp_path_factory.mktemp("work")

    def run(*arguments):
        return subprocess.run(
            [sys.executable, ROOT / "warpbook", "profile", "--backend", "sim", *arguments],
            cwd=work,
            env={**os.environ, "WARPBOOK_WORK_DIR": str(work)},
            capture_output=True,
            text=True,
            check=False,
        )

    run.work = work
    run.book = ROOT
    run.pages = work / ".warpbook" / "profiles"
    return run


@pytest.fixture(scope="session")
def transpose(profile):
    return profile(Path(__file__).with_name("transpose.cu"), "--", "an argument")


@pytest.fixture(scope="session")
def pipeline(profile):
    return profile(*ROOT.glob("solutions/*/stream_pipeline/stream_pipeline.cu"))
