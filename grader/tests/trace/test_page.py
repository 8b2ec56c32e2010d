"""The trace's pages, in Chromium."""

import pytest

from browser import page  # noqa: F401
from mrdojo.catalog import CONTENT
from mrdojo.catalog.challenges import find
from mrdojo.judge.causes import causes_for
from mrdojo.notebook.lab import Lab
from support import COUNTING, HALVING, mrdojo_in_process, write, write_job

pytestmark = pytest.mark.slow

MARKUP = "</td></script><img src=x onerror=alert(1)>"
# The least contrast that any text on the page has with what lies behind it, as WCAG defines it.
LEAST_CONTRAST = """() => {
  const brightness = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((part) => part / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll("body *:not(script)")].map((element) => {
    const style = getComputedStyle(element);
    if (style.opacity !== "1") return 0;
    if (!element.textContent) return Infinity;
    const ratio = brightness(style.color) / brightness(behind(element));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def rows(shown, selector):
    return [" ".join(row.split()) for row in shown.locator(selector).all_text_contents()]


def assert_easy_to_read(shown):
    for scheme, width in ("light", 1280), ("dark", 390):
        shown.emulate_media(color_scheme=scheme)
        shown.set_viewport_size({"width": width, "height": 760})
        assert shown.evaluate(LEAST_CONTRAST) >= 4.5
        assert shown.evaluate("document.documentElement.scrollWidth") == width


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    def opened(*args):
        finished = mrdojo_in_process("trace", *args, "-o", tmp_path / "trace.html", cwd=tmp_path)
        assert finished.exit_code == 0, finished.output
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
        return rows(shown, f"section.{phase} tr.lit")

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
    [answer] = rows(shown, "section.answer tr.linked")
    assert '"adefinost"' in answer
    # The phrases that meet it in step 2 are not on its trail, and only its own key is lit.
    assert all("often said" in row.lower() for row in rows(shown, "tr.lit, tr.linked"))
    assert all(row.startswith('"often said"') for row in rows(shown, "section.map tr.lit"))
    assert_easy_to_read(shown)


def test_a_line_is_followed_and_a_reload_keeps_the_place(show, tmp_path):
    shown = show(write_job(tmp_path, COUNTING), write(tmp_path / "in", "a b\n!\nb\n"))
    assert rows(shown, "section.map tr.nothing") == ["nothingfor docno 4"]
    shown.locator("section.splits tr", has_text="a b").press("Enter")
    shown.get_by_text("Next →").click()
    shown.keyboard.press("Enter")
    shown.get_by_text("← Back").click()
    shown.reload()
    assert shown.locator("section.current h2").inner_text() == "Map"
    assert rows(shown, "section.map tr.lit") == ['"a" 1', '"b" 1']


def test_the_trail_leads_to_a_dropped_record(show):
    job = CONTENT / "solutions/mistakes/ngram_counts/threshold_in_combiner.py"
    shown = show("ngram-counts", "--job", job, "--failure", 1)
    shown.locator("#trail button").click()
    assert shown.locator("section.current h2").inner_text() == "Combine"
    dropped = rows(shown, "tr.marked")
    assert dropped and all("nothing" in row for row in dropped)
    assert rows(shown, "section.splits tr.lit") and rows(shown, "section.answer tr.lit")
    assert any(
        cause.hint in rows(shown, "#cause")[0] and cause.mend in rows(shown, "#cause")[0]
        for cause in causes_for(find("ngram-counts")).values()
    )
    assert_easy_to_read(shown)


def test_no_number_is_broken_across_lines(show, tmp_path):
    body = "def mapper(self, _, line):\n    yield 10**20, [n / 7 for n in range(1, 7)]"
    shown = show(write_job(tmp_path, body), write(tmp_path / "in", "a\n"))
    shown.keyboard.press("End")
    for width in 1280, 700, 390:
        shown.set_viewport_size({"width": width, "height": 760})
        numbers = shown.locator("section.current td .whole")
        assert numbers.evaluate_all("all => all.map(n => n.getClientRects().length)") == [1] * 7


def test_an_audit_calls_neither_answer_right(page, tmp_path):  # noqa: F811
    body = "def mapper(self, _, line):\n    yield 'k', line\n"
    body += "def reducer(self, key, lines):\n    yield key, next(lines)"
    job, text = write_job(tmp_path, body), write(tmp_path / "in", "a\nb\nc\n")
    finished = mrdojo_in_process("audit", job, text, "--html", "fault.html", cwd=tmp_path)
    page.goto((tmp_path / "fault.html").as_uri())
    page.keyboard.press("End")
    assert "cannot tell which of them is right" in page.locator("#caption").inner_text()
    assert "answer is right" not in page.content() and "✗" not in page.content()
    _, mend = rows(page, "#cause p")
    assert mend.removeprefix("To mend it: ") in " ".join(finished.stdout.split())


def test_a_loop_has_a_chart_and_a_trail_across_the_rounds_left_out(show, tmp_path):
    shown = show(write_job(tmp_path, HALVING), write(tmp_path / "in", "32\n5\n"))
    shown.locator("summary").last.click()
    assert rows(shown, "details[open] th[scope=row]") == list("123456")
    shown.locator("section.current tr", has_text="32").click()
    shown.locator("nav .step").last.click()
    [last] = rows(shown, "section.current tr.lit")
    assert last.startswith("1 ")
    assert_easy_to_read(shown)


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


def test_a_trace_in_a_notebook_can_be_stepped_through(page, tmp_path):  # noqa: F811
    job = write_job(tmp_path, COUNTING.replace("sum(counts)", "1"))
    page.set_content(Lab("word-count").trace(str(job))._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#trail button").click()
    assert frame.locator("section.current h2").inner_text() == "Answer"
    frame.get_by_text("← Back").click()
    assert frame.locator("section.current h2").inner_text() == "Reduce"


def test_the_flow_draws_edges_and_loads_to_scale(show):
    shown = show("word-count", "--solution", "--full")

    def height(edge):
        return shown.locator(f".edge.{edge} .pipe i").bounding_box()["height"]

    assert "135,596 records" in shown.locator(".edge.mapped").inner_text()
    assert height("mapped") > height("input") > 2 * height("shuffled")
    assert shown.locator(".bar").count() == 4
    assert rows(shown, ".chart tr")[0] == "TaskInputTimeMemory"
    assert_easy_to_read(shown)
