"""What the galleries do not show of word-ladder, pagerank and similar-lines."""

import json
from itertools import combinations
from random import Random

import pytest

from mrdojo.catalog.cases import Case, dataset
from mrdojo.catalog.challenges import find
from mrdojo.errors import UserError
from mrdojo.job import words
from mrdojo.outputs.charts import View
from mrdojo.outputs.lookup import look_up
from mrdojo.outputs.plots import figure_for
from support import CHALLENGES, mrdojo, python, solution_of, write

LADDER, SIMILAR = find("word-ladder"), find("similar-lines")


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.56, 0.8, 1])
def test_the_models_short_cut_finds_what_all_pairs_would(threshold):
    case = SIMILAR.model.generate(Random(threshold), 150).with_options(threshold=threshold)
    lines = [(docno, set(words(line))) for docno, line in case.documents() if words(line)]
    similar = {}
    for (docno, these), (later, those) in combinations(lines, 2):
        if len(these & those) / len(these | those) >= threshold:
            similar[docno, later] = len(these & those) / len(these | those)
    assert similar and SIMILAR.model.solve(case) == similar


@pytest.mark.slow
def test_blanking_the_long_lines_of_the_speeches_loses_no_pair():
    blanked = SIMILAR.model.real_data()
    whole = Case({"inaugural.txt": dataset("inaugural")}, blanked.options)
    assert SIMILAR.model.solve(blanked) == SIMILAR.model.solve(whole)


@pytest.mark.slow
def test_a_search_with_enough_fixed_rounds_for_any_ladder_is_told_to_stop(tmp_path):
    fixed = solution_of("word-ladder", 'while_counter=("words", "reached")', "times=60")
    job = write(tmp_path / "job.py", fixed)
    only_that = f"{LADDER.tests}::TestWordLadder::test_search_ends"
    finished = python("-m", "pytest", only_that, "--dojo-job", job, cwd=tmp_path)
    assert finished.returncode == 1
    assert "64 steps in all. The limit is 50." in finished.stdout


@pytest.mark.slow
def test_a_failure_is_shown_with_the_fewest_rounds(tmp_path):
    job = write(tmp_path / "job.py", solution_of("pagerank", "DAMPING = 0.85", "DAMPING = 0.8"))
    assert "--rounds 1\n" in mrdojo("check", "pagerank", "--job", job, cwd=tmp_path).stdout


def output_file(tmp_path, records):
    lines = [f"{json.dumps(key)}\t{json.dumps(value)}\n" for key, value in records.items()]
    return write(tmp_path / "out.txt", "".join(lines))


def test_a_word_is_looked_up_as_steps_and_not_as_a_count(tmp_path):
    output = output_file(tmp_path, {"war": 0, "was": 1, "has": 2})
    summaries = [found.summary for found in look_up(output, ["war", "was", "has"], CHALLENGES)]
    assert summaries == ["the start", "1 step from the start", "2 steps from the start"]


def test_a_pair_is_looked_up_with_both_its_lines(tmp_path):
    text = write(tmp_path / "text.txt", "a b c\na b c d\n")
    [found] = look_up(output_file(tmp_path, {(0, 6): 0.75}), ["0 6"], CHALLENGES, [str(text)])
    assert found.summary == "similarity 0.75"
    assert found.rows == ["docno 0", "  a b c", "docno 6", "  a b c d"]


def test_the_ladder_that_is_drawn_has_only_real_steps():
    records = {"cat": 0, "bat": 1, "cot": 1, "bit": 2, "cog": 2, "dog": 3}
    rungs = figure_for(LADDER, records).axes[-1]
    assert [text.get_text() for text in rungs.texts] == ["cat", "cot", "cog", "dog"]


def test_a_pair_is_drawn_with_its_first_line(tmp_path):
    view = View(text=[str(write(tmp_path / "text.txt", "$a b$ c\na b c d\n"))])
    closest, _ = figure_for(SIMILAR, {(0, 8): 0.75}, view).axes
    assert [mark.get_text() for mark in closest.texts] == ["75%   $a b$ c"]
    with pytest.raises(UserError, match="two docnos"):
        figure_for(SIMILAR, {("of", "the"): 0.5}, view)
