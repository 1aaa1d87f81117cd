"""Builds the differential programs for this machine's GPU, and records what they print."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import generate_instructions
import generate_kernels
import generate_matrices
from results import condense

HERE = Path(__file__).resolve().parent
PROBE = HERE.parents[1] / "grader/warpbook/toolchain/driver_probe.py"
ARCHITECTURES = {
    "async_copies": "90",
    "bulk_copies": "90",
    "clusters": "90",
    "instructions": "90",
    "matrices": "90a",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def run_on_gpu(source: Path, folder: Path, gpu_arch: int) -> str:
    architecture = ARCHITECTURES.get(source.stem, "75")
    machine = architecture if architecture.endswith("a") else gpu_arch
    target = f"-gencode=arch=compute_{architecture},code=sm_{machine}"
    program = folder / source.stem
    flags = ["-std=c++17", "-fmad=false", f"-I{HERE / 'programs'}", target]
    output_of("nvcc", *flags, source, "-o", program)
    return output_of(program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--to", type=Path, default=HERE / "recorded")
    parser.add_argument("--whole", type=Path, help="a folder that also gets every value")
    arguments = parser.parse_args()

    gpu = json.loads(output_of(sys.executable, "-I", PROBE))["gpus"][0]
    release = re.findall(r"release ([\d.]+)", output_of("nvcc", "--version"))[0]
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor() as pool:
        folder = Path(temporary)
        (folder / "instructions.cu").write_text(generate_instructions.program())
        (folder / "kernels.cu").write_text(generate_kernels.program())
        (folder / "matrices.cu").write_text(generate_matrices.program())
        sources = [*folder.glob("*.cu"), *(HERE / "programs").glob("*.cu")]
        outputs = list(pool.map(lambda source: run_on_gpu(source, folder, gpu["arch"]), sources))

    for source, output in zip(sources, outputs, strict=True):
        condensed = condense(output, f"{gpu['name']}, nvcc {release}")
        for destination, text in [(arguments.to, condensed), (arguments.whole, output)]:
            if destination:
                destination.mkdir(parents=True, exist_ok=True)
                (destination / f"{source.stem}.txt").write_text(text)


if __name__ == "__main__":
    main()
