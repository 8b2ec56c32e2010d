"""`words`, `tokens` and `ngram_row`, against their definitions."""

import sys
from unicodedata import category, normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrdojo.job import InputError, ngram_row, tokens, words

repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=200)

# Dense in the cases that matter: apostrophes, marks, odd case rules, odd digits and odd spaces.
AWKWARD = (
    "'''’’‘ʼ-_.,!«»、।$+  \t\n\x00\x1c\xa0\u200d\u0301\u0338aeZ9²½Ⅳ٣İßΣσǅЖאبहि्ก้中한\u1100\u1161🙂"
)
texts = st.text(AWKWARD, max_size=20) | st.text(max_size=20) | st.text("ab1'-_ .Z", max_size=20)


def in_word(character):
    return category(character).startswith(("L", "M", "Nd"))


def defined_tokens(text):
    """The definition, read one character at a time."""
    text = normalize("NFC", text.lower()).replace("’", "'")
    found, word = [], ""
    for character, following in zip(text + " ", text[1:] + "  ", strict=False):
        if in_word(character) or (character == "'" and word and in_word(following)):
            word += character
            continue
        if word:
            found.append(word)
        if category(character).startswith("P"):
            found.append(character)
        word = ""
    return found


def defined_words(text):
    return [token for token in defined_tokens(text) if in_word(token[0])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("Starcross'd STARCROSS’D", "starcross'd starcross'd"),
        ("'tis the dogs' rock'n'roll a''b", "tis the dogs rock'n'roll a b"),
        ("well-known snake_case 1776 3.14", "well known snake case 1776 3 14"),
        ("Café cafe\u0301", "café café"),
        ("x² ½ Ⅳ ٣٤", "x ٣٤"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("ΟΔΟΣ, Привет", "οδος привет"),
        ("שָׁלוֹם، مرحبا", "שָׁלוֹם مرحبا"),
        ("你好，世界。ไม่ใช่", "你好 世界 ไม่ใช่"),
        ("\u1112\u1161\u11ab", "한"),
        ("Straße", "straße"),
        ("a\xa0b🙂c\x00d", "a b c d"),
    ],
)
def test_words_examples(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't stop; go on...", "don't stop ; go on . . ."),
        ("'tis ‘so’", "' tis ‘ so '"),
        ("a''b c-d_e", "a ' ' b c - d _ e"),
        ("$5 + 6%", "5 6 %"),
        ("¿Qué? 你好。", "¿ qué ? 你好 。"),
    ],
)
def test_tokens_examples(text, expected):
    assert tokens(text) == expected.split()


@repeatable
@given(texts)
def test_words_and_tokens_match_their_definitions(text):
    assert words(text) == defined_words(text)
    assert tokens(text) == defined_tokens(text)


def test_the_characters_of_every_script_match_the_definitions():
    # Ideographs, Hangul and unassigned characters come in long, uniform runs: a sample will do.
    codes = [*range(0x3400), *range(0x3400, sys.maxunicode, 101)]
    text = " ".join(f"a{chr(code)}'b" for code in codes)
    assert tokens(text) == defined_tokens(text)
    assert words(text) == defined_words(text)


def test_each_ascii_character_matches_on_the_ascii_fast_path():
    for character in map(chr, range(128)):
        text = f"{character}a{character}B'{character} {character}"
        assert words(text) == defined_words(text)


@repeatable
@given(texts)
def test_a_phrase_of_words_reads_back_as_those_words(text):
    assert words(" ".join(words(text))) == words(text)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Often said\t1984\t12\t10\t9", ("Often said", 12)),
        ("Often said\t1984\t12\t9", ("Often said", 12)),
        ("Often said\t1984,12,9\t1985,30,2", ("Often said", 42)),
        ("Often said\t12", ("Often said", 12)),
        ("1984\t1984", ("1984", 1984)),
        ('run_VERB " ,\t1000\t0\t0', ('run_VERB " ,', 0)),
        ("word\t2100,5,1", ("word", 5)),
        ("word\t7\t\t\r\n", ("word", 7)),
    ],
)
def test_ngram_row_examples(row, expected):
    assert ngram_row(row) == expected


counts = st.integers(0, 10**15)
years = st.integers(1000, 2100)
ngrams = st.lists(st.text("aZé9,_'\"中", min_size=1), min_size=1, max_size=5).map(" ".join)


@repeatable
@given(ngrams, st.lists(st.tuples(years, counts, counts), min_size=1, max_size=4))
def test_all_four_layouts_give_the_match_count(ngram, yearly):
    year, matches, volumes = yearly[0]
    assert ngram_row(f"{ngram}\t{year}\t{matches}\t{volumes + 1}\t{volumes}") == (ngram, matches)
    assert ngram_row(f"{ngram}\t{year}\t{matches}\t{volumes}") == (ngram, matches)
    assert ngram_row(f"{ngram}\t{matches}") == (ngram, matches)
    columns = [",".join(map(str, entry)) for entry in yearly]
    assert ngram_row("\t".join([ngram, *columns])) == (ngram, sum(entry[1] for entry in yearly))


@pytest.mark.parametrize(
    "row",
    [
        "",
        "just prose",
        "word 12",
        "\t12",
        " \t12",
        "word\t",
        "word\tmany",
        "word\t-3",
        "word\t1.5",
        "word\t1_000",
        "word\t٣",
        "word\t1984\t12",
        "word\t999\t12\t9",
        "word\t2101\t12\t9",
        "word\t1984\t12\tx",
        "word\t1984\t1\t2\t3\t4",
        "word\t1984,12",
        "word\t1984,12,9\t3000,1,1",
        "word\t1984,12,9\t12",
    ],
)
def test_a_bad_row_is_an_error_that_quotes_it(row):
    with pytest.raises(InputError, match="is not an ngram row") as error:
        ngram_row(row)
    assert repr(row) in str(error.value)


def test_a_huge_bad_row_is_quoted_briefly():
    with pytest.raises(InputError) as error:
        ngram_row("word\t" + "9" * 100_000)
    assert len(str(error.value)) < 500
