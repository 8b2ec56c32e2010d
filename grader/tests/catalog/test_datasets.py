"""The shipped data sets hold what their README says, and the build script counts correctly."""

import gzip
import hashlib
import runpy
import zipfile
from collections import Counter, defaultdict
from types import SimpleNamespace

import pytest

from mrdojo.catalog import datasets
from mrdojo.catalog.datasets import speech_at, speeches
from mrdojo.job import ngram_row, read_lines, words
from mrdojo.outputs.corpus import Corpus


def lines_of(name):
    return list(read_lines(datasets.path_of(name)))


@pytest.fixture(scope="module")
def documents():
    return {docno: words(line) for docno, line in Corpus().documents()}


@pytest.fixture(scope="module")
def rows():
    return [line.split("\t") for line in lines_of("ngrams")]


@pytest.fixture(scope="module")
def groups(rows):
    """letters -> sorted words -> phrase -> matches, for the letters-only phrases."""
    found = defaultdict(lambda: defaultdict(Counter))
    for ngram, _, matches, _ in rows:
        parts = ngram.lower().split()
        if (letters := "".join(sorted("".join(parts)))).isalpha():
            found[letters][tuple(sorted(parts))][ngram.lower()] += int(matches)
    return found


@pytest.fixture(scope="module")
def build():
    return SimpleNamespace(**runpy.run_path(str(datasets.FOLDER / "build.py")))


@pytest.mark.parametrize("name", datasets.manifest())
def test_each_file_has_its_checksum_source_and_licence(name):
    entry = datasets.manifest()[name]
    assert hashlib.sha256(datasets.path_of(name).read_bytes()).hexdigest() == entry["sha256"]
    assert entry["description"] and entry["source"] and entry["licence"]


def test_no_data_file_is_missing_from_the_manifest():
    present = {path.name for path in datasets.FOLDER.glob("[!.]*") if path.is_file()}
    listed = {entry["file"] for entry in datasets.manifest().values()}
    assert present - listed == {"README.md", "build.py", "datasets.toml"}


def test_a_name_stands_for_its_file_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "phrases").touch()
    assert datasets.resolve("inaugural") == str(datasets.FOLDER / "inaugural.txt")
    assert datasets.resolve("phrases") == "phrases"
    assert datasets.resolve("other.txt") == "other.txt"


def test_the_size_of_the_inaugural_corpus(documents):
    counts = Counter(word for line in documents.values() for word in line)
    assert datasets.path_of("inaugural").stat().st_size == 793_350
    assert (len(documents), counts.total(), len(counts)) == (2_995, 135_596, 9_211)


def test_coolidge_alone_says_coherence(documents):
    assert [docno for docno, line in documents.items() if "coherence" in line] == [529496]
    assert str(speech_at(529496)) == "Coolidge, 1925"


@pytest.mark.parametrize(
    ("term", "histogram"),
    [
        ("war", {1: 101, 2: 16, 3: 6, 4: 1, 5: 3, 7: 1}),
        ("employment", {1: 11, 2: 1}),
        ("listen", {1: 4, 2: 1}),
    ],
)
def test_the_histograms_that_students_are_asked_for(documents, term, histogram):
    assert Counter(line.count(term) for line in documents.values() if term in line) == histogram


def test_every_speech_starts_on_a_line_of_its_own(documents):
    assert lines_of("speeches")[0] == "year\tpresident\toffset"
    assert [speech.year for speech in speeches()] == list(range(1789, 2018, 4))
    for earlier, speech in zip(speeches(), speeches()[1:], strict=False):
        assert speech.offset in documents
        assert (speech_at(speech.offset - 1), speech_at(speech.offset)) == (earlier, speech)


@pytest.mark.slow
def test_the_ngram_sample_is_small_and_in_the_2012_layout(rows):
    packed = datasets.path_of("ngrams").read_bytes()
    unpacked_sha256 = hashlib.sha256(gzip.decompress(packed)).hexdigest()
    assert unpacked_sha256 == datasets.manifest()["ngrams"]["unpacked_sha256"]
    assert len(packed) < 1_000_000
    assert len(rows) == len({(ngram, year) for ngram, year, _, _ in rows}) == 96_619
    assert all(ngram_row("\t".join(row)) == (row[0], int(row[2])) for row in rows)
    assert all(1 <= int(volumes) <= int(matches) for _, _, matches, volumes in rows)


def test_the_ngram_sample_has_every_length_mixed_case_and_digits(rows):
    ngrams = {ngram for ngram, *_ in rows}
    assert {len(ngram.split()) for ngram in ngrams} == {1, 2, 3, 4, 5}
    assert sum(ngram != ngram.lower() and ngram.lower() in ngrams for ngram in ngrams) > 100
    assert sum(any(map(str.isdigit, ngram)) for ngram in ngrams) > 100


def test_every_anagram_rule_matters_in_the_sample(groups):
    kept = [group for group in groups.values() if len(group) > 1]
    lone_orders = [len(*group.values()) for group in groups.values() if len(group) == 1]
    orders = [sorted(counts.values()) for group in kept for counts in group.values()]
    assert len(kept) == 3_710
    assert lone_orders.count(1) > 100, "singletons"
    assert lone_orders.count(2) > 100, "reorderings only"
    assert sum(len(counts) > 1 and counts[-1] == counts[-2] for counts in orders) > 100, "ties"
    assert list(groups["adefinost"].values()) == [{"instead of": 246}, {"often said": 3}]


@pytest.mark.parametrize(("name", "size"), [("stopwords", 153), ("phrases", 61)])
def test_the_lists_are_normalised_and_have_no_repeats(name, size):
    lines = lines_of(name)
    assert len(lines) == len(set(lines)) == size
    assert [" ".join(words(line)) for line in lines] == lines


def test_most_phrases_occur_and_a_few_do_not(documents):
    text = "\n".join(f" {' '.join(line)} " for line in documents.values())
    phrases = lines_of("phrases")
    assert {len(phrase.split()) for phrase in phrases} == {1, 2, 3, 4, 5}
    assert sum(f" {phrase} " not in text for phrase in phrases) == 6


def test_the_build_decodes_big5_and_gives_offsets_in_bytes(build, tmp_path):
    (tmp_path / "2005-Bush.txt").write_bytes("a — b\n".encode("big5"))
    (tmp_path / "2009-Obama.txt").write_bytes(b"c\n")
    (tmp_path / "README").write_bytes(b"not a speech")
    table = build.speech_table(build.read_speeches(tmp_path))
    assert table == b"year\tpresident\toffset\n2005\tBush\t0\n2009\tObama\t8\n"


def test_built_ngrams_stop_at_punctuation_and_line_ends(build):
    text = "We paid 1,000 men, it’s said\nso-called peace."
    expected = ["We paid", "paid 1,000", "1,000 men", "it's said", "so-called peace"]
    assert list(build.ngrams(text, 2)) == expected


def test_the_build_counts_matches_and_volumes_by_spelling_and_year(build):
    texts = [(1901, "Stop. stop. stop. once"), (1901, "stop. pots"), (1902, "pots")]
    table = build.ngram_table([build.Speech(year, "", text) for year, text in texts])
    assert table == b"Stop\t1901\t1\t1\npots\t1901\t1\t1\npots\t1902\t1\t1\nstop\t1901\t3\t2\n"


def test_the_build_takes_every_twentieth_flight_in_order_of_date(build, tmp_path):
    (tmp_path / "airlines.csv").write_text('carrier,name\nMQ,"Envoy, Inc."\n')
    rows = ["year,month,day,dep_delay,arr_delay,carrier,origin,dest"]
    rows += ["2013,10,1,5,NA,MQ,JFK,BNA"] * 20 + ["2013,2,3,5,-4,MQ,LGA,ORD"] * 20
    with zipfile.ZipFile(tmp_path / "flights.csv.zip", "w") as archive:
        archive.writestr("flights.csv", "\n".join(rows))
    assert build.flight_table(tmp_path).decode().splitlines() == [
        "date,airline,origin,destination,delay",
        '2013-02-03,"Envoy, Inc.",LGA,ORD,-4',
        '2013-10-01,"Envoy, Inc.",JFK,BNA,NA',
    ]


def test_the_word_links_are_what_the_build_makes_of_the_addresses(build):
    addresses = datasets.path_of("inaugural").read_bytes().decode()
    assert build.link_table(addresses) == datasets.path_of("word-links").read_bytes()
    assert build.link_table("We go. we GO on\n" * 3) == b"we\tgo\n"


def test_the_build_packs_without_a_date_or_a_platform(build):
    assert build.packed(b"rows")[:10] == b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\xff"


def test_the_build_accepts_the_same_rows_from_another_zlib(build, tmp_path):
    path, repacked = tmp_path / "rows.gz", gzip.compress(b"rows", compresslevel=0)
    entry = {"sha256": "other", "unpacked_sha256": hashlib.sha256(b"rows").hexdigest()}
    path.write_bytes(repacked)
    build.write_packed(path, b"rows")
    assert path.read_bytes() == repacked
    assert build.matches_manifest(path, entry)
    build.write_packed(path, b"other rows")
    assert not build.matches_manifest(path, entry)
