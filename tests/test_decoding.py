from io import BytesIO

import pytest

from evenhand.decoding import encoding_of

WORDS = ["Österreich", "José", "Müller", "Peña", "\u201cyes\u201d", "O\u2019Neil", "€50", "É"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("rows_above", [1, 40_000])
@pytest.mark.parametrize("ending", ["", "\r\n"])
def test_one_accented_word_is_enough(encoding, rows_above, ending):
    for word in WORDS:
        text = "id,name\r\n" + "1,Smith\r\n" * rows_above + f"2,{word}{ending}"
        content = text.encode(encoding)
        assert content.decode(encoding_of(BytesIO(content))) == text


@pytest.mark.parametrize("shift", range(4))
def test_a_character_across_two_blocks(shift):
    content = ("x" * (2**18 - shift) + "€" * 2**17).encode()
    assert encoding_of(BytesIO(content)) == "utf-8"
