"""Drives CMake, which builds the simulator, the runners and each exercise's checks."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from warpbook.base import process
from warpbook.base.activity import Activity, activity
from warpbook.base.errors import WarpbookError
from warpbook.base.files import locked, write_atomically
from warpbook.base.workspace import Workspace
from warpbook.locations import PACKAGE
from warpbook.toolchain import tools
from warpbook.toolchain.commands import Toolchain

_QUIET_SECONDS = 2  # Until then, Ninja may only be finding that there is nothing to do.
_PROGRESS = re.compile(r"\[ *(\d+)(?:/(\d+)|%)\]")


class BuildError(WarpbookError):
    pass


def _identity(path: str | Path) -> str:
    try:
        status = Path(path).stat()
    except OSError:
        return "missing"
    return f"{status.st_mtime_ns} {status.st_size}"


def _failure_excerpt(output: str) -> str:
    lines = [line[:300] for line in output.splitlines() if not _PROGRESS.match(line)]
    first = next((n for n, line in enumerate(lines) if re.search(r"\b[Ee]rror\b", line)), None)
    return "\n".join(lines[-15:] if first is None else lines[first : first + 15]).strip()


class Build:
    """One build folder. Any number of threads and processes may use it at once."""

    def __init__(
        self,
        workspace: Workspace,
        *,
        jobs: int | None = None,
        options: Mapping[str, str] | None = None,
        show: Callable[[str], Activity] = activity,
        prebuilt: bool = False,
    ) -> None:
        self.workspace = workspace
        self.folder = workspace.build
        self.jobs = jobs or process.cores()
        self.options = dict(options or {})  # CMake cache variables.
        self.show = show
        self.prebuilt = prebuilt  # Use the folder as it is, and never configure or build.
        self._built: set[str] = set()
        self._failures: dict[tuple[str, ...], BuildError] = {}

    @property
    def simulator(self) -> Path:
        return self.folder / "lib" / "libwarpbook_sim.so"

    @property
    def confine(self) -> Path:
        return self.folder / "bin" / "confine"

    def exercise_folder(self, exercise_id: str) -> Path:
        return self.folder / "exercises" / self.workspace.build_name(exercise_id)

    def toolchain(self) -> Toolchain:
        """Configures the build if need be, which fetches whatever tool is missing."""
        stamp = self.folder / "stamps" / "configured"
        if not self.prebuilt and not self._is_stamped(stamp, self._configuration_fingerprint()):
            with self._lock() as lock:
                if not self._is_stamped(stamp, self._configuration_fingerprint()):
                    self._configure(lock)
                    write_atomically(stamp, self._configuration_fingerprint())
        return Toolchain.read(self.folder / "toolchain.json")

    def ensure(self, *targets: str) -> None:
        """Builds `targets`. Ninja alone knows what is stale, and is asked once until `forget`."""
        if self.prebuilt or self._built.issuperset(targets):
            return
        self.toolchain()
        if not os.access(self.folder, os.W_OK):
            return  # An administrator built it, as in a container's image.
        with self._lock() as lock:
            if failure := self._failures.get(targets):
                raise failure
            if wanted := [target for target in targets if target not in self._built]:
                try:
                    self._build([self._cmake_name(target) for target in wanted], lock)
                except BuildError as error:
                    self._failures[targets] = error
                    raise
                self._built.update(wanted)

    def forget(self) -> None:
        """For a process that runs long enough for the checks' sources to be edited."""
        self._built, self._failures = set(), {}

    def _cmake_name(self, target: str) -> str:
        match = re.fullmatch(r"(checks_|baseline_gpu_)(\w+)", target)
        return match[1] + self.workspace.build_name(match[2]) if match else target

    def cache_variables(self) -> dict[str, str]:
        try:
            text = (self.folder / "CMakeCache.txt").read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return {}
        return dict(re.findall(r"^(\w+):\w+=(.*)$", text, re.MULTILINE))

    @staticmethod
    def _is_stamped(stamp: Path, fingerprint: str) -> bool:
        return stamp.is_file() and stamp.read_bytes() == fingerprint.encode()

    def _configuration_fingerprint(self) -> str:
        """What toolchain.json depends on. Compiling starts from it before Ninja has been asked."""
        book, variables = self.workspace.stock_book, self.cache_variables()
        files: list[str | Path] = [
            book / "CMakeLists.txt",
            *sorted(book.glob("cmake/*")),
            self.folder / "toolchain.json",
            variables.get("CMAKE_COMMAND", ""),
        ]
        parts = [str(self.folder), *(f"{file} {_identity(file)}" for file in files)]
        parts.append(tools.fingerprint(variables))
        parts += [name for name, value in self.options.items() if variables.get(name) != value]
        return hashlib.sha256(os.fsencode("\n".join(parts))).hexdigest()

    @contextmanager
    def _lock(self) -> Iterator[int]:
        with self.show("Waiting for another build") as waiting:

            def wait() -> None:
                process.raise_if_cancelled()
                waiting.update()

            with locked(self.folder / "warpbook.lock", wait) as lock:
                waiting.close()
                yield lock

    def _can_reuse(self, variables: Mapping[str, str]) -> bool:
        """CMake cannot reuse a cache that was moved, cut short, or whose tools are gone."""
        programs = ("CMAKE_COMMAND", "CMAKE_MAKE_PROGRAM", "CMAKE_CXX_COMPILER", "WARPBOOK_NVCC")
        return (
            variables.get("CMAKE_HOME_DIRECTORY") == str(self.workspace.plain_book())
            and variables.get("CMAKE_CACHEFILE_DIR") == str(self.folder)
            and all(shutil.which(variables.get(name, "")) for name in programs)
            and any((self.folder / name).exists() for name in ("build.ninja", "Makefile"))
        )

    def _cmake_with_tools(self) -> list[str]:
        """CMake, and the settings that name the other tools if they had to be chosen anew."""
        variables = self.cache_variables()
        reusable = self._can_reuse(variables)
        if reusable and self._is_stamped(self._tools_stamp, tools.fingerprint(variables)):
            return [variables["CMAKE_COMMAND"]]
        # Chosen first, so that a mistyped setting costs no working build.
        chosen = tools.choose_tools(self.workspace, variables)
        cmake = chosen.pop("CMAKE_COMMAND")
        compilers = ("CMAKE_CXX_COMPILER", "WARPBOOK_NVCC")
        if reusable and all(chosen[name] == variables[name] for name in compilers):
            host = "WARPBOOK_NVCC_HOST_COMPILER"
            return [variables["CMAKE_COMMAND"], f"-D{host}={chosen[host]}"]
        (self.folder / "CMakeCache.txt").unlink(missing_ok=True)
        shutil.rmtree(self.folder / "CMakeFiles", ignore_errors=True)
        return [cmake, "-GNinja", *(f"-D{name}={value}" for name, value in chosen.items())]

    @property
    def _tools_stamp(self) -> Path:
        return self.folder / "stamps" / "tools"

    def _configure(self, lock: int) -> None:
        cmake, *settings = self._cmake_with_tools()
        settings += [f"-D{name}={value}" for name, value in self.options.items()]
        argv = [cmake, "-S", str(self.workspace.plain_book()), "-B", str(self.folder), *settings]
        with self.show("Configuring the build") as configuring:
            finished = self._run(argv, lock, configuring)
        if not finished.ok:
            excerpt = _failure_excerpt(finished.output)
            raise BuildError("CMake could not configure the build.", excerpt)
        write_atomically(self._tools_stamp, tools.fingerprint(self.cache_variables()))

    def _build(self, targets: Sequence[str], lock: int) -> None:
        variables = self.cache_variables()
        argv = [variables["CMAKE_MAKE_PROGRAM"], "-j", str(self.jobs), "-k"]
        title = "the checks" if self.simulator.exists() else "the simulator and the checks (once)"
        with self.show(f"Building {title}") as building:
            if variables["CMAKE_GENERATOR"] == "Ninja":
                argv.append("0")
            else:  # Make looks for a new exercise's target before it lets CMake add it.
                self._run([*argv, "cmake_check_build_system"], lock, building)
            finished = self._run([*argv, *targets], lock, building)
        if not finished.ok:
            log = self.folder / "last-failure.log"
            write_atomically(log, finished.output)
            raise BuildError(
                "the checks did not build; this is not about your answer.",
                f"{_failure_excerpt(finished.output)}\nThe whole log is in {log}.",
            )

    def _run(self, argv: list[str], lock: int, shown: Activity) -> process.Finished:
        started = time.monotonic()

        def tick() -> None:
            if shown.count or time.monotonic() > started + _QUIET_SECONDS:
                shown.update()

        def follow(output: str) -> None:
            for done, total in _PROGRESS.findall(output)[-1:]:
                if int(done):
                    shown.update(int(done), int(total or 100))

        variables = {**os.environ, "NINJA_STATUS": "[%f/%t] "}
        if wheels := variables.get("WARPBOOK_WHEELS"):  # CMake runs in another folder.
            variables["WARPBOOK_WHEELS"] = str(Path(wheels).absolute())
        # CMake asks warpbook for the list of exercises; see cmake/Exercises.cmake.
        variables["WARPBOOK_PYTHON"], variables["PYTHONPATH"] = sys.executable, str(PACKAGE.parent)
        # The compilers inherit the lock, so those that outlive a killed warpbook still hold it.
        return process.run(
            argv,
            cwd=self.folder,
            env=variables,
            on_output=follow,
            on_tick=tick,
            pass_fds=[lock],
        )
