"""One spelling for characters that look alike, so that a pattern needs to know only that one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from string import ascii_letters

# It opens with one class of characters, so that the search can skip over plain text.
_UNUSUAL = re.compile(r"[^\t\n -~](?:(?<=\r)\n?|[^\t\n\r -~]*)")

# Ligatures, wide forms, and the mathematical letters that pass for bold or italic type.
_STYLED = [*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F), *range(0x1D400, 0x1D800)]
_SPELLINGS = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0x2000, 0x200B)], " "),
    **dict.fromkeys(map(ord, "\xa0\u202f\u205f\u3000"), " "),
    **dict.fromkeys(map(ord, "\n\r\v\f\x85\u2028\u2029"), "\n"),
    **dict.fromkeys([0xAD, 0x2060, 0xFEFF, *range(0x200B, 0x2010), *range(0x202A, 0x202F)], ""),
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2212"), "-"),
    **dict.fromkeys(map(ord, "\u2018\u2019\u02bc"), "'"),
    # Private-use characters are the bullets and icons of symbol fonts.
    **dict.fromkeys(range(0xE000, 0xF900), "•"),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in _STYLED},
    **{
        ord(unicodedata.lookup(f"LATIN LETTER SMALL CAPITAL {letter}")): letter
        for letter in "abcdefghijklmnopqrstuvwyz"
    },
    ord("\t"): "\t",
}
_PLAIN_MARKS = frozenset("•·\u2013\u2014")
_NOT_PLAIN = re.compile(r"[^ -~\s]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def respellings(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and plain spelling of each unusual stretch."""
    for stretch in _UNUSUAL.finditer(text):
        if stretch[0] in _PLAIN_MARKS:
            continue
        start, end = stretch.span()
        # An accent belongs to the letter before it.
        start -= start > 0 and text[start - 1] in ascii_letters and text[start] != "\r"
        found = _SURROGATE.sub("", text[start:end]).replace("\r\n", "\n")
        # Not NFKC throughout, which would turn Java™ into JavaTM.
        yield start, end, unicodedata.normalize("NFC", found.translate(_SPELLINGS))


def plain(text: str) -> str:
    return edited(text, respellings(text))


def edited(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    pieces, at = [], 0
    for start, end, spelling in edits:
        pieces += [text[at:start], spelling]
        at = end
    return "".join([*pieces, text[at:]])


def is_garbled(text: str) -> bool:
    """A font with no character map yields control and private-use characters."""
    odd = sum(
        character == "\ufffd" or unicodedata.category(character) in ("Cc", "Co", "Cn")
        for character in _NOT_PLAIN.findall(text)
    )
    return odd > 0 and odd > len("".join(text.split())) / 5
