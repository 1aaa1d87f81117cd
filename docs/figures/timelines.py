"""What the host, the copy engines and the SMs are doing at the same time."""

from drawing import Figure, figure


@figure
def event_timing(f: Figure) -> None:
    """The host queues a start event, a kernel and a stop event, and waits. The elapsed time is
    the device's own, from one event to the other."""
    calls = [(0, 90, "record(start)", "o"), (90, 60, "launch", "g"), (150, 90, "record(stop)", "o")]
    host = f.track(
        14, "host", [*calls, (240, 200, "wait for stop", "e"), (440, 84, "read time", "n")]
    )
    work = [(70, 50, "start", "o"), (120, 270, "the kernel runs", "g"), (390, 50, "stop", "o")]
    device = f.track(84, "device", work)
    for call, queued in zip(host, device, strict=False):
        f.arrow(call.bottom, (queued.x + 20, queued.y))
    f.arrow((device[2].x + 40, device[2].y), host[4].bottom)
    f.span(device[1], device[1], "elapsed time")


@figure
def pinned_memory(f: Figure) -> None:
    """The CPU copies pageable memory into a staging buffer for the copy engine. The engine reads
    pinned memory directly."""
    array, staging, device = f.track(
        28,
        "pageable",
        [(0, 100, "your array", "b"), (190, 120, "staging buffer", "o"), (420, 100, "device", "g")],
    )
    pinned, target = f.track(90, "pinned", [(0, 100, "your array", "o"), (420, 100, "device", "g")])
    copies = (
        (array, staging, "CPU"),
        (staging, device, "copy engine"),
        (pinned, target, "copy engine"),
    )
    for source, destination, who in copies:
        f.arrow(source.right, destination.left)
        f.text((source.right[0] + destination.x) / 2, source.y, who, "middle")


@figure
def batch_transfers(f: Figure) -> None:
    """Many small copies pay the overhead each time. One batched copy pays it once."""
    one = [(0, 88, "overhead", "r"), (88, 16, "", "b")]
    f.track(14, "one by one", [(104 * k + at, n, w, t) for k in range(5) for at, n, w, t in one])
    f.track(
        54, "batched", [(0, 50, "pack", "n"), (50, 88, "overhead", "r"), (138, 80, "data", "b")]
    )
    f.time_axis()


@figure
def stream_pipeline(f: Figure) -> None:
    """In one piece, upload, kernel and download follow each other. In five chunks they overlap,
    and end in less than half the time."""
    f.title(20, 20, "one piece")
    f.title(20, 136, "chunks")
    for stage, (name, tone) in enumerate((("upload", "b"), ("kernel", "g"), ("download", "o"))):
        f.track(34 + 28 * stage, name, [(170 * stage, 170, "all of it", tone)])
        f.track(150 + 28 * stage, name, [(34 * (stage + k), 34, str(k), tone) for k in range(5)])
    f.time_axis()


@figure
def stream_events(f: Figure) -> None:
    """After prepare, four side streams each run a churn. Combine waits for all four."""
    bars = [
        (0, 90, "prepare", "b"),
        (310, 90, "combine", "b"),
        (400, 124, "the caller's work", "n"),
    ]
    prepare, combine, _ = f.track(14, "stream", bars)
    for side in range(4):
        (churn,) = f.track(50 + 30 * side, f"side {side}", [(120, 160, f"churn {side}", "g")])
        y = churn.left[1]
        f.arrow(prepare.right, (207, 26), (207, y), churn.left, tone="o")
        f.arrow(churn.right, (398, y), (398, 26), combine.left, tone="o")
    f.text(207, 180, "fork", "middle", "bold")
    f.text(398, 180, "join", "middle", "bold")


@figure
def graphs(f: Figure) -> None:
    """With a launch for each short kernel, the device waits between them. With one launch of a
    graph, they run back to back."""
    f.title(20, 20, "launches")
    f.track(34, "host", [(80 * k, 80, "launch", "b") for k in range(6)])
    f.track(62, "device", [(80 * k + 80, 30, "k", "g") for k in range(6)])
    f.title(20, 110, "a graph")
    f.track(124, "host", [(0, 80, "launch", "b")])
    f.track(152, "device", [(80 + 30 * k, 30, "k", "g") for k in range(6)])
    f.time_axis()


@figure
def portable_pinned(f: Figure) -> None:
    """One host thread queues work for three devices in turn, and then waits while all three
    upload, compute and download side by side."""
    queuing = [(70 * k, 70, f"queue {k}", "n") for k in range(3)]
    f.track(14, "host", [*queuing, (210, 300, "wait", "e")])
    for device in range(3):
        at = 30 + 70 * device
        bars = [(at, 130, "up", "b"), (at + 130, 80, "kernel", "g"), (at + 210, 130, "down", "o")]
        f.track(50 + 28 * device, f"device {device}", bars)
    f.time_axis()


@figure
def zero_copy_gather(f: Figure) -> None:
    """A copy moves the whole table over PCIe. Zero-copy moves only the four parts that are
    read."""
    marks = "".join("x" if k in (2, 10, 14, 23) else " " for k in range(26))
    for y, name, unread, words in (
        (14, "host table", "n", ""),
        (58, "copy", "b", "all of it crosses PCIe"),
        (118, "zero-copy", "e", "only these do"),
    ):
        tones = marks.replace("x", "o").replace(" ", unread)
        f.row(100, y, marks, tones, name=name, size=20)
        f.text(100, y + 38, words)
