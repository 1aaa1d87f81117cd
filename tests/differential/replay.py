"""Runs a differential program on the simulator, with checks on, and compares it with a GPU."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from results import differences


def replay(command: list[str], recording: Path, debug_ptx: Path | None, seed: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        report_path = Path(folder) / "report.json"
        options = {"report": str(report_path), "meter": False, "seed": seed}
        if debug_ptx:
            options["debug_ptx"] = str(debug_ptx)
        environment = os.environ | {"WARPBOOK_SIM_OPTIONS": json.dumps(options)}
        run = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
        if not report_path.exists():
            return [f"exit status {run.returncode}, and no report"]
        report = json.loads(report_path.read_text())
    problems = [f"exit status {run.returncode}"] if run.returncode else []
    for key in ["findings", "unsupported", "internal_errors"]:
        problems += [f"{key}: {json.dumps(entry)}" for entry in report[key]]
    return problems + differences(recording.read_text(), run.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="built for the simulator")
    parser.add_argument("recording", type=Path, help="the GPU's output, condensed or whole")
    parser.add_argument("--debug-ptx", type=Path, help="-G PTX to run instead of the program's own")
    parser.add_argument("--seed", type=int, default=0, help="for the order of blocks and warps")
    parser.add_argument("--emulator", help="runs a program built for another processor")
    arguments = parser.parse_args()
    command = [str(part) for part in (arguments.emulator, arguments.program) if part]
    problems = replay(command, arguments.recording, arguments.debug_ptx, arguments.seed)
    print("\n".join(problems) or "The simulator agrees with the GPU.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
