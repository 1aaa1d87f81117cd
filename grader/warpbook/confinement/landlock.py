"""The paths that Landlock lets a program use, each with its rights. See landlock(7)."""

from collections.abc import Iterator
from pathlib import Path

from warpbook.confinement.view import View

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << n for n in range(6))
_MAKE_DIR, _MAKE_FILE, _MAKE_LINK = 1 << 7, 1 << 8, 1 << 12
_REFER, _TRUNCATE, _DEVICE_IOCTL = 1 << 13, 1 << 14, 1 << 15

_READ = _EXECUTE | _READ_FILE | _READ_DIR
_USE = _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _DEVICE_IOCTL
_OWN = _USE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _MAKE_LINK | _REFER

_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
_FOR_THE_DRIVER = ("/sys", "/proc/driver", "/proc/devices", "/proc/modules", "/proc/sys/vm")


def _around(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a secret is replaced by its other entries."""
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
    elif path not in hidden:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _around(entry, hidden)


def _grants(view: View) -> Iterator[tuple[Path | str, int]]:
    for folder in view.system:
        yield from ((path, _READ) for path in _around(folder.resolve(), view.hidden))
    for name in [*view.readable, "/proc/self", "/proc/cpuinfo", "/proc/meminfo"]:
        yield str(name), _READ
    yield from ((name, _USE) for name in _DEVICES)
    yield view.scratch, _OWN
    if view.gpu:
        yield from ((name, _READ) for name in _FOR_THE_DRIVER)
        devices = [*Path("/dev").glob("nvidia*"), Path("/dev/dxg"), Path("/proc/self/task")]
        yield from ((path, _USE) for path in devices)


def arguments(view: View) -> list[str]:
    """The last options of `confine`."""
    grants = (("--allow", str(rights), str(path)) for path, rights in _grants(view))
    return [*(word for grant in grants for word in grant), "--landlock"]
