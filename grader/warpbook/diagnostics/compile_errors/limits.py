"""Compile errors that right code gets too, because of how we build it or what the toolkit lacks."""

import re
from dataclasses import replace

from warpbook.diagnostics import Diagnostic, Remark

_LAUNCH_FROM_KERNEL = re.compile(r"kernel launch from __device__ or __global__ functions")
# Only names that NVIDIA ships: `cublas_utils.h` is a file of the user's, and they left it out.
_NVIDIA_HEADER = re.compile(
    r"(cublas(_v2|_api|Lt|Xt)?|cufft(Xt|w)?|curand(_kernel)?|cusparse(_v2)?|cusolver(Dn|Sp|Rf|Mg)"
    r"|cudnn|cutensor|cupti|nccl|npp[is]?|nvrtc|nvJitLink|nvjpeg|nvml|cuda_profiler_api)\.h"
    r"|nvtx3/\w+\.h(pp)?"
)


def as_our_limit(error: Diagnostic) -> Diagnostic | None:
    header, is_missing, _ = error.message.partition(": No such file")
    if _LAUNCH_FROM_KERNEL.search(error.message):
        message = "warpbook does not support launches from a kernel (dynamic parallelism)"
        whose = "warpbook's"
        advice = "launch both kernels from the host, in one stream, or make the inner one a "
        advice += "`__device__` function."
    elif is_missing and _NVIDIA_HEADER.fullmatch(header):
        message = f"this CUDA toolkit does not have {header}"
        whose = "the machine's"
        advice = "install the library that it belongs to, or set WARPBOOK_NVCC to the nvcc of a "
        advice += "whole toolkit."
    else:
        return None
    remarks = Remark("note", f"this is {whose} limit, not your mistake"), Remark("try", advice)
    return replace(error, kind="unsupported", message=message, remarks=remarks)
