"""Words for the parts of the GPU that a launch's "limits" and "bottleneck" name."""

PARTS = {
    "issue": "instruction issue",
    "integer": "integer arithmetic",
    "double": "double-precision arithmetic",
    "special": "divisions, roots and conversions",
    "l1": "L1 cache and shared memory",
    "shared": "shared memory",
    "constant": "the constant cache",
    "texture": "the texture units",
    "barriers": "barriers",
    "l2_port": "the path to the L2 cache",
    "l2": "the L2 cache",
    "dram": "memory bandwidth",
    "bus_in": "reads over PCIe",
    "bus_out": "writes over PCIe",
    "peer": "the link to another device",
    "atomics": "atomics that queue",
    "lock": "threads taking turns",
    "block_starts": "starting blocks",
    "latency": "waiting for results",
    "launch": "the launch itself",
}
