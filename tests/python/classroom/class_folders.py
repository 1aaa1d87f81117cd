"""Makes the files that a class hands in, and grades them without compiling."""

import csv
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

from warpbook import cli
from warpbook.base.errors import Cause
from warpbook.content.catalogue import Catalogue
from warpbook.diagnostics import Diagnostic
from warpbook.grading.results import ExerciseResult, Finding, Speed
from warpbook.toolchain.session import Session

ROOT = Path(__file__).resolve().parents[3]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def override(room, *entries):
    text = "".join(f"[[override]]\n{entry}\n" for entry in entries)
    write(room.out, {"overrides.toml": f"format = 1\n{text}"})


class Classroom:
    """Runs the real command, but an answer is only words: "right", "wrong", "slow" or "fault"."""

    def __init__(self, folder, monkeypatch, capsys, session, book):
        self.folder = folder
        self.out = folder / "out"
        self.graded = []
        self.stop_after = None
        self._capsys = capsys
        monkeypatch.setattr(
            Session, "open", lambda *_, jobs, **__: replace(session, jobs=jobs or 2)
        )
        monkeypatch.setattr(Catalogue, "load", lambda _: book)
        monkeypatch.setattr("warpbook.grading.batch.grade_answer", self._grade_answer)
        monkeypatch.setattr("warpbook.grading.batch.build_checks", lambda *_: None)
        monkeypatch.setattr("signal.signal", lambda *_: None)
        monkeypatch.setenv("WARPBOOK_TRACEBACK", "1")

    def _grade_answer(self, _session, exercise, answer, request):
        most = exercise.max_score

        def result(status, score=0, **more):
            return ExerciseResult(
                exercise.id, "", status, score, most, "sim", request.seed, answer, **more
            )

        def finding(kind):
            return (Finding("correct", Diagnostic(kind, text, str(answer), 1)),)

        if answer is None:
            return result("not-started", reason="there is no such file")
        if len(self.graded) == self.stop_after:
            raise KeyboardInterrupt
        self.graded.append(text := answer.read_text())
        if text.startswith(("right", "// right")):
            return result("passed", most, speed=Speed(120, 10, "modelled"))
        if text.startswith("slow"):
            speed = Speed(2, 10, "modelled")
            return result("failed", 0.7 * most, findings=finding("too-slow"), speed=speed)
        if text.startswith("fault"):
            reason = "the simulator does not support this"
            return result("error", reason=reason, cause=Cause.UNSUPPORTED)
        return result("failed", findings=finding("wrong-result"))

    def hand_in(self, files, *, as_zip=False):
        if as_zip:
            self.source = write(self.folder, {"class.zip": zipped(files)}) / "class.zip"
        else:
            self.source = write(self.folder / "class", files)

    def file(self, name, content):
        return write(self.folder, {name: content}) / name

    def read(self, name):
        return (self.out / name).read_text()

    def grade(self, *arguments, names=("vector_add",), flags=("--unconfined",)):
        self.graded.clear()
        words = ["grade-class", self.source, *names, "--out", self.out, *flags, *arguments]
        status = cli.main([str(word) for word in words])
        self.said = "".join(self._capsys.readouterr())
        return status

    @property
    def students(self):
        results = json.loads((self.out / "results.json").read_text())
        return {student["id"]: student for student in results["students"]}

    @property
    def totals(self):
        return {key: student["total"] for key, student in self.students.items()}

    @property
    def rows(self):
        with (self.out / "grades.csv").open(newline="", encoding="utf-8") as stream:
            return {row["id"]: row for row in csv.DictReader(stream)}
