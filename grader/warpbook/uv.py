"""Fetches uv, and has it install a group of locked packages."""

import fcntl
import hashlib
import html
import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from warpbook.locations import SetUpError, lock_file, stamp

_REMEDY = "Check the network and run the command again. docs/setup.md says how to do without one."


def fill_environment(tools: Path, folder: Path, groups: Sequence[str]) -> None:
    python = folder / "bin" / "python"
    with _uv(tools) as uv:
        if not (python.exists() and stamp(folder, "run").exists()):
            print(f"Setting up the Python libraries in {folder}", file=sys.stderr, flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            uv("a Python environment", "venv", "--no-project", "--python", sys.executable, folder)
        for group in groups:
            if not stamp(folder, group).exists():
                uv("the Python libraries", *_install(group), "--reinstall", "--python", python)
                stamp(folder, group).touch()


def fetch(tools: Path, group: str, what: str, finish: Callable[[Path], None] | None = None) -> None:
    """Fills tools/`group`. An older download there stays until the new one is whole."""
    folder, partial = tools / group, tools / f"{group}.partial"
    with _uv(tools) as uv:
        if stamp(folder, group).exists():
            return
        print(f"Setting up {what} in {folder}", file=sys.stderr, flush=True)
        shutil.rmtree(partial, ignore_errors=True)
        uv(what, *_install(group), "--python", sys.executable, "--target", partial)
        if finish:
            finish(partial)
        stamp(partial, group).touch()
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)


def _index() -> str:
    named = os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("PIP_INDEX_URL")
    return (named or "https://pypi.org/simple").rstrip("/")


def _wheel_folder() -> Path | None:
    """The folder to take everything from, in place of the index."""
    pips = os.environ.get("PIP_NO_INDEX") and os.environ.get("PIP_FIND_LINKS", os.curdir)
    named = os.environ.get("WARPBOOK_WHEELS") or pips
    return Path(named).absolute() if named else None


def _install(group: str) -> list[str | Path]:
    wheels = _wheel_folder()
    source = ["--no-index", f"--find-links={wheels}"] if wheels else [f"--default-index={_index()}"]
    exactly = ["--require-hashes", "--no-deps", "--no-build"]
    return ["pip", "install", *source, *exactly, "--requirements", lock_file(group).as_uri()]


@contextmanager
def _uv(tools: Path) -> Iterator[Callable[..., None]]:
    """Yields a function that runs uv. One process at a time changes `tools`."""
    tools.mkdir(parents=True, exist_ok=True)
    program, cache = stamp(tools, "uv"), tools / "uv-cache"
    with (tools / "install.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)

        def run(what: str, *arguments: str | Path) -> None:
            if not program.exists():
                _unpack_uv(program)
            options = ["--quiet", "--no-config", "--system-certs", f"--cache-dir={cache}"]
            # uv inherits the lock, so one that outlives a killed warpbook still holds it.
            done = subprocess.run(
                [program, *options, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                pass_fds=[lock.fileno()],
            )
            if done.returncode:
                raise SetUpError(f"could not set up {what}.\n{done.stderr.strip()}\n{_REMEDY}")

        yield run
        # After an interruption the cache stays, and saves downloading again.
        shutil.rmtree(cache, ignore_errors=True)


def _unpack_uv(program: Path) -> None:
    lock = lock_file("uv").read_text(encoding="utf-8")
    version = lock.partition("uv==")[2].split()[0]
    try:
        wheel = _read_wheel(rf"uv-{version}-[\w.-]*manylinux\w*_{os.uname().machine}[\w.]*\.whl")
    except (OSError, ValueError) as error:
        raise SetUpError(f"could not fetch uv {version}: {error}\n{_REMEDY}") from None
    if hashlib.sha256(wheel).hexdigest() not in lock:
        raise SetUpError(f"the wheel of uv {version} has the wrong checksum.\n{_REMEDY}")
    partial = program.with_name("uv.partial")
    partial.write_bytes(zipfile.ZipFile(io.BytesIO(wheel)).read(f"uv-{version}.data/scripts/uv"))
    partial.chmod(0o755)
    partial.rename(program)


def _read_wheel(name_pattern: str) -> bytes:
    from urllib.parse import urljoin
    from urllib.request import urlopen

    if folder := _wheel_folder():
        for file in folder.iterdir():
            if re.fullmatch(name_pattern, file.name):
                return file.read_bytes()
        raise FileNotFoundError(f"{folder} has no wheel of it for this machine.")
    with urlopen(f"{_index()}/uv/", timeout=60) as page:
        link = re.search(rf'href="([^"]*{name_pattern})', page.read().decode())
    if link is None:
        raise FileNotFoundError(f"{_index()} has no wheel of it for this machine.")
    with urlopen(urljoin(page.url, html.unescape(link[1])), timeout=60) as download:
        return bytes(download.read())
