"""Tests that need something of the machine."""

import os

import pytest


def require(available, why):
    """Skips the test on a contributor's machine. Fails it in CI, where a skip would go unseen."""
    if available:
        return
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must be able to run this test: {why}")
    pytest.skip(why)
