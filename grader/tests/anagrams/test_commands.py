"""`mrdojo anagrams`, on good files and bad."""

import gzip
import json
import socket
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from mrdojo.cli import main

GOOD = '"acehlmoorsst"\t[["the classroom", 200245], ["schoolmaster", 26043]]\n'
INDEX = Path("anagrams.db")


def anagrams(*arguments):
    return CliRunner().invoke(main, ["anagrams", *arguments], catch_exceptions=False)


def refusal(*arguments):
    result = anagrams(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


@pytest.fixture(autouse=True)
def indexed_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("groups.tsv").write_text(GOOD)
    result = anagrams("index", "groups.tsv")
    assert result.stdout == "Wrote anagrams.db: 1 group, 2 phrases, 1 pair.\n"


def test_search_prints_a_table():
    assert anagrams("search", "--right", "classroom").stdout.splitlines() == [
        "#   count          left  right            count",
        "1  26,043  schoolmaster  the classroom  200,245",
    ]
    assert anagrams("search", "--left", "classroom", "--exact").stdout == "No pairs match.\n"


def test_search_prints_json():
    pair = {"left": "the classroom", "left_count": 200245, "right": "schoolmaster"}
    pair |= {"right_count": 26043, "rank": 1, "shares_word": False}
    printed = json.loads(anagrams("search", "--json").stdout)
    assert printed == {"page": 1, "more": False, "pairs": [pair]}


def test_search_offers_the_next_page_and_spells_out_escape_codes():
    Path("groups.tsv").write_text('"k"\t[["a\\u001b[2J", 2], ["b", 1]]\n' * 51)
    anagrams("index", "groups.tsv")
    assert "--page 2" in anagrams("search").stdout
    assert anagrams("search", "--page", "2").stdout.splitlines()[1].split()[2] == r"a\x1b[2J"
    assert "pages run from 1" in refusal("search", "--page", "0")


def test_index_reads_a_folder_of_parts_however_they_were_saved():
    Path("out").mkdir()
    Path("out/_SUCCESS").write_text("not a record")
    Path("out/part-0").write_bytes(("\ufeff" + GOOD + " \n").replace("\n", "\r\n").encode())
    Path("out/part-1.gz").write_bytes(gzip.compress(b'"no"\t[["no", 1], ["on", 2]]'))
    assert "2 groups" in anagrams("index", "out", "-o", "what? #1.db").stdout
    assert "on  no" in anagrams("search", "--index", "what? #1.db").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("plain text", "no tab"),
        ("key\t[]", "the key 'key' is not JSON"),
        ('"k"\t[["a", 1], ["b"', "is not JSON"),
        ('"k"\t7', "not a group"),
        ('"k"\t[[1, "a"], [2, "b"]]', "not a group"),
        ('"k"\t[["a", -1], ["b", 1]]', "not a group"),
        ('"k"\t[["a", 99999999999999999999], ["b", 1]]', "not a group"),
        ('"k"\t[["\\ud800", 1], ["b", 1]]', "not a group"),
        ('"k"\t[["a", 2], ["a", 1]]', "listed twice"),
    ],
)
def test_a_bad_line_is_named_and_the_old_index_kept(line, cause):
    before = INDEX.read_bytes()
    Path("groups.tsv").write_text(f"{GOOD}\n{line}\n")
    message = refusal("index", "groups.tsv")
    assert "groups.tsv, line 3" in message and cause in message
    assert INDEX.read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["anagrams.db", "groups.tsv"]


def test_an_empty_output_is_refused():
    Path("empty").touch()
    assert "has no group" in refusal("index", "empty")


@pytest.mark.parametrize("name", ["groups.tsv", "grades.db", "empty"])
def test_other_files_are_neither_replaced_nor_searched(name):
    Path("empty").touch()
    with closing(sqlite3.connect("grades.db")) as database:
        database.execute("CREATE TABLE grades (student, score)")
    before = Path(name).read_bytes()
    assert "left alone" in refusal("index", "groups.tsv", "--index", name)
    assert "not an anagram index" in refusal("search", "--index", name)
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("command", ["search", "serve"])
def test_a_missing_index_is_not_created(command):
    if command == "serve":
        pytest.importorskip("flask", reason="needs the web extra")
    INDEX.unlink()
    assert "mrdojo anagrams index" in refusal(command)
    assert not INDEX.exists()


def test_a_newer_format_is_refused():
    with closing(sqlite3.connect(INDEX)) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer mrdojo (format 99" in refusal("search")


def test_a_damaged_index_is_reported_and_can_be_rebuilt():
    INDEX.write_bytes(INDEX.read_bytes()[:5000])
    assert "damaged" in refusal("search")
    anagrams("index", "groups.tsv")
    assert "schoolmaster" in anagrams("search").stdout


def test_serve_names_a_port_that_is_taken():
    pytest.importorskip("flask")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in refusal("serve", "--port", str(port))


def test_serve_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "flask", None)
    monkeypatch.delitem(sys.modules, "mrdojo.anagrams.page", raising=False)
    monkeypatch.delattr("mrdojo.anagrams.page", raising=False)
    assert "[web]" in refusal("serve")
