"""The finder's page, served by the real command and used in Chromium."""

import json
import subprocess
import sys

import pytest

from browser import page  # noqa: F401
from mrdojo.explore.anagrams import build_index

# ruff: noqa: F811 (a test names the imported fixture again to ask for it)

pytestmark = pytest.mark.slow

MARKUP = '"><b>bold</b><script>document.title="x"</script>'
GROUPS = [
    [["the classroom", 200245], ["schoolmaster", 26043]],
    [[MARKUP, 2], ["plain", 1]],
    *([[f"row {n}", 500], [f"other {n}", n]] for n in range(60)),
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    pytest.importorskip("flask", reason="the web extra is not installed")
    folder = tmp_path_factory.mktemp("finder")
    (folder / "groups.tsv").write_text("".join(f'"k"\t{json.dumps(g)}\n' for g in GROUPS))
    build_index(folder / "groups.tsv", folder / "anagrams.db")
    command = [sys.executable, "-m", "mrdojo", "anagrams", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.terminate()


def press_enter(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.wait_for_selector("[name=left]:focus")


def test_searching_and_paging_by_keyboard(page, address):
    assert address.startswith("http://127.0.0.1:")
    page.goto(address)
    page.wait_for_selector("[name=left]:focus")
    assert page.locator("td.left").first.inner_text() == "the classroom"

    page.keyboard.type("other")
    page.keyboard.press("Tab")
    page.keyboard.type("row")
    press_enter(page)
    assert page.locator("td.left").count() == 50
    assert page.locator("td.left mark").first.inner_text() == "other"

    for _ in ("right box", "button", "next page"):
        page.keyboard.press("Tab")
    press_enter(page)
    assert page.locator("td.right").all_inner_texts() == [f"row {n}" for n in range(9, -1, -1)]
    assert page.locator("nav a").all_inner_texts() == ["← Previous"]


def test_text_stays_text_and_problems_are_explained(page, address):
    page.goto(address)
    page.fill("[name=left]", MARKUP)
    press_enter(page)
    assert page.input_value("[name=left]") == MARKUP
    assert page.locator("td.left").all_inner_texts() == [MARKUP]
    assert page.locator("b, script").count() == 0

    with page.expect_navigation():
        page.click("td.right a")
    assert page.input_value("[name=left]") == '"plain"'

    assert page.goto(address + "?left=<*>").status == 400
    assert page.get_by_role("alert").inner_text() == "'<*>' has no words to search for"
    page.goto(address + "?left=absent")
    assert "No pairs match" in page.get_by_role("status").inner_text()
