"""A Chromium page that cannot reach the network.

Import the fixture, and mark the tests that use it `slow`:

    from browser import page  # noqa: F401
"""

import shutil
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import pytest

if TYPE_CHECKING:
    from playwright.sync_api import Page, Route

LOOPBACK = {"127.0.0.1", "localhost", "::1"}


def is_local(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme in {"file", "data", "blob", "about"} or parts.hostname in LOOPBACK


@pytest.fixture
def page() -> Iterator["Page"]:
    """A blank page. A request beyond this machine, or an error in a script, fails the test."""
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("no chromium on PATH")
    blocked: list[str] = []
    script_errors: list[str] = []

    def block(route: "Route") -> None:
        blocked.append(route.request.url)
        route.abort()

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        context = browser.new_context(service_workers="block")
        context.route(lambda url: not is_local(url), block)
        opened = context.new_page()
        opened.on("pageerror", lambda error: script_errors.append(str(error)))
        yield opened
        browser.close()
    assert not blocked, f"the page asked the network for {blocked}"
    assert not script_errors, f"the page's scripts failed: {script_errors}"
