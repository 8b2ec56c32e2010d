"""The trace's pages, in Chromium."""

import pytest

from browser import page  # noqa: F401
from support import COUNTING, mrdojo, write, write_job

pytestmark = pytest.mark.slow

MARKUP = "</td></script><img src=x onerror=alert(1)>"


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    def opened(*args):
        finished = mrdojo("trace", *args, "-o", tmp_path / "trace.html", cwd=tmp_path)
        assert finished.returncode == 0, finished.stderr
        page.goto((tmp_path / "trace.html").as_uri())
        return page

    return opened


def test_the_keys_step_through_the_phases_and_follow_a_key(show, tmp_path):
    shown = show(write_job(tmp_path, COUNTING), write(tmp_path / "in", "a b\nb\nc\n"))
    title = shown.locator("section.current h2")
    for expected in "Splits", "Map", "Partition", "Sort and group", "Reduce", "Reduce":
        assert title.inner_text() == expected
        shown.keyboard.press("ArrowRight")
    shown.keyboard.press("ArrowLeft")
    assert title.inner_text() == "Sort and group"

    def lit(phase):
        rows = shown.locator(f"section.{phase} tr.lit").all_text_contents()
        return [" ".join(row.split()) for row in rows]

    shown.keyboard.press("ArrowDown")
    shown.keyboard.press("ArrowDown")
    assert lit("splits") == ["0 a b", "4 b"]
    assert lit("map") == ['"b" 1', '"b" 1'] and lit("reduce") == ['"b" 2']
    shown.keyboard.press("Escape")
    assert lit("map") == []
    shown.locator("section.group tr", has_text='"c"').click()
    assert lit("splits") == ["6 c"]


def test_a_key_is_followed_into_the_next_step(show):
    shown = show("anagram-groups", "--solution")
    shown.locator("#keys button", has_text='"often said"').click()
    [answer] = shown.locator("section.answer tr.lit").all_text_contents()
    assert '"adefinost"' in answer


@pytest.mark.parametrize("options", [[], ["--full"]])
def test_markup_in_a_record_stays_text(show, options, tmp_path):
    body = """
    def mapper(self, _, line):
        print(line)
        self.increment_counter(line, line)
        yield line, line
    def reducer(self, line, lines):
        yield line, list(lines)
    """
    shown = show(write_job(tmp_path, body), write(tmp_path / "<b>", MARKUP), *options)
    assert MARKUP in shown.locator("body").text_content()
    assert shown.locator("h1").inner_text() == "job.py on <b>"
    assert shown.locator("img").count() == 0


def test_the_flow_draws_edges_and_loads_to_scale(show):
    shown = show("word-count", "--solution", "--full")

    def height(edge):
        return shown.locator(f".edge.{edge} .pipe i").bounding_box()["height"]

    assert "135,596 records" in shown.locator(".edge.mapped").inner_text()
    assert height("mapped") > height("input") > 2 * height("shuffled")
    assert shown.locator(".bar").count() == 4
