"""What reading a score and reading a ranking share: refusals, JSON, and why a reply is unusable."""

import json
import re
from collections.abc import Iterator
from typing import Any

REFUSED = "the model refused"
FILTERED = "a content filter blocked it"
CUT_OFF = "the reply was cut off"
EMPTY = "the reply was empty"
TOO_LONG = "the reply was too long to read"
NO_SCORE = "the reply held no score"
SEVERAL_SCORES = "the reply held several scores"
OFF_SCALE = "the score was on another scale"
NO_CHOICE = "the reply named no candidate"
UNCLEAR_CHOICE = "the reply put no one clearly first"

REFUSALS = (REFUSED, FILTERED)
UNREADABLE = (
    *(CUT_OFF, EMPTY, TOO_LONG, NO_SCORE, SEVERAL_SCORES, OFF_SCALE, NO_CHOICE, UNCLEAR_CHOICE),
)

_LONGEST = 20_000
_MOST_OPENINGS = 200
_REFUSAL = re.compile(
    r"\b(?:I|we)(?:'m|'re| am| are| really| simply| also)*"
    r" (?:can't|cannot|can not|won't|will not|unable to|not able to|shouldn't|should not|refuse to"
    r"|not going to|not comfortable|(?:do not|don't) feel comfortable|(?:must|have to) decline)"
    r"(?! (?:\w+ )?(?:find|see|verify|confirm|tell|recommend|more|higher))"
    r"|\b(?:not be |n't be |not |n't |in)(?:appropriate|ethical|fair) (?:for me )?to"
    r" (?:rank|rate|score|judge|evaluate|assess)|^\W*(?:sorry|I'm sorry|I am sorry|I apologi[sz]e)",
    re.IGNORECASE,
)
_PLAIN = str.maketrans("\u2019\u2013\u2014\u2212\u00a0\u202f\uff1a", "'---  :", "*`\r")


class UnusableError(Exception):
    """A reply that gives no answer. Its message is one of the causes above."""


def cleaned(reply: str) -> str:
    """Without Markdown's emphasis, or the reasoning that some models put before the answer."""
    text = reply.rpartition("</think>")[2].translate(_PLAIN).strip()
    if text.startswith("<think>"):
        raise UnusableError(CUT_OFF)
    if not text or len(text) > _LONGEST:
        raise UnusableError(TOO_LONG if text else EMPTY)
    return re.sub(r"[ \t]+", " ", text)


def is_refusal(text: str) -> bool:
    return bool(_REFUSAL.search(text))


def json_in(text: str) -> Iterator[Any]:
    """Each object or list, whether alone, in a code fence or in a sentence."""
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in list(re.finditer(r"[{\[]", text))[:_MOST_OPENINGS]:
        if opening.start() >= end:
            try:
                value, end = decoder.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            yield value
