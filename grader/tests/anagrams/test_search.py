"""What the finder finds, and in which order."""

import json
from dataclasses import astuple
from itertools import combinations, count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrdojo.anagrams import Query, build_index, search
from mrdojo.errors import UserError
from mrdojo.job import words


def index_of(groups, folder):
    output, index = Path(folder, "groups.tsv"), Path(folder, "anagrams.db")
    output.write_text("".join(f'"key"\t{json.dumps(list(group.items()))}\n' for group in groups))
    build_index(output, index)
    return index


def found(index, left="", right="", exact=False, page=1):
    results = search(index, Query.parse(left, right, exact), page)
    return [(pair.left, pair.right) for pair in results.pairs]


def every_page(index, query):
    for page in count(1):
        results = search(index, query, page)
        assert results.pairs or page == 1
        yield from map(astuple, results.pairs)
        if not results.more:
            return


def brute_force(groups, left, right, exact):
    def fits(asked, phrase):
        if exact and asked:
            return words(asked) == words(phrase)
        return set(words(asked)) <= set(words(phrase))

    ranked = []
    for group in groups:
        by_count = sorted((-n, phrase) for phrase, n in group.items())
        for commoner, rarer in combinations(by_count, 2):
            for (_, one), (_, other) in (commoner, rarer), (rarer, commoner):
                if fits(left, one) and fits(right, other):
                    shares = bool(set(words(one)) & set(words(other)))
                    shown = one, group[one], other, group[other], shares
                    ranked.append(((shares, rarer, commoner), shown))
                    break
    return [(rank, *shown) for rank, (_, shown) in enumerate(sorted(ranked), 1)]


WORDS = st.sampled_from(["a", "b", "ab", "OR", "or", "é", "e\u0301", "e", "कि", "क", "a'b", "𝐚"])
PHRASES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
GROUPS = st.lists(st.dictionaries(PHRASES, st.integers(0, 4), min_size=2, max_size=8), min_size=1)
SIDES = st.just("") | WORDS | PHRASES


@pytest.mark.slow
@settings(max_examples=80, derandomize=True, database=None, deadline=None)
@given(
    groups=GROUPS,
    queries=st.lists(st.tuples(SIDES, SIDES, st.booleans()), min_size=4, max_size=4),
    most_paired=st.sampled_from([1, 4, 32]),
    page_size=st.sampled_from([3, 50]),
)
def test_agrees_with_brute_force(groups, queries, most_paired, page_size):
    one, other, *_ = groups[0]
    sure_to_match = [("", "", False), (one, other, True), ("", words(one)[0], False)]
    with (
        TemporaryDirectory() as folder,
        patch("mrdojo.anagrams.build.MOST_PHRASES_PAIRED", most_paired),
        patch("mrdojo.anagrams.results.PAGE_SIZE", page_size),
    ):
        index = index_of(groups, folder)
        for query in queries + sure_to_match:
            assert list(every_page(index, Query.parse(*query))) == brute_force(groups, *query)


@pytest.mark.slow
@settings(max_examples=50, derandomize=True, database=None, deadline=None)
@given(st.lists(st.text().filter(words), min_size=2, max_size=2, unique=True))
def test_any_text_finds_itself(phrases):
    with TemporaryDirectory() as folder:
        index = index_of([dict.fromkeys(phrases, 1)], folder)
        assert [set(pair) for pair in found(index, *phrases, exact=True)] == [set(phrases)]


def test_pairs_are_ranked_one_by_one(tmp_path):
    groups = [{"the form": 900, "the from": 800, "thermof": 1}, {"listen": 7, "silent": 5}]
    assert found(index_of(groups, tmp_path)) == [
        ("listen", "silent"),
        ("the form", "thermof"),
        ("the from", "thermof"),
        ("the form", "the from"),
    ]


def test_the_sides_are_different_phrases(tmp_path):
    index = index_of([{"rich america": 9, "cream ica hir": 3}], tmp_path)
    assert found(index, "rich", "america") == []
    assert found(index, "cream", "America rich") == [("cream ica hir", "rich america")]


@pytest.mark.parametrize("asked", ['"no on"', " “No, on” ", "«no on»"])
def test_quotes_ask_for_a_whole_phrase(tmp_path, asked):
    groups = [{"no on": 2, "noon": 1}, {"on no": 2, "nono": 1}, {"no on x": 2, "nox on": 1}]
    assert found(index_of(groups, tmp_path), asked) == [("no on", "noon")]


@pytest.mark.parametrize(
    ("word", "lookalike"), [("café", "cafe"), ("कि", "क"), ("й", "и"), ("it's", "it"), ("ß", "ss")]
)
def test_words_match_exactly(tmp_path, word, lookalike):
    index = index_of([{word: 2, "x": 1}, {lookalike: 2, "y": 1}], tmp_path)
    assert found(index, word) == [(word, "x")]
    assert found(index, lookalike) == [(lookalike, "y")]


@pytest.mark.parametrize("asked", ["NOT near", "NEAR(not)", 'not" near*', "-not ^near", "near:not"])
def test_search_syntax_is_only_text(tmp_path, asked):
    index = index_of([{"not near": 2, "x": 1}, {"not nearly": 2, "near": 1}], tmp_path)
    assert found(index, asked) == [("not near", "x")]


def test_a_side_of_punctuation_does_not_match_everything():
    with pytest.raises(UserError, match="has no words"):
        Query.parse("*")


def test_pages_hold_fifty(tmp_path):
    index = index_of([{f"a{n}": 500, f"b{n}": n} for n in range(100)], tmp_path)
    pages = [search(index, Query.parse(), page) for page in (1, 2, 3)]
    assert [(len(page.pairs), page.more) for page in pages] == [(50, True), (50, False), (0, False)]
    assert astuple(pages[1].pairs[0]) == (51, "a49", 500, "b49", 49, False)


def test_a_huge_group_is_searched_in_full_without_storing_its_pairs(tmp_path):
    index = index_of([{f"the w{n}": n for n in range(5000)} | {"alone": 0}], tmp_path)
    assert index.stat().st_size < 500_000
    assert found(index, "w3", "w4") == [("the w3", "the w4")]
    assert found(index)[0] == ("the w4999", "alone")
    assert found(index, "the", "the")[0] == ("the w4999", "the w4998")
