"""The served book and the replay, as a student uses them."""

import re

import pytest
from playwright.sync_api import expect
from serving import served
from students import BROKEN, RIGHT, UNGUARDED

pytestmark = pytest.mark.xdist_group("browser")

HOSTILE = '</script><img src=x onerror="document.title=1">'
TURN = """\
__global__ void turn(const float* in, float* out, int width, int height) {
  __shared__ float tile[32][32];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32, lane = threadIdx.x;
  for (int row = threadIdx.y; row < 32; row += 8) {
    const int x = left + lane, y = top + row;
    if (x < width && y < height) tile[row][lane] = in[y * width + x];
  }
  __syncthreads();
  for (int column = threadIdx.y; column < 32; column += 8) {
    const int x = left + column, y = top + lane;
    if (x < width && y < height) out[x * height + (height - 1 - y)] = tile[lane][column];
  }
}
void bank_conflicts(const float* in, float* out, int width, int height) {
  turn<<<dim3((width + 31) / 32, (height + 31) / 32), dim3(32, 8)>>>(in, out, width, height);
}
"""
STAGED = """\
__global__ void add(const float* a, const float* b, float* c, int n) {
  __shared__ __align__(16) float staged[2][32];
  const int lane = threadIdx.x, i = blockIdx.x * 32 + lane, safe = min(i, n - 1);
  const unsigned first = __cvta_generic_to_shared(staged), own = first + 4 * lane;
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(own), "l"(a + safe));
  asm volatile("cp.async.commit_group;");
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(own + 128), "l"(b + safe));
  asm volatile("cp.async.commit_group;");
  asm volatile("cp.async.wait_group 1;" ::: "memory");
  __syncthreads();
  unsigned bits, row = first + lane % 8 * 16;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(bits) : "r"(row));
  asm volatile("cp.async.wait_group 0;" ::: "memory");
  if (i < n) c[i] = __uint_as_float(bits) + staged[1][lane];
}
void vector_add(const float* a, const float* b, float* c, int n) {
  add<<<(n + 31) / 32, 32>>>(a, b, c, n);
}
"""


def cells(page, array, style=""):
    return page.locator(f'[data-array="{array}"] [role=gridcell]{style}')


def fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    fits = page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.set_viewport_size({"width": 1366, "height": 768})
    return fits


@pytest.fixture
def replay(student, catalogue, page, tmp_path):
    def open_replay(name, answer, *options, status=1):
        catalogue.get(name).answer.write_text(answer)
        done = student.run("debug", name, "--html", tmp_path / "replay.html", *options)
        assert done.returncode == status, done.stdout + done.stderr
        page.goto((tmp_path / "replay.html").as_uri())

    return open_replay


def test_from_a_missing_guard_to_a_pass(student, page):
    with served(student, "vector_add") as url:
        page.goto(url)
        expect(page.locator("h1")).to_contain_text("Vector addition")
        expect(page.locator("#verdict")).to_contain_text("Not started")

        student.save(UNGUARDED.replace("b[i];", f"b[i];  // {HOSTILE}"))
        expect(page.locator("#verdict")).to_contain_text("Not yet")
        expect(page.locator("#stages")).to_contain_text("✗ safe")
        expect(page.locator(".blamed")).to_contain_text(HOSTILE)
        expect(page.locator(".blamed + .label")).to_contain_text("reads a[")
        page.get_by_role("button", name="hint").press("Enter")
        expect(page.locator("#hints")).to_contain_text("The last check found")
        assert fits_a_phone(page)

        page.get_by_role("link", name="Watch it happen").first.click()
        expect(page.locator("#story")).to_contain_text("outside the array")
        expect(page.locator("#cell")).to_contain_text("is outside the array, which has 1 element")
        expect(cells(page, "a", ".outside.marked")).to_have_count(1)
        expect(cells(page, "a", ":not(.outside)")).to_have_count(1)
        expect(page.locator("#source .here")).to_contain_text(HOSTILE)
        assert page.title() == "Replay of vector_add"
        assert fits_a_phone(page)

        student.save(RIGHT)  # The replay follows, and keeps to its case.
        expect(page.locator("#top #verdict")).to_contain_text("Passed")
        expect(page.locator("[name=case]")).to_have_value("n = 1")
        expect(page.locator(".outside[role=gridcell]")).to_have_count(0)
        expect(page.locator("#lanes")).to_contain_text("1 sector")

        page.get_by_role("link", name="Profile").click()
        yours = page.locator("#rates tr", has_text="yours").locator("td")
        # An addition for every 12 bytes, less what stays in the cache.
        assert float(yours.last.inner_text()) == pytest.approx(1 / 12, rel=0.15)
        top, roof, baseline = (
            page.locator(f"#roofline {each}").bounding_box()["y"]
            for each in ("circle", "polyline", ".point rect")
        )
        assert roof < top < baseline
        assert fits_a_phone(page)

        student.save(BROKEN)
        expect(page.locator(".finding").first).to_contain_text("error[compile-error]")
        student.save(UNGUARDED)  # The profiled size is a whole number of blocks.
        expect(page.locator(".finding").first).to_contain_text("error[out-of-bounds]")
        student.save(RIGHT)
        expect(page.locator("#top #verdict")).to_contain_text("Passed")
        expect(page.locator("#costliest")).to_contain_text("c[i] = a[i] + b[i]")

        page.get_by_role("link", name="Contents").click()
        expect(page.locator("li", has_text="vector_add")).to_contain_text("✓ passed")
    assert student.file.read_text() == RIGHT


def test_a_race_shows_its_two_threads_in_one_cell(replay, page):
    replay("bank_conflicts", TURN.replace("  __syncthreads();", ""))
    expect(cells(page, "tile", ".marked")).to_have_count(1)
    expect(page.locator("#threads .marked")).to_have_count(2)
    expect(page.locator("#wires line")).to_have_count(2)
    expect(page.locator("#cell")).to_contain_text("No barrier lies between")
    involved = " ".join(page.locator("#cell .involved").all_inner_texts())
    assert "writes it on line 6" in involved and "reads it on line 11" in involved


def test_a_bank_conflict_and_stepping_by_keyboard(replay, page):
    replay("bank_conflicts", TURN, "--case", "37x70")
    expect(page.locator("#lanes")).to_contain_text("32 different words lie in bank")
    column = {round(each.bounding_box()["x"]) for each in cells(page, "tile", ".load").all()}
    assert len(column) == 1
    rows = {name: page.locator(f'[data-array="{name}"] [role=row]') for name in ("in", "out")}
    assert (rows["in"].count(), rows["out"].count()) == (70, 37)

    page.keyboard.press("Shift+ArrowLeft")
    expect(page.locator("#story")).to_contain_text("The barrier on line 8 opens")
    assert cells(page, "tile", ".store").count() == 32 * 32
    assert cells(page, "out", ".store").count() == 0
    page.select_option("#warp", "3")
    expect(cells(page, "tile", ".store")).to_have_count(4 * 32)
    page.keyboard.press("Tab")
    page.locator("#line-on").press("Enter")
    expect(page.locator("#story")).to_contain_text("Warp 3 of block (0, 0), line 9")

    grid = page.get_by_role("grid", name="tile")
    for key in ("Enter", "ArrowDown", "ArrowRight", "ArrowRight"):
        grid.press(key)
    expect(page.locator("#cell")).to_contain_text("tile[1][2] has been written")
    expect(page.locator("#cell")).to_contain_text("Thread 34, at (2, 1), in warp 1 writes it")


def test_an_output_that_nobody_wrote_stays_empty(replay, page):
    replay("vector_add", RIGHT.replace("(n + 255) / 256", "max(n / 256, 1)"))
    expect(page.locator("#cell")).to_contain_text("c[256] is empty")
    assert (cells(page, "c", ".empty").count(), cells(page, "c", ".written").count()) == (1, 256)


def test_a_small_failing_case_is_preferred_to_the_one_that_is_reported(replay, page, catalogue):
    solution = catalogue.get("julia_set").solution.read_text()
    replay("julia_set", solution.replace("x >= width", "x >= width / 2"))
    expect(page.locator("#cell")).to_contain_text("is empty")
    assert page.locator(".notice").count() == 0


def test_a_case_that_is_too_large_says_so(replay, page):
    replay("bank_conflicts", TURN.replace("[32][32]", "[32][33]"), "--case", "300x201", status=0)
    expect(page.locator(".notice")).to_contain_text("too large to draw whole")
    expect(page.locator('[data-array="in"]')).to_contain_text("parts that this block uses")
    expect(page.locator("#lanes")).to_contain_text("no conflict")


def test_copies_are_in_flight_until_their_wait_and_a_fragment_has_its_lanes(replay, page):
    replay("vector_add", STAGED, "--case", "n = 257", status=0)
    in_flight, fragments = {}, {}
    while "The end" not in (story := page.locator("#story").inner_text()):
        line = int(re.search(r"line (\d+)", story)[1])
        in_flight[line] = cells(page, "staged", ".in-flight").count()
        fragments[line] = (
            page.locator("#lanes section", has_text="fragment").locator(".load").count()
        )
        page.keyboard.press("ArrowRight")
    assert [in_flight[line] for line in (5, 7, 8, 9, 12, 13)] == [32, 64, 64, 32, 32, 0]
    assert {line for line, count in fragments.items() if count} == {12}
