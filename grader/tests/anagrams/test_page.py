"""The finder's page, served by the real command and used in Chromium."""

import json
import subprocess
import sys

import pytest

from browser import page  # noqa: F401
from mrdojo.anagrams import build_index

# ruff: noqa: F811 (a test names the imported fixture again to ask for it)

pytestmark = pytest.mark.slow

MARKUP = '"><b>bold</b><script>document.title="x"</script>'
GROUPS = [
    [["the classroom", 200245], ["schoolmaster", 26043]],
    [["government loan", 900], ["long narrativement", 800]],
    [["Donaudampfschifffahrtsgesellschaftskapitän", 1], ["well-meant", 1]],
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
    assert page.locator("td.left a").first.inner_text() == "the classroom"

    page.keyboard.type("other")
    page.keyboard.press("Tab")
    page.keyboard.type("row")
    press_enter(page)
    assert page.locator("td.left a").count() == 50
    assert page.locator("td.left mark").first.inner_text() == "other"

    for _ in ("right box", "button", "next page"):
        page.keyboard.press("Tab")
    press_enter(page)
    assert page.locator("td.right a").all_inner_texts() == [f"row {n}" for n in range(9, -1, -1)]
    assert page.locator("nav").all_inner_texts() == ["← Previous"] * 2


def test_new_typing_replaces_the_last_search(page, address):
    page.goto(address)
    page.wait_for_selector("[name=left]:focus")
    for word in "classroom", "loan":
        page.keyboard.type(word)
        press_enter(page)
        assert page.input_value("[name=left]") == word
    assert page.locator("td.left a").all_inner_texts() == ["government loan"]


def test_text_stays_text_and_problems_are_explained(page, address):
    page.goto(address)
    page.fill("[name=left]", MARKUP)
    press_enter(page)
    assert page.input_value("[name=left]") == MARKUP
    assert page.locator("td.left a").all_inner_texts() == [MARKUP]
    assert page.locator("b, main script").count() == 0

    with page.expect_navigation():
        page.click("td.right a")
    assert page.input_value("[name=left]") == '"plain"'

    assert page.goto(address + "?left=<*>").status == 400
    assert page.get_by_role("alert").inner_text() == "'<*>' has no words to search for"
    page.goto(address + "?left=absent")
    assert "No pairs match" in page.get_by_role("status").inner_text()


@pytest.mark.parametrize("width", [390, 1280])
def test_no_word_is_cut_and_the_page_never_scrolls_sideways(page, address, width):
    page.set_viewport_size({"width": width, "height": 800})
    for search, fits in [("?left=government", True), ("?left=well", width > 390)]:
        page.goto(address + search)
        lines = page.eval_on_selector_all(".word", "all => all.map(w => w.getClientRects().length)")
        assert set(lines) == {1}
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.eval_on_selector(".pairs", "p => p.scrollWidth == p.clientWidth") == fits


def test_back_restores_the_search_and_the_place(page, address):
    page.goto(address + "?left=row")
    assert page.title() == "row · Anagram finder"
    page.fill("[name=left]", "classroom")
    press_enter(page)
    page.go_back()
    assert (page.input_value("[name=left]"), page.inner_text("h2")) == ("row", "row")

    phrase = page.locator("td.right a").last
    phrase.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    with page.expect_navigation():
        phrase.click()
    page.go_back()
    page.wait_for_function("place => scrollY == place", arg=place)
    assert place > 500

    # This is how a browser brings back a page that it has kept whole.
    page.fill("[name=left]", "typed later")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    assert page.input_value("[name=left]") == "row"


def test_a_phrase_looks_like_a_link_and_is_reached_by_tab(page, address):
    page.goto(address + "?left=classroom")
    page.wait_for_selector("[name=left]:focus")
    assert "200,245 times" in page.inner_text("td.left") and "how often" in page.inner_text(
        "#about"
    )
    for _ in ("right box", "button", "left phrase", "right phrase"):
        page.keyboard.press("Tab")
    assert (
        page.evaluate("getComputedStyle(document.activeElement).textDecorationLine") == "underline"
    )
    press_enter(page)
    assert page.title() == '"schoolmaster" · Anagram finder'


def test_there_is_always_a_way_on(page, address):
    for search, offered in [
        ("?left=absent", []),
        ("?left=row absent", ["Only row", "Only absent"]),
        ('?left="row"&right=other', ["Without the quotes", 'Only "row"', "Only other"]),
    ]:
        page.goto(address + search)
        assert "only phrases that are in the index" in page.get_by_role("status").inner_text()
        assert page.locator("li a").all_inner_texts() == [*offered, "All pairs"]
    with page.expect_navigation():
        page.get_by_text("Without the quotes").click()
    assert page.locator("td.left").count() == 50

    for wanted in (3, 5000):
        page.goto(f"{address}?left=row&page={wanted}")
        assert f"no page {wanted}" in page.get_by_role("status").inner_text()
        assert page.title() == "row, page 2 · Anagram finder"
        assert page.locator("td.left").count() == 10
