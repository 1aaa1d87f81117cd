"""The likely cause behind errors that are particular to CUDA, where nvcc names only the symptom."""

from __future__ import annotations

import re
from dataclasses import dataclass

_LAUNCHED = re.compile(r"(\w+)\s*(?:<[^;]*?>)?\s*<<<")
_DEVICE_CODE_ON_HOST = re.compile(r'a __device__ function.* from a __host__ function\("(\w*)')
_BUILT_IN_ON_HOST = re.compile(r"__device_builtin_variable_(\w+)")
_HOST_CODE_ON_DEVICE = re.compile(
    r"calling a (constexpr )?__host__ function.* from a __(glob|devi)"
)


@dataclass(frozen=True)
class LikelyCause:
    advice: str
    function: str = ""  # Whose declaration is at fault, if it is known.


def built_in_on_host(text: str) -> LikelyCause | None:
    """nvcc lets host code name threadIdx and its like. They are missed only when it is linked."""
    if used := _BUILT_IN_ON_HOST.search(text):
        return LikelyCause(
            f"`{used[1]}` exists only on the GPU, and this function runs on the host. Is "
            "`__global__` or `__device__` missing in front of it?"
        )
    return None


def likely_cause(error: str, before: str, after: str) -> LikelyCause | None:
    """`before` and `after` are the code on either side of the place that the error points at."""
    if "function call cannot be configured" in error:
        statement = re.split(r"[;{}]", before)[-1] + after
        name = launched[1] if (launched := _LAUNCHED.search(statement)) else ""
        return LikelyCause(
            "only a kernel can be launched with <<<>>>. Is `__global__` missing in front of "
            f"{f'`{name}`' if name else 'this function'}?",
            name,
        )
    if "function call must be configured" in error:
        return LikelyCause(
            "a kernel is launched, not called: <<<blocks, threads>>> goes after its name. A "
            "function that a kernel calls is `__device__`, not `__global__`."
        )
    in_chevrons = before.rfind("<<<") > before.rfind(">>>")
    if in_chevrons and '"size_t"' in error:
        return LikelyCause(
            "the third value in <<<>>> is the size of dynamic shared memory, in bytes. A stream "
            "goes fourth: <<<blocks, threads, 0, stream>>>."
        )
    if (caller := _DEVICE_CODE_ON_HOST.search(error)) and "<<<" not in after.partition(";")[0]:
        return LikelyCause(
            "a function with no mark runs on the host. If this one is a kernel, it needs "
            "`__global__`; if a kernel calls it, `__device__`.",
            "" if caller[1] == "main" else caller[1],
        )
    if _HOST_CODE_ON_DEVICE.search(error):
        return LikelyCause(
            "device code can call only functions that are marked `__device__`. Mark one of your "
            "own so. In place of the standard library's, use CUDA's, such as min, max and sqrtf."
        )
    return built_in_on_host(error)
