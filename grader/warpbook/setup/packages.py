"""Installs Python packages into folders of our own, leaving the user's Python as it is."""

import hashlib
import html
import importlib.util
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from warpbook.base import process
from warpbook.base.activity import activity
from warpbook.base.errors import WarpbookError
from warpbook.base.files import locked, write_atomically

_PIP_WHEEL = "pip-24.3.1-py3-none-any.whl"
_PIP_SHA256 = "3790624780082365f47549d032f3770eeb2b1e8bd1f7b2e02dace1afa361b4ed"


def _download_pip(wheel: Path) -> None:
    import urllib.parse
    import urllib.request

    index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/") + "/pip/"
    try:
        with urllib.request.urlopen(index, timeout=60) as page:
            link = re.search(rf'href="([^"]*{re.escape(_PIP_WHEEL)})[#"]', page.read().decode())
        if link is None:
            raise OSError(f"the index does not list {_PIP_WHEEL}")
        address = urllib.parse.urljoin(index, html.unescape(link[1]))
        with urllib.request.urlopen(address, timeout=60) as download:
            content = download.read()
        if hashlib.sha256(content).hexdigest() != _PIP_SHA256:
            raise OSError("its checksum is wrong")
    except OSError as error:
        raise WarpbookError(
            f"this Python has no pip, and downloading it failed: {error}.",
            "Check the network, or install pip (on Debian and Ubuntu: apt install python3-pip).",
        ) from None
    write_atomically(wheel, content)


def _pip(tools: Path) -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    # Debian's and Ubuntu's Python comes without pip, and pip can run from its own wheel.
    wheel = tools / _PIP_WHEEL
    if not wheel.exists():
        _download_pip(wheel)
    return [sys.executable, str(wheel / "pip")]


def install(
    folder: Path,
    what: str,
    requirements: Sequence[str],
    finish: Callable[[Path], None] | None = None,
) -> Path:
    """Fills `folder`, unless it is there. It appears only when whole, so a rerun recovers."""
    if folder.is_dir():
        return folder
    with locked(folder.parent / "install.lock") as lock:
        if folder.is_dir():
            return folder
        print(f"Setting up {what} in {folder}", file=sys.stderr, flush=True)
        partial = folder.with_name(folder.name + ".partial")
        shutil.rmtree(partial, ignore_errors=True)
        (partial / "tmp").mkdir(parents=True)
        argv = [*_pip(folder.parent), "install", "--target", str(partial / "files"), "--no-input"]
        argv += ["--only-binary=:all:", "--disable-pip-version-check", "--retries=2"]
        with activity(f"Downloading {what}") as shown:
            finished = process.run(
                [*argv, *requirements],
                env={**os.environ, "TMPDIR": str(partial / "tmp"), "PIP_USER": "0"},
                on_tick=shown.update,
                pass_fds=[lock],
            )
        if not finished.ok:
            shutil.rmtree(partial, ignore_errors=True)
            reason = "\n".join(line[:200] for line in finished.output.strip().splitlines()[-3:])
            raise WarpbookError(
                f"could not find {what} on this machine, nor download it.",
                f"{reason}\nCheck the network and run the command again, or install it yourself.",
            )
        if finish:
            finish(partial / "files")
        (partial / "files").rename(folder)
        shutil.rmtree(partial, ignore_errors=True)
    return folder
