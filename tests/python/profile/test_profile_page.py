"""The profile's page, as a real browser lays it out."""

import html
import json
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not installed")

PROBE = """<script>
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const box = element => element.getBoundingClientRect().toJSON();
document.body.dataset.seen = JSON.stringify({
  title: document.title,
  text: document.body.innerText,
  scripts: document.scripts.length,
  outside: all("[src], [href]:not([href^='data:'])").length,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  charts: all("#timeline .chart").map(chart => Object.fromEntries(all(".track", chart).map(
    track => [track.previousElementSibling.innerText, all(".bar", track).map(box)]))),
  pictures: all("details[open] figure").map(figure => ({
    heading: figure.querySelector("strong").innerText,
    sectors: all(".fetched rect", figure).map(box),
    used: all(".used rect", figure).map(box),
    conflicts: all(".conflict rect", figure).map(box),
  })),
});
</script>"""


def look_at(page, tmp_path, width=1200):
    probed = tmp_path / "probed.html"
    probed.write_text(page.read_text().replace("</body>", PROBE + "</body>"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += [f"--user-data-dir={tmp_path / 'browser'}", f"--window-size={width},900"]
    command = [CHROMIUM, *options, "--dump-dom", probed.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    return json.loads(html.unescape(re.search(r'data-seen="([^"]*)"', dom)[1]))


@pytest.mark.usefixtures("transpose")
@pytest.mark.parametrize("width", [1200, 500])
def test_source_and_access_pictures(profile, tmp_path, width):
    seen = look_at(profile.pages / "transpose.html", tmp_path, width)
    assert seen["title"] == "Profile of transpose.cu"
    assert '// </code><script>document.title = "taken"</script> & [bold]' in seen["text"]
    assert (seen["scripts"], seen["outside"], seen["overflow"]) == (1, 0, 0)  # Only the probe.

    store, load = seen["pictures"]
    assert store["heading"].startswith("Global store")
    assert len({round(sector["left"]) for sector in store["sectors"]}) == 32
    assert store["used"][0]["width"] == pytest.approx(store["sectors"][0]["width"] / 8, rel=0.1)
    assert load["heading"].startswith("Shared load")
    assert len({cell["top"] for cell in load["conflicts"]}) == 31
    assert len({cell["left"] for cell in load["conflicts"]}) == 1


@pytest.mark.usefixtures("pipeline")
def test_the_timeline_shows_overlap_beside_the_baselines(profile, tmp_path):
    yours, baseline = look_at(profile.pages / "stream_pipeline.html", tmp_path)["charts"]
    assert {"SMs", "stream 1", "stream 2"} <= set(yours)
    assert yours["copy engine, out"][0]["left"] < yours["copy engine, in"][-1]["left"]
    assert baseline["copy engine, out"][0]["left"] > baseline["copy engine, in"][-1]["right"]
    assert yours["copy engine, out"][-1]["right"] < baseline["copy engine, out"][-1]["right"]
