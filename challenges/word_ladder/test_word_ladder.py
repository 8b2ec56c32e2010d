"""The autograder. `Checks` adds the tests that every challenge has."""

from operator import add
from random import Random
from string import ascii_lowercase, digits

import pytest

from mrdojo.catalog import prose
from mrdojo.catalog.cases import Case
from mrdojo.checks.inherited import Checks
from mrdojo.job import words

LONGEST_LADDER = 60
MOST_STEPS_RUN = 50
# The length of the made-up words with which a job is measured.
LETTERS = 8
# These have one character each only if they are read by `words`.
ONE_CHARACTER_WORDS = "#I 7 an ß \ufb01 J\u030c x² ½ ٣ 'b c''d' e_f-g\fh\u2028j\x85k\xa0l"


class TestWordLadder(Checks):
    def test_start(self, job):
        """the start has 0 steps, in the text or not, with neighbours or none"""
        job.check_once(Case.of("Cat, cot, CAT", "dog", start="cat"))
        job.check(Case.of("cot dot", start="cat"))
        job.check_once(Case.of("cat dog dot", start="cat"))
        job.check(Case.of("", start="cat"))

    def test_steps(self, job):
        """a step replaces one character, and does not add, remove or move one"""
        job.check_once(Case.of("cat at cart cats act tac", "bat cot cab", start="cat"))
        job.check_once(Case.of(*ONE_CHARACTER_WORDS.split(" "), start="a"))
        job.check_once(
            Case.of("internationalisation internationalization", start="internationalisatiom")
        )

    def test_fewest_steps(self, job):
        """the shorter of two ladders counts"""
        job.check(Case.of("bat bit big dig dog", "cot cog", "pat hat", start="cat"))

    def test_characters(self, job):
        """a character may be a digit, an apostrophe, or a letter of any alphabet"""
        job.check_once(
            Case.of("its it’s ités it5s itжs it語s it𐐨s Itßs", "ét5s itéés", start="itos")
        )
        job.check_once(Case.of("पानी पानि", "नानी", start="पानी"))
        # If a job marks the open place with any of these, it joins the first line to the second.
        marks = ascii_lowercase + digits + "'"
        near, far = [f"m{mark}ám" for mark in marks], [f"mé{mark}m" for mark in marks]
        job.check_once(Case.of(" ".join(near), " ".join(far), start="máám"))

    def test_long_ladder(self, job):
        """the search goes on for as long as it reaches new words"""
        start, *rungs = long_ladder()
        job.check_once(Case.of(*in_lines(rungs), start=start))

    @pytest.mark.scalable
    def test_search_ends(self, job):
        """the search stops once it reaches no new word"""
        case = Case.of("cat cot dog", start="cat")
        job.check_figure(case, steps_run, MOST_STEPS_RUN, "steps in all", "endless-rounds")

    def evenly_spread(self, rng):
        """Pairs of neighbours that are out of reach, and a fifth as many words that are not."""
        start = random_word(rng)
        vocabulary = []
        for place in range(16):
            vocabulary += branch(rng, start, place % LETTERS, width=5)
            for _ in range(80):
                word = random_word(rng)
                vocabulary += [word, changed(rng, word, rng.randrange(LETTERS))]
        return Case.of(*in_lines(vocabulary), start=start)

    def more_lines(self, rng, count):
        lines = prose.plain_lines(rng, ["cat", "cot", "dog"], count, 3)
        # Punctuation makes every line different, and adds no word.
        marks = [f"{number:b}".replace("0", ".").replace("1", "!") for number in range(count)]
        return Case.of(*map(add, lines, marks), start="cat")

    def large_inputs(self):
        rng = Random(0)
        start = random_word(rng)
        branches = [branch(rng, start, place, width=15) for place in range(LETTERS)]
        lines = in_lines([word for found in branches for word in found])
        filler = ["the the the".ljust(100)] * 11_000
        # Each of these 261 words is a neighbour of all the others.
        crowd = [f"a{chr(ord('一') + number)}" for number in range(261)]
        long = ["a" * 299 + "b", "a" * 298 + "bb", "b" + "a" * 297 + "bb", "a" * 297 + "ccc"]
        full_line = " ".join(["the"] * 1199 + long[:1])
        return [
            Case.of(*lines[:100], *filler, *lines[100:], start=start),
            Case.of(*in_lines(crowd), start=crowd[0]),
            Case.of(full_line, *long[1:], start="a" * 300),
        ]


def steps_run(case, shuffle):
    return len(shuffle.steps)


def in_lines(vocabulary):
    return [" ".join(vocabulary[first : first + 10]) for first in range(0, len(vocabulary), 10)]


def long_ladder():
    """aaa, baa, bba, bbb, cbb, ...: each word is a neighbour of the next, and of no later one."""
    ladder = []
    for step in range(LONGEST_LADDER + 1):
        ladder.append("".join(ascii_lowercase[(step + ahead) // 3] for ahead in (2, 1, 0)))
    return ladder


def random_word(rng):
    """With so few letters, many words begin or end alike."""
    return "".join(rng.choices("abcdefgh", k=LETTERS))


def changed(rng, word, place):
    return word[:place] + rng.choice(ascii_lowercase.replace(word[place], "")) + word[place + 1 :]


def branch(rng, start, place, width):
    """A neighbour of the start, `width` neighbours of that, and as many of each of those."""
    first = changed(rng, start, place)
    found = [first]
    for _ in range(width):
        second = changed(rng, first, rng.randrange(LETTERS))
        found += [second, *(changed(rng, second, rng.randrange(LETTERS)) for _ in range(width))]
    return found


def diagnose(job, case, expected, actual):
    start = case.options["start"]
    vocabulary = {word for _, line in case.documents() for word in words(line)}
    if start not in vocabulary and start not in actual and job.judged(with_start(case)).passed:
        return "start-left-out"
    if not actual or not all(type(steps) is int for steps in actual.values()):
        return None
    farthest = max(actual.values())
    if farthest > 1 and actual == {w: steps for w, steps in expected.items() if steps <= farthest}:
        return "search-stops-early"
    is_searched = all(actual.get(word) == steps for word, steps in expected.items())
    out_of_reach = vocabulary - expected.keys()
    if is_searched and any(0 < actual.get(word, 0) < len(actual) for word in out_of_reach):
        return "false-neighbours"
    return None


def with_start(case):
    lines = [line for _, line in case.documents()]
    return Case.of(*lines, case.options["start"], **case.options)
