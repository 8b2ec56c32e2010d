"""Files give the same text however they were saved."""

import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrdojo.engine.jobs.sources import parsed, runnable
from mrdojo.errors import UserError
from mrdojo.job.decoding import UnsureEncoding, decode, decode_blocks

WITH_ANY_LENGTH = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
SHORT = ["", "café", "café\r\n", "José,3\r\n", "Élève Zoé,3\n", "O’Brien\n", "€5\n", "a+b-c\n"]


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
    ("text", "encoding"),
    [
        (sheet("Élève Zoé"), "cp1252"),
        (sheet("José"), "cp1252"),
        (sheet("Très bien"), "cp1252"),
        (sheet("Jürgen Müller", "Jörg Weiß"), "cp1252"),
        (sheet("Łukasz"), "cp1250"),
        (sheet("Jiří Dvořák", "Tomáš Černý", "Kateřina Němcová"), "cp1250"),
        (sheet("Иван Петров"), "cp1251"),
        ("и\nв\nне\nна\nчто\nон\nкак\nэто\n", "cp1251"),
        ("και\nτο\nνα\nτης\nτου\nείναι\n", "cp1253"),
        ("için\nçok\ndeğil\nşey\nmı\nnasıl\nçünkü\n", "cp1254"),
    ],
    ids=lambda value: value[-12:],
)
def test_an_older_encoding_that_stands_out_is_read(text, encoding):
    saved = text.encode(encoding)
    assert decode(saved, "sheet.csv") == (text, encoding)
    assert "".join(decode_blocks([saved], "sheet.csv")) == text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("é", "É", "Zoë", "Niccolò", "Ibáñez", "don’t")),
        *((name, "cp1250") for name in ("Kamiński", "Petrović", "Gergő", "Jiří")),
        ("Ayşe Yılmaz", "cp1254"),
        ("Jürgen Müller", "mac-roman"),
        ("Hélène", "cp850"),
        ("山田太郎", "cp932"),
        ("磊", "gbk"),
    ],
)
def test_a_doubtful_name_is_read_rightly_or_refused(name, encoding):
    with suppress(UnsureEncoding):
        assert decode(sheet(name).encode(encoding), "sheet.csv").text == sheet(name)


def test_a_refusal_names_the_file_the_line_the_readings_and_the_fix():
    saved = sheet("Kamiński").encode("cp1250")
    with pytest.raises(UnsureEncoding) as whole:
        decode(saved, "sheet.csv")
    for part in ("sheet.csv", "Line 202", "'Kamiński'", "'Kamiñski' (cp1252)", "as UTF-8"):
        assert part in str(whole.value)
    with pytest.raises(UnsureEncoding) as in_blocks:
        list(decode_blocks(saved.splitlines(keepends=True), "sheet.csv"))
    assert str(in_blocks.value) == str(whole.value)


def test_a_later_block_may_show_that_a_file_is_not_western():
    texts = ["José\n", "the\n", "Łukasz\nMichał\nPaweł\nMałgorzata\nDąbrowski\n"]
    assert list(decode_blocks([text.encode("cp1250") for text in texts], "list"))[:3] == texts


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
