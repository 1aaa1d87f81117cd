import shutil

import pytest

from machine import require


@pytest.fixture(scope="session")
def browser():
    """Mark its tests `xdist_group("browser")`, so that it starts only once."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=240_000)  # The first check builds the simulator.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """It fails the test if a script does, or if a page asks for anything from elsewhere."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(240_000)
    troubles = []
    page.on("pageerror", lambda error: troubles.append(error.stack))
    page.on("console", lambda said: "Security Policy" in said.text and troubles.append(said.text))
    yield page
    page.close()
    assert troubles == []
