"""How long Chromium takes to open the largest replay, and then to draw one step.

Run it as `scripts/with test python benchmarks/replay_opening.py`. Each case is an exercise's
solution on an input that fills the recording. The times are the CPU's, on the page's main thread.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
CASES = {"vector_add": "n = 1000003", "bank_conflicts": "300x201", "matmul_tiled": "100x130x90"}
DRAWN = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def write_replay(name: str, case: str, work: Path) -> Path:
    (solution,) = ROOT.glob(f"solutions/*/{name}")
    shutil.copytree(solution, work / "exercises" / solution.parent.name / name)
    page = work / f"{name}.html"
    argv = [sys.executable, str(ROOT / "warpbook"), "debug", name, "--case", case, f"--html={page}"]
    environment = {**os.environ, "WARPBOOK_WORK_DIR": str(work)}
    subprocess.run(argv, env=environment, stdout=subprocess.DEVNULL, check=True)
    if "too large to draw whole, so" not in page.read_text(encoding="utf-8"):
        sys.exit(f"{case} does not fill the recording of {name}.")
    return page


def seconds_for(browser: Browser, file: Path) -> tuple[float, float]:
    """To open it, and for one step."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        page.evaluate(DRAWN)
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    page.goto(file.as_uri())
    opening = spent()
    page.keyboard.press("ArrowRight")
    step = spent() - opening
    page.close()
    return opening, step


def main() -> None:
    with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, case in CASES.items():
            file = write_replay(name, case, Path(work))
            opening, step = seconds_for(browser, file)
            size = file.stat().st_size / 1e6
            print(f"{name}, {case}: {size:.1f} MB, opens in {opening:.2f} s, a step {step:.2f} s")


if __name__ == "__main__":
    main()
