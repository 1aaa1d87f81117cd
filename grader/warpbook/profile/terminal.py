"""The short form of a profile: the bottleneck, and each kernel's costliest lines."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from warpbook.base.console import printable
from warpbook.base.units import counted, duration, percent
from warpbook.profile import wording
from warpbook.profile.records import Kernel, Profile

_MOST_KERNELS = 5
_MOST_LINES = 4
_LEAST_SHARE = 0.03


def summary(profile: Profile) -> Iterator[Text]:
    run = profile.run
    headline = wording.bottleneck(run)
    yield Text(printable(", ".join(filter(None, (profile.title, profile.case)))), "bold")
    yield Text(printable(wording.verdict(profile)))
    yield Text.assemble(("Bottleneck: ", "bold yellow"), printable(headline))
    for kernel in run.kernels[:_MOST_KERNELS]:
        yield Text()
        yield from _kernel(kernel, headline)
    if len(run.kernels) > _MOST_KERNELS:
        yield Text(f"\nThe page has {counted(len(run.kernels) - _MOST_KERNELS, 'more kernel')}.")


def _kernel(kernel: Kernel, headline: str) -> Iterator[Text]:
    yield Text.assemble(
        (printable(kernel.name), "bold"),
        f"  {duration(kernel.seconds)}  ",
        (wording.launch_shape(kernel), "dim"),
    )
    if (sentence := wording.kernel_bottleneck(kernel)) != headline:
        yield Text(f"  {printable(sentence)}")
    for line in kernel.costliest_lines()[:_MOST_LINES]:
        if kernel.share(line) < _LEAST_SHARE:
            break
        yield Text.assemble(
            (f"  {percent(kernel.share(line)):>4}  ", "bold"),
            (printable(f"{line.place.file.path.name}:{line.place.line}  "), "cyan"),
            printable(line.place.source.strip()),
        )
        for note in wording.line_notes(line):
            yield Text(f"        {note}", "yellow")
