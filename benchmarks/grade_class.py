"""The time and the memory of grade-class. Run it on an idle machine.

    python3 benchmarks/grade_class.py [--students N] [--jobs N] [ID ...]
    python3 benchmarks/grade_class.py --memory [--sizes N ...] [ID ...]

Time is compared with the sum of the single checks, divided by the cores. Each student hands in the
reference solutions with a line of their own, so that nothing comes from the compile cache. A single
check is `grade ID --jobs 1` on such a file. The default class is 1,200 checks.

Memory is the grader's own peak, without compilers and runners. One student's wrong answers are
graded for real. A class then hands in the same files and starts with copies of those records, but
for the last exercise, which nobody hands in and which is graded for each. A gradebook is filled in.
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[0] = str(ROOT / "grader")

from warpbook import environment

environment.enter()

from warpbook.base.workspace import Workspace
from warpbook.content.catalogue import Catalogue
from warpbook.content.manifest import Exercise
from warpbook.verification.variants import variants_of

LAUNCHER = [sys.executable, str(ROOT / "warpbook")]
# Half of them have a speed stage.
ASSIGNMENT = ("global_id_3d", "julia_set", "warps", "block_reverse", "reduce_sum", "histogram")
GRADEBOOK_COLUMNS = 30
TARGET = 1.5


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    own_peak_mib: float  # Of the grader itself, without compilers and runners.


def peak_mib(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), 0)


def cost_of(*arguments: str | Path, status: int = 0) -> Cost:
    started, peak = time.perf_counter(), 0.0
    argv = [*LAUNCHER, *map(str, arguments), "--backend", "sim"]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            peak = max(peak, peak_mib(child.pid))
            time.sleep(0.02)
    if child.returncode != status:
        raise SystemExit(f"exit status {child.returncode}, not {status}: {' '.join(argv)}")
    return Cost(time.perf_counter() - started, peak)


def hand_in(folder: Path, solutions: list[Path]) -> Path:
    folder.mkdir(parents=True)
    for solution in solutions:
        # A comment would leave the objects alike, and they would share one link.
        mark = f"int mark_{uuid.uuid4().hex};\n"
        (folder / solution.name).write_text(solution.read_text() + mark)
    return folder


def report_time(folder: Path, exercises: list[Exercise], options: argparse.Namespace) -> None:
    ids, solutions = [each.id for each in exercises], [each.solution for each in exercises]
    cost_of("grade", *ids, "--submission", hand_in(folder / "first", solutions))  # Builds.
    singles = [hand_in(folder / f"single{n}", solutions) for n in range(options.rounds)]
    one_student = sum(
        statistics.median(
            cost_of("grade", each, "--submission", single, "--jobs", "1").wall_seconds
            for single in singles
        )
        for each in ids
    )
    for number in range(options.students):
        hand_in(folder / "class" / f"student{number}", solutions)
    command = ["grade-class", f"{folder}/class", *ids, "--out", f"{folder}/out"]
    whole = cost_of(*command, "--jobs", str(options.jobs))
    again = cost_of(*command)

    ideal = one_student * options.students / options.jobs
    print(f"{options.students} students x {len(ids)} exercises on {options.jobs} cores")
    print(f"single checks / cores  {ideal:8.1f} s")
    print(f"grade-class            {whole.wall_seconds:8.1f} s, {whole.own_peak_mib:.0f} MiB")
    print(f"ratio                  {whole.wall_seconds / ideal:8.2f} (at most {TARGET} is wanted)")
    print(f"again, nothing changed {again.wall_seconds:8.1f} s")


def wrong_answer(exercise: Exercise) -> str:
    """A known mistake, and an unsafe one if there is any, as those have the longest findings."""
    mistakes = [each for each in variants_of(exercise) if each.role == "mistake"]
    return min(mistakes, key=lambda each: each.stage != "safe").source.text


def canvas_download(folder: Path, students: range, answers: dict[str, str]) -> Path:
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student in students:
            for number, (name, text) in enumerate(answers.items()):
                archive.writestr(f"student{student}_{student}_{student}{number}_{name}", text)
    return folder / "class.zip"


def student_folders(folder: Path, students: range, answers: dict[str, str]) -> Path:
    for student in students:
        (own := folder / "class" / str(student)).mkdir(parents=True)
        for name, text in answers.items():
            (own / name).write_text(text)
    return folder / "class"


def canvas_gradebook(path: Path, students: range) -> Path:
    titles = [f"Work {number} ({number})" for number in range(GRADEBOOK_COLUMNS)]
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["Student", "ID", *titles])
        writer.writerow(["Points Possible", "", *["10.00"] * len(titles)])
        writer.writerows([f"Student {each}", each, *["7.50"] * len(titles)] for each in students)
    return path


def report_memory(folder: Path, exercises: list[Exercise], sizes: list[int]) -> None:
    answers = {each.file_name: wrong_answer(each) for each in exercises[:-1]}

    def grade(download: Path, *more: str | Path) -> Cost:
        ids, out = (each.id for each in exercises), download.with_name("out")
        return cost_of("grade-class", download, *ids, "--out", out, "--seed", "1", *more, status=1)

    grade(student_folders(folder / "first", range(1), answers))
    records = [folder / f"first/out/students/0/{each.id}.json" for each in exercises[:-1]]
    for size in sizes:
        students = range(1000, 1000 + size)
        for make in (canvas_download, student_folders):
            place = folder / f"{make.__name__}{size}"
            for student in students:
                (home := place / f"out/students/{student}").mkdir(parents=True)
                for record in records:
                    shutil.copy(record, home)
            sheet = canvas_gradebook(place / "gradebook.csv", students)
            cost = grade(make(place, students, answers), "--gradebook", sheet, "--column", "0")
            written = (place / "out/results.json").stat().st_size / 2**20
            print(
                f"{size:5} students, {make.__name__.replace('_', ' ')}:"
                f" {cost.own_peak_mib:5.1f} MiB; results.json has {written:.1f} MiB",
                flush=True,
            )
            shutil.rmtree(place)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ids", nargs="*", metavar="ID", default=ASSIGNMENT)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=3, help="of each single check")
    parser.add_argument("--memory", action="store_true", help="measure memory instead of time")
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 200, 2000], metavar="N")
    options = parser.parse_args()
    exercises = list(Catalogue.load(Workspace.find()).select(options.ids))
    if options.memory and len(exercises) < 2:
        parser.error("--memory needs two exercises or more")
    with tempfile.TemporaryDirectory() as name:
        if options.memory:
            report_memory(Path(name), exercises, options.sizes)
        else:
            report_time(Path(name), exercises, options)


if __name__ == "__main__":
    main()
