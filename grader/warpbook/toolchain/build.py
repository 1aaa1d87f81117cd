"""Drives CMake, which builds the simulator, the runners and each exercise's checks."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from warpbook.base import process
from warpbook.base.activity import Activity, activity
from warpbook.base.errors import WarpbookError
from warpbook.base.files import locked, write_atomically
from warpbook.base.workspace import Workspace
from warpbook.toolchain import tools
from warpbook.toolchain.commands import Toolchain

_BUILD_INPUTS = ("cmake", "harness", "exercises", "grader/checks")
_PROGRESS = re.compile(r"\[ *(\d+)(?:/(\d+)|%)\]")


class BuildError(WarpbookError):
    pass


def _identity(path: str | Path) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116 (called for every source file, so it skips Path)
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
    ) -> None:
        self.workspace = workspace
        self.folder = workspace.build
        self.jobs = jobs or process.cores()
        self.options = dict(options or {})  # CMake cache variables.
        self.show = show
        self._failures: dict[
            tuple[str, ...], BuildError
        ] = {}  # Not retried until a source changes.

    @property
    def simulator(self) -> Path:
        return self.folder / "lib" / "libwarpbook_sim.so"

    @property
    def confine(self) -> Path:
        return self.folder / "bin" / "confine"

    def exercise_folder(self, exercise_id: str) -> Path:
        return self.folder / "exercises" / exercise_id

    def toolchain(self) -> Toolchain:
        """Configures the build if need be, which fetches whatever tool is missing."""
        stamp = self.folder / "stamps" / "configured"
        if not self._is_stamped(stamp, self._configuration_fingerprint()):
            with self._lock() as lock:
                if not self._is_stamped(stamp, self._configuration_fingerprint()):
                    self._configure(lock)
                    write_atomically(stamp, self._configuration_fingerprint())
        return Toolchain.read(self.folder / "toolchain.json")

    def ensure(self, *targets: str) -> None:
        """Builds `targets`. If no source changed since they were built, CMake is not started."""
        self.toolchain()
        sources = self._source_fingerprint()
        if not self._stale(targets, sources):
            return
        with self._lock() as lock:
            if not (stale := self._stale(targets, sources)):
                return
            attempt = (sources, *stale)
            if attempt not in self._failures:
                try:
                    self._build(stale, lock)
                except BuildError as error:
                    self._failures[attempt] = error
            if attempt in self._failures:
                raise self._failures[attempt]
            for target in stale:
                write_atomically(self._stamp(target), sources + self._product_identities(target))

    def cache_variables(self) -> dict[str, str]:
        try:
            text = (self.folder / "CMakeCache.txt").read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return {}
        return dict(re.findall(r"^(\w+):\w+=(.*)$", text, re.MULTILINE))

    def _stamp(self, target: str) -> Path:
        return self.folder / "stamps" / f"target-{target}"

    @staticmethod
    def _is_stamped(stamp: Path, fingerprint: str) -> bool:
        return stamp.is_file() and stamp.read_bytes() == fingerprint.encode()

    def _stale(self, targets: Sequence[str], sources: str) -> list[str]:
        # The project's own tests are not among the fingerprinted sources.
        return [
            target
            for target in targets
            if not (products := self._product_identities(target))
            or not self._is_stamped(self._stamp(target), sources + products)
        ]

    def products(self, target: str) -> list[Path]:
        runners = [self.folder / "bin" / name for name in ("runner_sim", "runner_gpu")]
        if target == "warpbook_sim":
            files = [self.simulator]
        elif target == "confine":
            files = [self.confine]
        elif target == "runners":
            files = [self.simulator, *runners]
        elif match := re.fullmatch(r"checks_(\w+)", target):
            names = ("judge", "driver.so", "baseline.sim.so")
            files = [self.simulator, *runners, *(self.exercise_folder(match[1]) / n for n in names)]
        elif match := re.fullmatch(r"baseline_gpu_(\w+)", target):
            files = [self.exercise_folder(match[1]) / "baseline.gpu.so"]
        else:
            files = []
        return files

    def _product_identities(self, target: str) -> str:
        return "".join(f"\n{_identity(file)}" for file in self.products(target))

    def _configuration_fingerprint(self) -> str:
        book, variables = self.workspace.book, self.cache_variables()
        files: list[str | Path] = [
            book / "CMakeLists.txt",
            *sorted(book.glob("cmake/*")),
            *sorted(book.glob("exercises/*/*/exercise.toml")),
            self.folder / "toolchain.json",
            variables.get("CMAKE_COMMAND", ""),
        ]
        parts = [str(self.folder), *(f"{file} {_identity(file)}" for file in files)]
        parts.append(tools.fingerprint(variables))
        parts += [name for name, value in self.options.items() if variables.get(name) != value]
        return hashlib.sha256(os.fsencode("\n".join(parts))).hexdigest()

    def _source_fingerprint(self) -> str:
        parts = [_identity(self.folder / "CMakeCache.txt"), self._configuration_fingerprint()]
        for top in _BUILD_INPUTS:
            for folder, _, names in sorted(os.walk(self.workspace.book / top)):
                answer = folder.rpartition("/")[2] + ".cu"
                parts += [
                    f"{folder}/{name} {_identity(f'{folder}/{name}')}"
                    for name in sorted(names)
                    if name != answer and not name.startswith(".") and not name.endswith("~")
                ]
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
        keep_going = ["-k", "0"] if variables["CMAKE_GENERATOR"] == "Ninja" else ["-k"]
        argv = [variables["CMAKE_COMMAND"], "--build", str(self.folder), "-j", str(self.jobs)]
        argv += ["--target", *targets, "--", *keep_going]
        title = "the checks" if self.simulator.exists() else "the simulator and the checks (once)"
        with self.show(f"Building {title}") as building:
            finished = self._run(argv, lock, building)
        if not finished.ok:
            log = self.folder / "last-failure.log"
            write_atomically(log, finished.output)
            raise BuildError(
                "the checks did not build; this is not about your answer.",
                f"{_failure_excerpt(finished.output)}\nThe whole log is in {log}.",
            )

    def _run(self, argv: list[str], lock: int, shown: Activity) -> process.Finished:
        def follow(output: str) -> None:
            for done, total in _PROGRESS.findall(output)[-1:]:
                shown.update(int(done), int(total or 100))

        variables = {**os.environ, "NINJA_STATUS": "[%f/%t] "}
        if wheels := variables.get("WARPBOOK_WHEELS"):  # CMake runs in another folder.
            variables["WARPBOOK_WHEELS"] = str(Path(wheels).absolute())
        # The child inherits the lock, so a build that outlives a killed warpbook still holds it.
        return process.run(
            argv,
            cwd=self.folder,
            env=variables,
            on_output=follow,
            on_tick=shown.update,
            pass_fds=[lock],
        )
