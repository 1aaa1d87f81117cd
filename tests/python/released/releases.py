"""Runs today's warpbook on what a release stored."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
RELEASES = sorted(path for path in (ROOT / "tests/released").iterdir() if path.is_dir())


def warpbook(folder, *arguments, status=0):
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "grader"), "WARPBOOK_BACKEND": "sim"}
    argv = [sys.executable, "-m", "warpbook", *map(str, arguments)]
    done = subprocess.run(argv, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def read_json(path):
    return json.loads(path.read_text())


def fields(value, path=""):
    """The path of each field, with its type unless it is null."""
    if isinstance(value, list):
        return {field for each in value for field in fields(each, f"{path}[]")}
    if isinstance(value, dict):
        paths = {f"{path}.{key}": each for key, each in value.items()}
        return set(paths).union(*(fields(each, inner) for inner, each in paths.items()))
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return set() if value is None else {f"{path}: {kind}"}
