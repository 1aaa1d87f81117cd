"""The GPU architectures that nvcc compiles for."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Arch:
    number: int  # 90 for compute capability 9.0.
    specific: bool = False  # As in sm_90a: more instructions, for that one architecture alone.

    @classmethod
    def parse(cls, text: str) -> Arch:
        match = re.fullmatch(r"(?:sm_|compute_)?(\d{1,2})\.?(\d)(a?)", text)
        if match is None:
            raise ValueError(f"{text} names no architecture")
        return cls(int(match[1] + match[2]), bool(match[3]))

    def __str__(self) -> str:
        return f"{self.number}{'a' if self.specific else ''}"

    def runs_on(self, gpu_arch: int) -> bool:
        return gpu_arch == self.number if self.specific else gpu_arch >= self.number


OLDEST_ARCH = Arch(75)
