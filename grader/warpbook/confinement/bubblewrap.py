"""The command line that gives a program namespaces of its own and a root with little in it."""

from pathlib import Path

from warpbook.confinement.view import View

_FILTER_DESCRIPTOR = "9"  # Above those that a runner inherits.


def _below(path: Path, folder: Path) -> bool:
    """Path.is_relative_to takes ten times as long, and this runs for every pair of mounts."""
    return path.parts[: len(folder.parts)] == folder.parts


def arguments(view: View) -> list[str]:
    """The last option of `confine`, and the start of the program that it becomes."""
    real = [path.resolve() for path in view.system]
    hidden = [path for path in view.hidden if any(_below(path.parent, at) for at in real)]
    mounts = {path: ["--tmpfs"] for path in hidden if path.is_dir()}
    mounts |= {path: ["--ro-bind", "/dev/null"] for path in hidden if not path.is_dir()}

    def is_shown(path: Path) -> bool:
        holders = [at for at in mounts if _below(path, at)]
        return bool(holders) and max(holders, key=lambda at: len(at.parts)) not in hidden

    def show(path: Path, how: str = "--ro-bind") -> None:
        target = path.resolve()
        if how != "--ro-bind" or not is_shown(target):
            mounts[target] = [how, str(target)]
        if path != target and not is_shown(path):
            mounts[path] = ["--symlink", str(target)]

    for path in sorted([*view.system, *view.readable], key=lambda at: len(at.parts)):
        show(path)
    show(view.scratch, "--bind")

    argv = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    argv += ["--seccomp", _FILTER_DESCRIPTOR, "--dev", "/dev", "--proc", "/proc"]
    for path in sorted(mounts, key=lambda at: len(at.parts)):
        argv += [*mounts[path], str(path)]
    if view.gpu:
        argv += ["--ro-bind", "/sys", "/sys"]
        for device in [*Path("/dev").glob("nvidia*"), *Path("/dev").glob("dxg")]:
            argv += ["--dev-bind", str(device), str(device)]
    # These live in memory that no limit counts.
    for folder in ["/", "/dev", *(str(at) for at in hidden if mounts[at] == ["--tmpfs"])]:
        argv += ["--remount-ro", folder]
    return ["--pass-filter", _FILTER_DESCRIPTOR, *argv, "--chdir", str(view.scratch), "--"]
