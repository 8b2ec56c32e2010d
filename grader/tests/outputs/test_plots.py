"""Each challenge's picture: what it shows, and what it does with awkward output."""

import json
from xml.etree import ElementTree

import matplotlib
import pytest
from click.testing import CliRunner
from matplotlib.text import Text

from mrdojo.catalog.challenges import find
from mrdojo.cli import main
from mrdojo.errors import UserError
from mrdojo.outputs.charts import View
from mrdojo.outputs.plots import figure_for, save_plot

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

# The smallest value that each challenge's output can have.
VALUES = {
    "anagram-groups": [["ab", 0], ["ba", 0]],
    "flight-delays": [1, 0.0],
    "inverted-index": [1, [[0, 1]]],
    "longest-silence": [1, 0],
    "next-word": 1.0,
    "ngram-counts": 1,
    "pagerank": 0.0,
    "phrase-search": [[0, 1]],
    "reduce-side-join": 1,
    "stopword-join": 1,
    "tf-histograms": [[1, 1]],
    "tf-idf": [[0, 0.0]],
    "top-words": 1,
    "word-count": 1,
    "word-ladder": 0,
}


def keyed(challenge, records):
    """The records with keys of the challenge's own kind."""
    if challenge == "next-word":
        return {(key, key): value for key, value in records.items()}
    return records


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_text()]


def bars(axes):
    """The name and length of each bar of a ranked chart, from the top down."""
    names = [label.get_text() for label in axes.get_yticklabels()]
    return list(zip(names, (bar.get_width() for bar in axes.patches), strict=True))


@pytest.fixture
def war(tmp_path):
    """A view whose text is two short lines."""
    (tmp_path / "war.txt").write_bytes(b"the war and the peace\nthe war\n")
    return View(text=[str(tmp_path / "war.txt")])


@pytest.mark.slow
@pytest.mark.parametrize("challenge", VALUES)
def test_awkward_keys_stay_text_and_raise_no_warning(challenge, tmp_path, war):
    keys = [r"$\oops$", "<b>&", "中文 हिन्दी", "\x1b\n\ud800\uffff", "W" * 500, ""]
    records = keyed(challenge, dict.fromkeys(keys, VALUES[challenge]))
    if challenge == "anagram-groups":
        records = {key: [[key, 2], ["other", 1]] for key in keys}
    save_plot(find(challenge), records, tmp_path / "plot.svg", war)
    shown = "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert all(key in shown for key in keys[:3])
    assert "W" * 100 not in shown


@pytest.mark.slow
@pytest.mark.parametrize("challenge", VALUES)
def test_the_smallest_output_can_be_drawn_as_shares(challenge, tmp_path, war):
    view = View(top=1, shares=True, text=war.text)
    records = keyed(challenge, {"peace": VALUES[challenge]})
    save_plot(find(challenge), records, tmp_path / "plot.png", view)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.parametrize("challenge", VALUES)
def test_a_value_of_the_wrong_shape_is_quoted(challenge):
    wrong = ["7", True, -1, 10**400, None, [], [[1]], [1, []], [[0, float("nan")]], {"a": 1}]
    for value in wrong:
        records = keyed(challenge, {"fine": VALUES[challenge], "odd": value})
        with pytest.raises(UserError, match="the value of .*'odd'.* is .* but should be"):
            figure_for(find(challenge), records)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "nothing to draw"),
        ([(["of", "the"], 1)], "should be a string"),
        ([("war", 1), ("war", 2)], "'war' has more than one record"),
    ],
)
def test_unusable_records_leave_an_earlier_picture_alone(tmp_path, records, message):
    (tmp_path / "plot.png").write_bytes(b"earlier")
    with pytest.raises(UserError, match=message):
        save_plot(find("word-count"), records, tmp_path / "plot.png")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_ngrams_are_ranked_as_counts_or_as_shares_of_all():
    records = {"b b": 10, "c c": 25, "a a": 10, "d d": 5}
    counts = figure_for(find("ngram-counts"), records, View(top=2)).axes[0]
    shares = figure_for(find("ngram-counts"), records, View(top=2, shares=True)).axes[0]
    assert bars(counts) == [("c c", 25), ("a a", 10)]
    assert [mark.get_text() for mark in counts.texts] == ["25", "10"]
    assert [mark.get_text() for mark in shares.texts] == ["50%", "20%"]


def test_each_term_has_its_own_histogram():
    records = {"listen": [[1, 4], [2, 1]], "war": [[1, 101], [7, 1]]}
    drawn = {
        axes.get_title("left"): [[round(b.get_center()[0]), b.get_height()] for b in axes.patches]
        for axes in figure_for(find("tf-histograms"), records).axes
    }
    assert drawn == {"“war” in 102 lines": records["war"], "“listen” in 5 lines": records["listen"]}


def test_words_are_shown_before_and_after_the_stop_list(war):
    before, after = figure_for(find("stopword-join"), {"war": 2, "peace": 1}, war).axes
    assert bars(before) == [("the", 3), ("war", 2), ("and", 1), ("peace", 1)]
    assert bars(after) == [("war", 2), ("peace", 1)]


def test_the_text_before_the_stop_list_defaults_to_the_inaugural_addresses():
    before, _ = figure_for(find("stopword-join"), {"government": 594}).axes
    assert bars(before)[0] == ("the", 10_082)


@pytest.mark.parametrize("challenge", ["stopword-join", "reduce-side-join"])
def test_counts_from_another_text_are_not_compared_with_it(challenge, war):
    shown = texts(figure_for(find(challenge), {"war": 50, "rain": 9}, war))
    assert any("--text" in text for text in shown)
    assert "the" not in shown


@pytest.mark.parametrize(
    ("challenge", "value_at", "sign"),
    [
        ("inverted-index", lambda docno: [1, [[docno, 1]]], "year"),
        ("phrase-search", lambda docno: [[docno, 1]], "year"),
        ("tf-idf", lambda docno: [[docno, 7.3]], "7.3   Coolidge, 1925"),
    ],
)
def test_speeches_are_named_only_when_the_docnos_are_theirs(challenge, value_at, sign):
    assert sign in texts(figure_for(find(challenge), {"coherence": value_at(529496)}))
    assert sign not in texts(figure_for(find(challenge), {"pizza": value_at(529496)}))
    assert sign not in texts(figure_for(find(challenge), {"coherence": value_at(529497)}))


def test_a_phrase_is_placed_at_the_year_of_its_speech():
    timeline, _ = figure_for(find("phrase-search"), {"fear itself": [[562979, 1]]}).axes
    assert timeline.collections[0].get_offsets().tolist() == [[1933, 0]]


def test_anagram_pairs_are_ranked_by_their_rarer_phrase():
    records = {"eht": [["the", 900], ["het", 2]], "aehrt": [["earth", 28], ["heart", 18]]}
    pairs = figure_for(find("anagram-groups"), records, View(top=1)).axes[0]
    assert [mark.get_text() for mark in pairs.texts] == ["earth  28", "18  heart"]


def test_the_same_records_give_the_same_file_whatever_the_users_settings(tmp_path):
    records = [("a", [[1, 2]]), ("b", [[2, 2]])]
    save_plot(find("tf-histograms"), records, tmp_path / "one.pdf")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        save_plot(find("tf-histograms"), records[::-1], tmp_path / "two.PDF")
        assert matplotlib.rcParams["font.size"] == 30
    assert (tmp_path / "one.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "one.pdf").read_bytes() == (tmp_path / "two.PDF").read_bytes()


@pytest.fixture
def plot(tmp_path, monkeypatch, war):
    """Runs the command in a folder that holds war.txt and its counts, out.txt."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.txt").write_text(f"{json.dumps('war')}\t2\n{json.dumps('peace')}\t1\n")
    return lambda *arguments: CliRunner().invoke(main, ["plot", *arguments], catch_exceptions=False)


def test_the_command_names_the_picture_after_the_challenge(plot, tmp_path):
    assert plot("word_count", "out.txt").output == "Saved word-count.png\n"
    assert (tmp_path / "word-count.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_passes_its_options_on(plot, tmp_path):
    plot("stopword-join", "out.txt", "-o", "new/a.svg", "--top=1", "--shares", "--text=war.txt")
    shown = set(ElementTree.parse(tmp_path / "new/a.svg").getroot().itertext())
    assert {"the", "43%", "war", "67%"} <= shown
    assert "peace" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["word-count", "absent.txt"], "absent.txt: no such file"),
        (["word-count", "war.txt"], "war.txt, line 1"),
        (["word-count", "out.txt", "-o", "plot.gif"], ".png, .svg or .pdf"),
        (["word-count", "out.txt", "--top", "0"], "--top"),
        (["inverted-index", "out.txt"], "output of another challenge"),
        (["no-such-challenge", "out.txt"], "no-such-challenge"),
    ],
)
def test_the_command_explains_bad_input(plot, arguments, message):
    result = plot(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr
