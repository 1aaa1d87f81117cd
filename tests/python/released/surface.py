"""Prints a checkout's commands, flags, variables, CMake options, headers and exercises as JSON.

Usage: python tests/python/released/surface.py CHECKOUT
"""

import json
import re
import sys
from pathlib import Path


def names_in(book, pattern, *globs):
    texts = (path.read_text() for glob in globs for path in book.glob(glob))
    return sorted({name for text in texts for name in re.findall(pattern, text)})


def commands():
    import typer

    from warpbook import cli

    group = typer.main.get_command(cli.make_app(cli.command_names()))
    flags = {}
    for name, command in group.commands.items():
        words = (word for each in command.params for word in (*each.opts, *each.secondary_opts))
        flags[name] = sorted(word for word in words if word.startswith("-"))
    return flags


def variables(book):
    """Those that the docs name and the code reads."""
    documented = names_in(book, r"WARPBOOK_\w+", "docs/*.md")
    read = names_in(book, r"WARPBOOK_\w+", "warpbook", "grader/warpbook/**/*.py", "cmake/*.cmake")
    return sorted(set(documented) & set(read))


def exercises(book):
    found = {}
    for manifest in sorted(book.glob("exercises/*/*/exercise.toml")):
        listed = re.search(r'^signatures = \[(.*?",?\s*)\]', manifest.read_text(), re.M | re.S)
        found[str(manifest.parent.relative_to(book))] = re.findall(r'"([^"]+)"', listed[1])
    return found


def surface(book):
    cmake = ("CMakeLists.txt", "cmake/*.cmake")
    option = r"(?:option\(|set\((?=\w+\s+\S+\s+CACHE))(WARPBOOK_\w+)"
    headers = book.glob("harness/include/warpbook/*")
    return {
        "commands": commands(),
        "variables": variables(book),
        "cmake_options": names_in(book, option, *cmake, "harness/**/CMakeLists.txt"),
        "headers": sorted(path.name for path in headers),
        "exercises": exercises(book),
    }


if __name__ == "__main__":
    checkout = Path(sys.argv[1]).resolve()
    sys.path.insert(0, str(checkout / "grader"))
    print(json.dumps(surface(checkout), indent=1))
