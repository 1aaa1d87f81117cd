"""Makes the Python libraries importable, from the user's Python if it has them."""

import hashlib
import importlib.util
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from warpbook.setup.packages import install

# The oldest usable version of each. A test keeps these in step with pyproject.toml.
CORE = {"typer": "0.12.4", "rich": "13", "jinja2": "3"}
if sys.version_info < (3, 11):
    CORE["tomli"] = "2"
# Fetched along with the core, but not worth a download of its own: watch mode can poll.
OPTIONAL = {"watchfiles": "0.20"}
# Only for our own downloads. Later versions work too, but import Pydantic at every start.
_CEILINGS = ("typer<0.29",)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _is_usable(name: str, oldest: str) -> bool:
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        return False
    # importlib.metadata would add a twentieth of a second to every start.
    site = Path(spec.origin).parents[1]
    pattern = re.compile(rf"{name}-([\d.]+).*\.(dist|egg)-info", re.IGNORECASE)
    versions = [match[1] for entry in os.scandir(site) if (match := pattern.match(entry.name))]
    return not versions or max(map(_numbers, versions)) >= _numbers(oldest)


def provide_core(tools: Path) -> None:
    provide(tools, "the Python libraries", CORE, OPTIONAL)


def provide(
    tools: Path, what: str, libraries: Mapping[str, str], along: Mapping[str, str] | None = None
) -> None:
    """Also extends PYTHONPATH, for the Python programs that we start."""
    if all(_is_usable(name, oldest) for name, oldest in libraries.items()):
        return
    requirements = [f"{name}>={oldest}" for name, oldest in {**libraries, **(along or {})}.items()]
    digest = hashlib.sha256(" ".join(requirements).encode()).hexdigest()[:8]
    requirements += [each for each in _CEILINGS if each.partition("<")[0] in libraries]
    folder = install(tools / f"{sys.implementation.cache_tag}-{digest}", what, requirements)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    inherited = os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = f"{folder}{os.pathsep}{inherited}" if inherited else str(folder)
