"""Draws the pictures of the README and the docs, from what mrdojo really prints and writes.

Run `python docs/images/draw.py` on Linux after a change to that. It needs Playwright and Chromium.
"""

import html
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from mrdojo.catalog.gallery import as_one_file

IMAGES = Path(__file__).resolve().parent
SOLUTIONS = IMAGES.parent.parent / "solutions"
MISTAKES = SOLUTIONS / "mistakes"
MRDOJO = [sys.executable, "-m", "mrdojo"]
QUIET_SECONDS = 10  # This long without output means that a check is over.
CLEAR_SCREEN = "\x1b[2J"
STYLE = """
body { margin: 0; width: fit-content; padding: 4px 12px; background: white }
p { margin: 12px 0 6px; font: bold 19px sans-serif }
pre { margin: 0 0 8px; padding: 12px; background: #f4f5f7; font: 15px/1.4 "DejaVu Sans Mono" }
.s1 { font-weight: bold } .s2 { color: #666 } .s31 { color: #a11 } .s32 { color: #172 }
"""


@contextmanager
def terminal(folder: Path, *args: str) -> Iterator[int]:
    """Run mrdojo in a terminal of its own, and give the end of it that can be read."""
    ours, theirs = pty.openpty()
    with subprocess.Popen([*MRDOJO, *args], cwd=folder, stdin=theirs, stdout=theirs) as process:
        try:
            yield ours
        finally:
            process.terminate()


def screen(output: int) -> str:
    """What the terminal shows once it has gone quiet."""
    printed = b""
    while select.select([output], [], [], QUIET_SECONDS if printed else 60)[0]:
        printed += os.read(output, 4096)
    return printed.decode().replace("\r", "").rpartition(CLEAR_SCREEN)[2].rstrip()


def as_html(text: str) -> str:
    """A terminal's text, with its colours."""
    spans, styles = [], []
    for piece in re.split(r"(\x1b\[[\d;?]*[A-Za-z])", text):
        if piece == "\x1b[0m":
            styles = []
        elif not piece.startswith("\x1b"):
            spans.append(f'<span class="{" ".join(styles)}">{html.escape(piece)}</span>')
        elif piece.endswith("m"):
            styles.append(f"s{piece[2:-1]}")
    return f"<pre>{''.join(spans)}</pre>"


def first_minutes(dojo: Path) -> str:
    job = dojo / "challenges/word_count/word_count.py"
    with terminal(dojo, "watch") as output:
        before = screen(output)
        job.write_text(re.sub(r"raise .*", "yield word, 1", job.read_text()))
        after = screen(output)
    return (
        f"<p>1. Run mrdojo watch</p>{as_html(before)}"
        f"<p>2. Change the line to <code>yield word, 1</code> and save</p>{as_html(after)}"
    )


def failure(dojo: Path) -> str:
    job = dojo / "challenges/inverted_index/inverted_index.py"
    job.write_bytes(as_one_file(MISTAKES / "inverted_index/unsorted_postings.py"))
    with terminal(dojo, "check", "inverted-index") as output:
        return as_html(f"$ mrdojo check inverted-index\n{screen(output)}")


def mrdojo(folder: Path, *args: object) -> None:
    subprocess.run([*MRDOJO, *map(str, args)], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def draw_charts(dojo: Path) -> None:
    job = dojo / "challenges/word_count/word_count.py"
    job.write_bytes(as_one_file(MISTAKES / "word_count/no_combiner.py"))
    forecast = ["--size", "800GB", "--machines", 20]
    mrdojo(dojo, "cost", "word-count", *forecast, "-o", IMAGES / "forecast.png")
    inputs = ["inaugural", "--phrases", "phrases"]
    mrdojo(dojo, "run", SOLUTIONS / "phrase_search.py", *inputs, "-q", "-o", "found.txt")
    mrdojo(dojo, "plot", "phrase-search", "found.txt", "-o", IMAGES / "phrase-search.png")


def draw_trace(dojo: Path, page: Page) -> None:
    job = MISTAKES / "ngram_counts/threshold_in_combiner.py"
    mrdojo(dojo, "trace", "ngram-counts", "--job", job, "--failure", 1, "-o", "trace.html")
    page.goto((dojo / "trace.html").as_uri())
    page.get_by_role("button", name="The two runs differ").click()
    page.screenshot(path=IMAGES / "trace.png", animations="disabled")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        dojo = Path(folder, "dojo")
        mrdojo(Path(folder), "init", dojo)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(device_scale_factor=1.5)
        for name, draw in {"first-minutes.png": first_minutes, "failure.png": failure}.items():
            page.set_content(f"<!doctype html><style>{STYLE}</style>{draw(dojo)}")
            page.locator("body").screenshot(path=IMAGES / name)
        draw_trace(dojo, browser.new_page(viewport={"width": 1100, "height": 630}))
        draw_charts(dojo)


if __name__ == "__main__":
    main()
