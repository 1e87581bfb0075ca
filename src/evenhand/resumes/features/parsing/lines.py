"""Text as clean lines, each remembering the markup that it had."""

import re
from dataclasses import dataclass

from evenhand.resumes.characters import plain
from evenhand.resumes.features.parsing.dates import MONTH_NAME

# What a dash or a bullet becomes when UTF-8 has been read as Windows-1252 on the way here.
_GARBLED = {
    "\xe2\u20ac\u201c": "-",
    "\xe2\u20ac\u201d": "-",
    "\xef\xbc": "-",
    "\xe2\u20ac\xa2": "\u2022",
    "\xe2\u20ac\u2039": "",
    "\xc2 ": " ",
}
_PLAIN = str.maketrans(
    dict.fromkeys("\u2013\u2014\u2015\u2043\u2500\u301c\ufe58", "-")
    | dict.fromkeys("\u00b7\u2023\u2219\u25a0\u25aa\u25ba\u25c6\u25cb\u25cf\u25e6", "\u2022")
    | dict.fromkeys("\u2713\u2714\u2756\u27a2\u27a4", "\u2022")
    | {"\t": " | ", "`": "", "\\": ""}
)
_BULLET = re.compile(r"\u2022 ?|[-*+o>] |-(?=[A-Za-z])|\*(?=[^*]+$)|\(?\d{1,2}[.)] ")
_END_OF_RANGE = re.compile(rf"- ?(?:(?:{MONTH_NAME}\.? |\d\d?/)?\d{{4}}|present|current)", re.I)
_HASHES = re.compile(r"#{1,6}(?= )")
_EMPHASIS = re.compile(r"\*+|(?<!\w)_{1,3}|_{1,3}(?!\w)|</?[a-z]{1,6} ?/?>")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_WORDLIKE = re.compile(r"[^\W_]")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    indent: int = 0
    bullet: bool = False
    bold: bool = False
    level: int = 0
    """Of a Markdown heading; otherwise 0."""
    after_blank: bool = False


def clean_lines(text: str) -> list[Line]:
    """The lines that say something, with single spaces, plain dashes and no ligatures."""
    text = plain(text)
    for garbled, meant in _GARBLED.items():
        text = text.replace(garbled, meant)
    lines: list[Line] = []
    after_blank, bullet_alone = True, False
    for raw in text.splitlines():
        body = " ".join(raw.strip().translate(_PLAIN).split()).strip("| ")
        # A lone dash can be the middle of a range of dates.
        if not _WORDLIKE.search(body) and body != "-":
            bullet_alone = body == "\u2022"
            after_blank = after_blank or not bullet_alone
            continue
        indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))
        hashes, bullet = _HASHES.match(body), _BULLET.match(body)
        bullet = None if _END_OF_RANGE.fullmatch(body) else bullet
        marker = hashes or bullet
        body = body[marker.end() if marker else 0 :].lstrip("| ")
        if not (words := _EMPHASIS.sub("", _LINK.sub(r"\1", body)).split()):
            continue
        lines.append(
            Line(
                text=" ".join(words),
                indent=indent,
                bullet=bullet_alone or bool(bullet),
                bold=body.startswith(("**", "__")),
                level=hashes.end() if hashes else 0,
                after_blank=after_blank,
            )
        )
        after_blank = bullet_alone = False
    return lines


def any_of(phrases: str) -> re.Pattern[str]:
    """Matches whole words in any case. `phrases` are patterns with `|` between them."""
    return re.compile(rf"(?<!\w)(?:{phrases})(?!\w)", re.IGNORECASE)
