"""Runs the calibration programs on a GPU, and writes what the model is fitted to and tested on.

python3 benchmarks/calibration/record.py [--out FOLDER] [PROGRAM...]
"""

import argparse
import csv
import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent
PROGRAMS = ("patterns", "micro", "techniques", "transfers", "libraries", "tensor", "held_out")
METRICS = {
    "global_load_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "global_store_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_load_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "shared_store_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def compile_for_card(name: str, folder: Path) -> Path:
    target = "-arch=sm_90a" if name == "tensor" else "-arch=sm_90"
    files = [HERE / f"{name}.cu", *(("-lcublas", "-lcufft") if name == "libraries" else ())]
    output_of("nvcc", "-std=c++20", "-O2", target, *files, "-o", folder / name)
    return folder / name


def read_counters(program: Path) -> str:
    log = program.with_suffix(".csv")
    options = ["--clock-control", "none", "--csv", "--page", "raw", "--log-file", str(log)]
    names = output_of("ncu", *options, "--metrics", ",".join(METRICS.values()), program)
    table = [line for line in log.read_text().splitlines() if line.startswith('"')]
    launches = list(csv.DictReader(table))[1:]  # The first row holds the units.
    return "".join(
        json.dumps({"case": name} | {key: int(launch[metric]) for key, metric in METRICS.items()})
        + "\n"
        for name, launch in zip(names.splitlines(), launches, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=PROGRAMS, metavar="PROGRAM")
    parser.add_argument("--out", type=Path, default=HERE / "h100")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    query = ["--query-gpu=name,driver_version", "--format=csv,noheader"]
    header = {
        "format": 1,
        "card": output_of("nvidia-smi", *query).strip(),
        "nvcc": output_of("nvcc", "--version").splitlines()[-2],
    }
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        built = list(
            pool.map(lambda name: compile_for_card(name, Path(folder)), arguments.programs)
        )
        for program in built:
            rows = read_counters(program) if program.name == "patterns" else output_of(program)
            (arguments.out / f"{program.name}.jsonl").write_text(json.dumps(header) + "\n" + rows)


if __name__ == "__main__":
    main()
