"""Calls from older books that CUDA has removed or changed, each with today's replacement."""

import re

from warpbook.diagnostics.compile_errors.log import Message

_TEXTURE_OBJECTS = (
    "texture references were removed in CUDA 12",
    "Make a texture object with cudaCreateTextureObject, pass it to the kernel as a "
    "cudaTextureObject_t, and read it with tex1Dfetch<T> or tex2D<T>.",
)


def _attribute(field: str, attribute: str) -> tuple[str, str]:
    return (
        f"cudaDeviceProp lost `{field}` in CUDA 13",
        f"Ask with cudaDeviceGetAttribute(&value, {attribute}, device).",
    )


def _renamed(old: str, new: str) -> tuple[str, str]:
    return f"`{old}` was removed in CUDA 13", f"Call {new} instead."


def _masked(old: str) -> tuple[str, str]:
    return (
        f"`{old}` is gone, since the lanes of a warp no longer run in lockstep",
        f"Call {old}_sync, whose first argument is the mask of the lanes that take part: "
        "0xffffffff for a whole warp.",
    )


_REMOVED = {
    "cudaThreadSynchronize": _renamed("cudaThreadSynchronize", "cudaDeviceSynchronize"),
    "cudaThreadExit": _renamed("cudaThreadExit", "cudaDeviceReset"),
    **{
        f"cudaThread{rest}": _renamed(f"cudaThread{rest}", f"cudaDevice{rest}")
        for rest in ("SetLimit", "GetLimit", "SetCacheConfig", "GetCacheConfig")
    },
    "deviceOverlap": (
        "cudaDeviceProp lost `deviceOverlap` in CUDA 13",
        "Test asyncEngineCount > 0 instead.",
    ),
    "clockRate": _attribute("clockRate", "cudaDevAttrClockRate"),
    "memoryClockRate": _attribute("memoryClockRate", "cudaDevAttrMemoryClockRate"),
    "computeMode": _attribute("computeMode", "cudaDevAttrComputeMode"),
    "kernelExecTimeoutEnabled": _attribute(
        "kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"
    ),
    **{
        name: _masked(name)
        for name in (
            "__shfl",
            "__shfl_up",
            "__shfl_down",
            "__shfl_xor",
            "__ballot",
            "__any",
            "__all",
        )
    },
    **dict.fromkeys(["texture", "textureReference", "cudaUnbindTexture"], _TEXTURE_OBJECTS),
    **{f"cudaBindTexture{rest}": _TEXTURE_OBJECTS for rest in ("", "2D", "ToArray")},
}

_LOCATION = "cudaMemLocation{cudaMemLocationTypeDevice, device}"
_CHANGED = {
    "cudaMemPrefetchAsync": f"Call cudaMemPrefetchAsync(pointer, bytes, {_LOCATION}, 0, stream).",
    "cudaMemAdvise": f"Call cudaMemAdvise(pointer, bytes, advice, {_LOCATION}).",
    **dict.fromkeys(
        [
            "cudaGraphAddNode",
            "cudaGraphAddDependencies",
            "cudaGraphRemoveDependencies",
            "cudaGraphGetEdges",
            "cudaGraphNodeGetDependencies",
            "cudaGraphNodeGetDependentNodes",
        ],
        "Pass a cudaGraphEdgeData*, which may be nullptr, just before the count.",
    ),
}
_UNKNOWN_NAME = re.compile(
    r'identifier "(\w+)" is undefined|"cudaDeviceProp" has no member "(\w+)"'
    r"|^(texture) is not a template|Instruction '(shfl|vote)' without '\.sync'"
    r"|(\w+)\(\) is not valid on compute_70"
)
_OLD_ARGUMENTS = re.compile(r"cudaMemLocation|cudaGraphEdgeData|too few arguments|no instance of")


def advice_for(message: Message, statement: str) -> tuple[str, str] | None:
    """What happened and what to write now, if this error comes from an old call."""
    if unknown := _UNKNOWN_NAME.search(message.text):
        name = next(group for group in unknown.groups() if group)
        return _REMOVED.get({"shfl": "__shfl", "vote": "__ballot"}.get(name, name))
    called = [name for name in re.findall(r"(\w+)\s*\(", statement) if name in _CHANGED]
    if called and _OLD_ARGUMENTS.search(message.text):
        return f"`{called[-1]}` takes other arguments since CUDA 13", _CHANGED[called[-1]]
    return None
