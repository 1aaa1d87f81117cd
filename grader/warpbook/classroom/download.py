"""Tells whose each file is, in a folder of students or a Canvas, Moodle or Blackboard download."""

from __future__ import annotations

import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import accumulate, pairwise, takewhile
from pathlib import Path, PurePosixPath

from warpbook.base.errors import WarpbookError
from warpbook.base.sources import decode
from warpbook.grading.unpacking import (
    Upload,
    archive_stem,
    copy_number,
    first_name_of,
    in_folder,
    in_zip,
    is_archive,
    is_litter,
)

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<stem>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?P<order>\d+)_(?P<file>.+)"
)
# Canvas keeps letters, digits, _ and the marks that combine with letters, which \w lacks.
_CANVAS_NAME = r"[0-9A-Za-z_\x80-\U0010ffff]*?"
# A group's name may end in a small number, as in team_3.
_CANVAS = re.compile(
    rf"(?P<name>{_CANVAS_NAME}(?:_\d\d?)?)_(?P<late>LATE_)?(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)"
)
_CANVAS_TEXT = re.compile(
    rf"(?P<name>{_CANVAS_NAME})_(?P<late>LATE_)?(?P<id>\d+)_(?P<file>(?:text|link)\.html)"
)
_MOST_RECEIPT_BYTES = 1 << 20
_SAME_MOMENT_SECONDS = 2  # A zip's times are no finer.


@dataclass(frozen=True, slots=True)
class Delivery:
    upload: Upload
    rank: int = 0  # 0 is the newest. Uploads that cannot be told apart share a rank.
    replaced: int = 0  # How many later uploads took its name, or later attempts its place.


@dataclass(slots=True)
class Student:
    id: str
    name: str
    system: str  # "canvas", "moodle", "blackboard" or "folder".
    deliveries: list[Delivery] = field(default_factory=list)
    recency: float = 0  # Of two students in one download, the later to hand in has more.
    submitted: datetime | None = None  # Local time, without a zone.
    marked_late: bool = False


@dataclass(frozen=True)
class Download:
    students: Sequence[Student]
    strays: Sequence[str]  # Files that belong to nobody.


def _canvas_match(name: str) -> re.Match[str] | None:
    matches = (pattern.fullmatch(name) for pattern in (_CANVAS_ANONYMOUS, _CANVAS, _CANVAS_TEXT))
    return next(filter(None, matches), None)


def _system_of(upload: Upload) -> str:
    top, is_file = upload.parts[0], len(upload.parts) == 1 and upload.is_file
    if _MOODLE.fullmatch(top):
        return "moodle"
    if is_file and _BLACKBOARD.fullmatch(top):
        return "blackboard"
    return "canvas" if is_file and _canvas_match(top) else "folder"


def _moved(upload: Upload, *parts: str) -> Upload:
    return replace(upload, parts=PurePosixPath(*parts).parts)


def _rank_by_date(student: Student) -> Student:
    """Among files of one moment, as after copying a folder, a.cu is older than a (1).cu."""

    def seconds(each: Delivery) -> float:
        return each.upload.modified.timestamp() if each.upload.modified else 0

    newest_first = sorted(student.deliveries, key=seconds, reverse=True)
    times = [seconds(each) for each in newest_first]
    gaps = (later - earlier > _SAME_MOMENT_SECONDS for later, earlier in pairwise(times))
    moments = accumulate(gaps, initial=0)
    keys = [
        (moment, -max(map(copy_number, each.upload.parts), default=0))
        for each, moment in zip(newest_first, moments, strict=False)
    ]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    student.deliveries = [
        replace(each, rank=ranks[key]) for each, key in zip(newest_first, keys, strict=True)
    ]
    student.recency = max(times, default=0)
    return student


def _from_moodle(uploads: Sequence[Upload]) -> Iterator[Student]:
    students: dict[str, Student] = {}
    for upload in uploads:
        top, *rest = upload.parts
        if match := _MOODLE.fullmatch(top):
            student = students.setdefault(
                match["id"], Student(match["id"], match["name"], "moodle")
            )
            if match["plugin"] == "file":
                student.deliveries.append(Delivery(_moved(upload, match["file"], *rest)))
    yield from map(_rank_by_date, students.values())


def _canvas_parts(uploads: Iterable[Upload]) -> Iterator[tuple[re.Match[str], Upload]]:
    return ((match, each) for each in uploads if (match := _canvas_match(each.parts[0])))


def _attachment_id(match: re.Match[str]) -> int:
    """Canvas numbers uploads in the order in which they came."""
    return int(match.groupdict().get("order", 0))


def _from_canvas(uploads: Sequence[Upload]) -> Iterator[Student]:
    by_id: dict[str, list[Upload]] = {}
    for match, upload in _canvas_parts(uploads):
        by_id.setdefault(match["id"], []).append(upload)
    for student_id, own in by_id.items():
        newest_first = sorted(_canvas_parts(own), key=lambda pair: -_attachment_id(pair[0]))
        newest = newest_first[0][0]
        student = Student(student_id, newest["name"], "canvas", recency=_attachment_id(newest))
        uses: Counter[str] = Counter()
        for rank, (match, upload) in enumerate(newest_first):
            student.marked_late |= bool(match["late"])
            name = first_name_of(match["file"]).lower()
            student.deliveries.append(Delivery(_moved(upload, match["file"]), rank, uses[name]))
            uses[name] += 1
        yield student


def _receipt_text(upload: Upload) -> str:
    with suppress(Exception):  # Without it, the file names still say enough.
        if upload.is_file:
            with upload.open() as stream:
                return decode(stream.read(_MOST_RECEIPT_BYTES))
    return ""


def _from_blackboard(uploads: Sequence[Upload]) -> Iterator[Student]:
    named = [(match, each) for each in uploads if (match := _BLACKBOARD.fullmatch(each.path.name))]
    # Without a receipt to tell, the assignment's title is the words that all names begin with.
    places = zip(*(match["stem"].split("_")[:-1] for match, _ in named), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, places)
    assignment = "".join(f"{words[0]}_" for words in shared)
    names: dict[str, str] = {}
    originals: dict[str, str] = {}
    for match, upload in named:
        receipt = "" if match["file"] else _receipt_text(upload)
        who = re.match(r"[^:\n]+: *(.*) \((.+)\) *\n", receipt)
        if who and match["stem"].endswith(f"_{who[2]}"):
            names[match["stem"]], assignment = who[1], match["stem"].removesuffix(who[2])
        for original, stored in re.findall(r"\t[^:\n]+: (.+)\n\t[^:\n]+: (.+)", receipt):
            originals[stored.strip()] = re.split(r"[/\\]", original.strip())[-1]
    students: dict[str, Student] = {}
    attempts: dict[str, list[str]] = {}
    for match, upload in sorted(named, key=lambda pair: pair[0]["time"], reverse=True):
        stem = match["stem"]
        user = stem.removeprefix(assignment)
        student = students.setdefault(stem, Student(user, names.get(stem, user), "blackboard"))
        if not match["file"]:
            continue
        times = attempts.setdefault(stem, [])
        if match["time"] not in times:
            times.append(match["time"])
        with suppress(ValueError):
            student.submitted = datetime.strptime(times[0], "%Y-%m-%d-%H-%M-%S")
            student.recency = student.submitted.timestamp()
        name = originals.get(upload.path.name) or match["file"]
        student.deliveries.append(Delivery(_moved(upload, name), len(times) - 1, len(times) - 1))
    yield from students.values()


def _is_stray(upload: Upload) -> bool:
    top = upload.parts[0]
    is_loose = len(upload.parts) == 1 and upload.is_file and not is_archive(top)
    return is_loose or top in ("/", "//") or top.startswith(".")


def _from_folders(uploads: Sequence[Upload]) -> Iterator[Student]:
    students: dict[str, Student] = {}
    owned = [each for each in uploads if not _is_stray(each)]
    names = {archive_stem(each.parts[0]) for each in owned}
    for upload in owned:
        top, *rest = upload.parts
        name = archive_stem(top) or top
        first = re.sub(r" ?\(\d+\)$", "", name)  # A browser saves a second ada.zip as ada (1).zip.
        name = first if first in names and is_archive(top) else name
        student = students.setdefault(name, Student(name, name, "folder"))
        student.deliveries.append(Delivery(_moved(upload, *rest or [top])))
    yield from map(_rank_by_date, students.values())


def _unwrapped(uploads: list[Upload], exercise_folders: Collection[str]) -> list[Upload]:
    """Drops a folder that is wrapped around the whole class, but not a lone student's."""
    in_folders = [each for each in uploads if not _is_stray(each)]
    if len({each.parts[0] for each in in_folders}) != 1 or any(
        _system_of(each) != "folder" for each in uploads
    ):
        return uploads
    inner = [_moved(each, *each.parts[1:]) for each in in_folders if each.parts[1:]]
    if any(_system_of(each) != "folder" for each in inner):
        return inner
    work = [
        each for each in inner if each.path.suffix.lower() == ".cu" or is_archive(each.path.name)
    ]
    owners = {each.parts[0] for each in work}
    if len(owners) < 2 or any(map(_is_stray, work)) or not owners.isdisjoint(exercise_folders):
        return uploads
    return inner


def _sort_out(uploads: list[Upload]) -> Download:
    readers = {
        "moodle": _from_moodle,
        "canvas": _from_canvas,
        "blackboard": _from_blackboard,
        "folder": _from_folders,
    }
    by_system: dict[str, list[Upload]] = {name: [] for name in readers}
    for upload in uploads:
        by_system[_system_of(upload)].append(upload)
    students: dict[str, Student] = {}
    for student in (each for name, read in readers.items() for each in read(by_system[name])):
        if students.setdefault(student.id, student) is not student:
            raise WarpbookError(
                f"two submissions have the id {student.id}.",
                "If it is one student's, remove one; otherwise rename one.",
            )
    strays = [each for each in by_system["folder"] if _is_stray(each)]
    return Download(
        sorted(students.values(), key=lambda each: (each.name.casefold(), each.id)),
        [str(each.path) for each in strays if each.problem or not str(each.path).startswith(".")],
    )


@contextmanager
def open_download(path: Path, out: Path, exercise_folders: Collection[str]) -> Iterator[Download]:
    """`exercise_folders` are names that a student's own subfolders have, and students do not."""

    def read(uploads: Iterator[Upload]) -> Download:
        kept = [each for each in uploads if each.parts and not is_litter(each.path)]
        download = _sort_out(_unwrapped(kept, exercise_folders))
        if not download.students:
            raise WarpbookError(
                f"{path} holds no student.",
                "Give a folder or zip per student, or a Canvas, Moodle or Blackboard download.",
            )
        return download

    if path.is_dir():
        yield read(in_folder(path.resolve(), out.resolve()))
        return
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise WarpbookError(f"{path} is not a zip, or is damaged.") from None
    with archive:
        yield read(in_zip(archive))
