"""The profile's page, as a real browser lays it out."""

import pytest

pytestmark = pytest.mark.xdist_group("browser")

PROBE = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect().toJSON();
  return {
    title: document.title,
    text: document.body.innerText,
    scripts: document.scripts.length,
    outside: all("[src], [href]:not([href^='data:'], [href^='#'])").length,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    charts: all("#timeline .chart").map(chart => Object.fromEntries(all(".track", chart).map(
      track => [track.previousElementSibling.innerText, all(".bar", track).map(box)]))),
    pictures: all("details[open] figure").map(figure => ({
      heading: figure.querySelector("strong").innerText,
      sectors: all(".fetched rect", figure).map(box),
      used: all(".used rect", figure).map(box),
      conflicts: all(".conflict rect", figure).map(box),
    })),
  };
}"""


def look_at(page, file, width=1200):
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(file.as_uri())
    return page.evaluate(PROBE)


@pytest.mark.usefixtures("transpose")
@pytest.mark.parametrize("width", [1200, 500])
def test_source_and_access_pictures(profile, page, width):
    seen = look_at(page, profile.pages / "transpose.html", width)
    assert seen["title"] == "Profile of transpose.cu"
    assert '// </code><script>document.title = "taken"</script> & [bold]' in seen["text"]
    assert (seen["scripts"], seen["outside"], seen["overflow"]) == (0, 0, 0)

    store, load = seen["pictures"]
    assert store["heading"].startswith("Global store")
    assert len({round(sector["left"]) for sector in store["sectors"]}) == 32
    assert store["used"][0]["width"] == pytest.approx(store["sectors"][0]["width"] / 8, rel=0.1)
    assert load["heading"].startswith("Shared load")
    assert len({cell["top"] for cell in load["conflicts"]}) == 31
    assert len({cell["left"] for cell in load["conflicts"]}) == 1


@pytest.mark.usefixtures("transpose")
def test_each_line_has_its_own_ptx(profile, page):
    look_at(page, profile.pages / "transpose.html")
    ptx = page.locator("tr", has_text="value = tile[x][y]").locator(".ptx pre").text_content()
    assert "ld.shared" in ptx and "global" not in ptx and "bar.sync" not in ptx


def test_spills_and_what_limits_occupancy(profile, page):
    program = profile.work / "hungry.cu"
    program.write_text(
        """\
template <int kCount> __device__ void churn(volatile float* data) {
  float kept[kCount];
#pragma unroll
  for (int k = 0; k < kCount; ++k) kept[k] = data[k];
#pragma unroll
  for (int k = 0; k < kCount; ++k) data[kCount + k] = kept[k];
}
__global__ void __launch_bounds__(1024, 2) spills(float* data) { churn<48>(data); }
__global__ void roomy(float* data) { churn<100>(data); }
__global__ void tiled(float* data) { data[0] = 1; }
int main() {
  float* data;
  cudaMalloc(&data, 1024);
  cudaMemset(data, 0, 1024);
  spills<<<1, 32>>>(data);
  roomy<<<600, 128>>>(data);
  tiled<<<600, 32, 48 << 10>>>(data);
  cudaDeviceSynchronize();
}
"""
    )
    assert profile(program).returncode == 0
    look_at(page, profile.pages / "hungry.html")
    said = {
        kernel.locator("h2").inner_text().split()[0]: kernel.locator(".residency").inner_text()
        for kernel in page.locator("section.kernel").all()
    }
    assert "32 registers, and spills" in said["spills"] and "to local memory" in said["spills"]
    assert "limited by the grid: 1 of" in said["spills"]
    assert "spills none" in said["roomy"] and "an SM's registers" in said["roomy"]
    assert "an SM's shared memory" in said["tiled"]


@pytest.mark.usefixtures("pipeline")
def test_the_timeline_shows_overlap_beside_the_baselines(profile, page):
    yours, baseline = look_at(page, profile.pages / "stream_pipeline.html")["charts"]
    assert {"SMs", "stream 1", "stream 2"} <= set(yours)
    assert yours["copy engine, out"][0]["left"] < yours["copy engine, in"][-1]["left"]
    assert baseline["copy engine, out"][0]["left"] > baseline["copy engine, in"][-1]["right"]
    assert yours["copy engine, out"][-1]["right"] < baseline["copy engine, out"][-1]["right"]
