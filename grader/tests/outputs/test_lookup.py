"""`mrdojo lookup`, on outputs of every shape."""

import gzip
import json
import shutil

import pytest
from click.testing import CliRunner

from mrdojo.catalog import datasets
from mrdojo.cli import main
from mrdojo.outputs.answers import EXCERPT_CHARACTERS, excerpt

COHERENCE = {"coherence": [1, [[529496, 1]]]}


@pytest.fixture
def lookup(tmp_path, monkeypatch):
    """Runs the command on these records, in a folder that holds a small text, war.txt."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "war.txt").write_bytes(b"War and peace\nwar, war\n")

    def run(records, *arguments):
        pairs = records.items() if isinstance(records, dict) else records
        lines = [f"{json.dumps(key)}\t{json.dumps(value)}\n" for key, value in pairs]
        (tmp_path / "out.txt").write_text("".join(lines))
        return CliRunner().invoke(main, ["lookup", "out.txt", *arguments], catch_exceptions=False)

    return run


def highlighted(text):
    return [text.plain[span.start : span.end] for span in text.spans]


def test_a_gap_comes_with_the_lines_on_each_side(lookup):
    right = lookup({"war": [14, 0]}, "War", "--text", "war.txt").output
    assert "unsaid for 14 bytes" in right and "War and peace" in right and "war, war" in right
    assert (
        "should be on the lines 0 and 9" in lookup({"war": [9, 0]}, "war", "--text=war.txt").output
    )
    assert lookup({"war": [14, 3]}, "war", "--text", "war.txt").output == "war: [14, 3]\n"


def test_a_posting_comes_with_its_line_and_speech(lookup):
    result = lookup(COHERENCE, "Coherence")
    assert result.exit_code == 0
    assert "docno 529496  Coolidge, 1925" in result.output
    assert "sufficient loyalty and coherence, so that" in result.output


def test_a_copy_of_the_corpus_has_speeches_and_an_edited_one_does_not(lookup):
    shutil.copy(datasets.path_of("inaugural"), "copy.txt")
    assert "Coolidge" in lookup(COHERENCE, "coherence", "--text", "copy.txt").output
    longer = lookup(COHERENCE, "coherence", "--text", "inaugural", "--text", "war.txt").output
    assert "loyalty and coherence" in longer
    assert "Coolidge" not in longer


def test_another_text_is_named_with_an_option(lookup):
    assert lookup({"war": [2, [[0, 1], [14, 2]]]}, "war", "--text", "war.txt").output == (
        "war: 3 times, in 2 lines\n"
        "  docno 0  once\n"
        "    War and peace\n"
        "  docno 14  twice\n"
        "    war, war\n"
    )


def test_several_texts_are_numbered_end_to_end(lookup, tmp_path):
    (tmp_path / "more.gz").write_bytes(gzip.compress(b"calm\r\nno no no"))
    result = lookup({"no no": [[29, 2]]}, "no no", "--text", "war.txt", "--text", "more.gz")
    assert "docno 29  twice\n    no no no\n" in result.output


@pytest.mark.parametrize("value", [[1, [[14, 2]]], [[14, 2]], [[0, 1]], [[14, 0.5]]])
def test_docnos_of_another_text_are_noticed(lookup, value):
    output = lookup({"war": value}, "war").output
    assert "do not fit the inaugural addresses" in output
    assert "Washington" not in output


def test_one_term_that_fits_by_chance_does_not_earn_a_speech(lookup):
    records = {"senate": [[0, 1]], "roman": [[0, 1]], "met": [[0, 1]]}
    assert "Washington" not in lookup(records, "senate").output


def test_a_few_wrong_postings_are_pointed_out(lookup):
    records = {"war": [2, [[0, 1], [3, 1], [14, 1]]]}
    output = lookup(records, "war", "--text", "war.txt").output
    assert "The df is 2, but there are 3 postings" in output
    assert "docno 3  once, but no line of the text starts here" in output
    assert "docno 14  once, but the line has 2" in output


def test_weights_are_not_shown_as_counts(lookup):
    output = lookup({"war": [[0, 0.0], [14, 1.38629]]}, "war", "--text", "war.txt").output
    assert "war: in 2 lines" in output
    assert "docno 14  weight 1.386\n" in output


def test_a_count_comes_with_its_rank(lookup):
    records = {"the": 1200, "war": 7, "and": 7, "peace": 1}
    output = lookup(records, "war", "peace").output
    assert output == "war: 7 times (rank 2 of 4)\npeace: once (rank 4 of 4)\n"


def test_a_histogram_is_not_mistaken_for_postings(lookup):
    output = lookup({"listen": [[1, 4], [2, 1]]}, "listen").output
    assert "listen: 6 times, in 5 lines" in output
    assert "█ 4 lines" in output
    assert "docno" not in output


def test_the_text_settles_an_unlikely_histogram(lookup, tmp_path):
    (tmp_path / "long.txt").write_text("war " * 900)
    output = lookup({"war": [[900, 1]]}, "war", "--text", "long.txt").output
    assert "war: 900 times, in 1 line" in output


@pytest.mark.parametrize("terms", [["Often said"], ["instead", "of"], ["adefinost"]])
def test_any_arrangement_of_the_letters_finds_an_anagram_group(lookup, terms):
    output = lookup({"adefinost": [["instead of", 246], ["often said", 3]]}, *terms).output
    assert output.split()[-6:] == ["246", "instead", "of", "3", "often", "said"]


def test_numbers_that_include_zero_are_not_taken_for_counts(lookup):
    assert lookup({"cat": 0, "dog": 3}, "dog").output == "dog: 3\n"


OWN_LOOKUP = """\
from mrdojo.outputs.answers import Answer
from mrdojo.outputs.shapes import Shape

SHAPE = Shape("a docno", lambda value: type(value) is int)
key_for = str.upper

def answer(term, docno, output):
    return Answer(term, f"first seen at {docno}", [output.lines[docno]])
"""


@pytest.mark.slow
def test_a_private_challenge_says_how_its_output_reads_in_a_handout_too(
    lookup, tmp_path, monkeypatch
):
    assert CliRunner().invoke(main, ["new", "first-seen"]).exit_code == 0
    (tmp_path / "challenges/first_seen/lookup.py").write_text(OWN_LOOKUP)
    expected = "war: first seen at 14\n  war, war\n"
    assert lookup({"WAR": 14}, "war", "--text", "war.txt").output == expected
    assert CliRunner().invoke(main, ["init", "handout"]).exit_code == 0
    monkeypatch.chdir(tmp_path / "handout")
    arguments = ["lookup", "../out.txt", "war", "--text", "../war.txt"]
    assert CliRunner().invoke(main, arguments).output == expected


def test_sorted_letters_find_nothing_in_other_outputs(lookup):
    assert lookup({"art": 3}, "rat").exit_code == 1


@pytest.mark.parametrize(
    ("terms", "answer"),
    [
        (["Fear", "itself"], "fear itself: 3 times"),
        (["fear-itself!"], "fear itself: 3 times"),
        (["Peace."], "peace .: twice"),
        (["pizza", "party"], "pizza party: not in this output"),
    ],
)
def test_a_phrase_is_read_as_the_job_would_read_it(lookup, terms, answer):
    assert lookup({"fear itself": 3, "peace .": 2}, *terms).output.startswith(answer)


def test_a_missing_term_exits_with_1_and_a_suggestion(lookup):
    result = lookup(COHERENCE, "coherance", "coherence")
    assert result.exit_code == 1
    assert "coherance: not in this output. Did you mean coherence?" in result.output
    assert "Coolidge" in result.output


def test_the_limit_says_what_it_hides(lookup):
    output = lookup({"war": [[0, 1], [14, 2]]}, "war", "--text", "war.txt", "--limit", "1").output
    assert "docno 14" not in output
    assert "and 1 more" in output


def test_repeated_keys_list_keys_and_unknown_shapes_are_shown_as_they_are(lookup):
    output = lookup([(["a", "b"], {"x": 1}), (["a", "b"], None)], "a b").output
    assert output == 'a b: {"x": 1}\na b: null\n'


def test_markup_and_escape_codes_stay_text(lookup, tmp_path):
    (tmp_path / "odd.txt").write_text("[red]war[/red] \x1b[2J :smile:")
    output = lookup({"war": [[0, 1]]}, "war", "--text", "odd.txt").output
    assert r"[red]war[/red] \x1b[2J :smile:" in output


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [({}, [], "holds no records"), (COHERENCE, ["--text", "absent"], "absent: no such file")],
)
def test_unusable_input_exits_with_2(lookup, records, options, message):
    result = lookup(records, "war", *options)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("line", "term", "matches"),
    [
        ("The party of ART, art's art", "art", ["ART", "art"]),
        ("We, the People", "we the people", ["We, the People"]),
        ("İİ Cafe\u0301 don’t", "café don't", ["Cafe\u0301 don’t"]),
        ("no no no", "no no", ["no no", " no"]),
        ("war", "!", []),
    ],
)
def test_whole_words_are_highlighted_as_written(line, term, matches):
    text = excerpt(line, term)
    assert (text.plain, highlighted(text)) == (line, matches)


@pytest.mark.parametrize(("before", "after"), [(0, 99), (99, 99), (99, 0)])
def test_a_long_line_is_cut_between_words_around_its_match(before, after):
    text = excerpt("peace " * before + "war" + " peace" * after, "war")
    assert highlighted(text) == ["war"]
    assert len(text) <= EXCERPT_CHARACTERS + 2
    assert set(text.plain.strip("…").split()) == {"war", "peace"}
    assert (text.plain.startswith("…"), text.plain.endswith("…")) == (before > 0, after > 0)
