"""Files give the same text however they were saved."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrdojo.errors import UserError
from mrdojo.job.decoding import decode

WITH_ANY_LENGTH = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
SHORT = ["", "é", "É\n", "café", "café\r\n", "José,3\r\n", "Zoë\n", "don’t\n", "€5\n", "a+b-c\n"]


@pytest.mark.parametrize("encoding", WITH_ANY_LENGTH)
@pytest.mark.parametrize("text", SHORT)
def test_a_short_file_with_one_accent_is_not_misjudged(text, encoding):
    saved = text.encode(encoding)
    decoded = decode(saved, "list.txt")
    assert decoded.text == text
    assert decoded.text.encode(decoded.encoding) == saved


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
