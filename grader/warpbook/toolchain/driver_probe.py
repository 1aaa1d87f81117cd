"""Asks NVIDIA's driver about its cards, and prints JSON.

It runs as a process of its own, because a sick driver can hang or crash whoever calls it.
"""

import ctypes
import json
from typing import Any

_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76


def probe() -> dict[str, Any]:
    driver = ctypes.CDLL("libcuda.so.1")

    def integer(function: str, *arguments: int) -> int:
        value = ctypes.c_int()
        getattr(driver, function)(ctypes.byref(value), *arguments)
        return value.value

    status = driver.cuInit(0)
    cards = []
    for index in range(0 if status else integer("cuDeviceGetCount")):
        device = integer("cuDeviceGet", index)
        name = ctypes.create_string_buffer(256)
        driver.cuDeviceGetName(name, len(name), device)
        major = integer("cuDeviceGetAttribute", _CAPABILITY_MAJOR, device)
        minor = integer("cuDeviceGetAttribute", _CAPABILITY_MINOR, device)
        cards.append({"name": name.value.decode(errors="replace"), "arch": major * 10 + minor})
    return {"status": status, "version": integer("cuDriverGetVersion"), "cards": cards}


if __name__ == "__main__":
    print(json.dumps(probe()))
