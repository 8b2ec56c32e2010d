"""Files give the same text however they were saved."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrdojo.engine.jobs.sources import parsed, runnable
from mrdojo.errors import UserError
from mrdojo.job.decoding import UnsureEncoding, decode, decode_blocks

WITH_ANY_LENGTH = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
SHORT = [
    "",
    "Zoë\n",
    "don’t\nit’s\n",
    "café",
    "café\r\n",
    "José,3\r\n",
    "Élève Zoé,3\n",
    "O’Brien\n",
    "€5\n",
    "a+b-c\n",
]


@pytest.mark.parametrize("encoding", WITH_ANY_LENGTH)
@pytest.mark.parametrize("text", SHORT)
def test_a_short_file_with_one_accent_is_not_misjudged(text, encoding):
    saved = text.encode(encoding)
    decoded = decode(saved, "list.txt")
    assert decoded.text == text
    assert decoded.text.encode(decoded.encoding) == saved


def sheet(*names):
    """Mostly plain rows, and these names from line 202 on."""
    rows = ["Student;Score", *(f"Ann Smith {n};7" for n in range(200)), *(f"{n};7" for n in names)]
    return "".join(f"{row}\r\n" for row in rows)


@pytest.mark.parametrize(
    "name",
    ["Élève Zoé", "José", "Très bien", "Jürgen Weiß", "Zoë", "it’s", "João", "Søren"],
)
def test_windows_1252_is_read(name):
    saved = sheet(name).encode("cp1252")
    assert decode(saved, "sheet.csv") == (sheet(name), "cp1252")
    assert "".join(decode_blocks(saved.splitlines(keepends=True), "sheet.csv")) == sheet(name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (sheet("Łukasz"), "cp1250"),
        (sheet("don’t"), "cp1252"),  # On a Mac, the same byte is the í of García.
        (sheet("Kamiński"), "cp1250"),
        (sheet("Jiří Dvořák"), "cp1250"),
        (sheet("Jürgen Müller"), "mac-roman"),
        (sheet("Ayşe Yılmaz"), "cp1254"),
        (sheet("山田太郎"), "cp932"),
        ("και\nτο\nνα\nτης\nτου\nείναι\n", "cp1253"),
    ],
    ids=lambda value: value[-12:],
)
def test_an_unsure_encoding_is_refused_with_the_cause_and_the_fix(text, encoding):
    with pytest.raises(UnsureEncoding, match=r"sheet.csv: .* may say .*\(cp1252\).* as UTF-8"):
        decode(text.encode(encoding), "sheet.csv")


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r"])
def test_a_russian_stop_list_is_read(encoding):
    text = "и\nв\nне\nна\nчто\nон\nкак\nэто\n"
    assert decode(text.encode(encoding), "stop.txt") == (text, encoding)


@pytest.mark.parametrize("line", ["# {}", '"""{}"""'])
@pytest.mark.parametrize(
    ("word", "encoding"), [("così", "cp1252"), ("Kamiński", "cp1250"), ("単語", "cp932")]
)
def test_code_is_never_refused_for_an_accent(line, word, encoding):
    source = f"{line.format(word)}\nanswer = 42\n".encode(encoding)
    names = {}
    exec(runnable(source), names)
    assert names["answer"] == 42
    assert parsed(source)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["café\r\n", "the\nof\n", "Москва\n", '"łódź"\t1\n'])
def test_utf16_needs_no_byte_order_mark(text, encoding):
    assert decode(text.encode(encoding), "list.txt") == (text, encoding)


def test_a_plain_file_can_be_saved_again_with_accents():
    assert decode(b"Ana,3\n", "sheet.csv").encoding == "utf-8"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "list.txt").text == text


def test_what_is_not_text_is_refused_by_name():
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as zipped:
        zipped.writestr("sheet.xml", "Ana,3")
    for data in (workbook.getvalue(), "café\n".encode("utf-16")[:-1]):
        with pytest.raises(UserError, match="sheet.csv: this is not a text file"):
            decode(data, "sheet.csv")
