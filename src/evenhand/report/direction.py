"""Keeping a user's text from reordering the sentence around it."""

import re

_CONTROL = re.compile(r"[\u061c\u200f\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = r"\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
# After a Hebrew or Arabic label, `: 45%` would be drawn to the left of it, as part of it.
_BEFORE_A_NUMBER = re.compile(
    rf"[{_RIGHT_TO_LEFT}](?=[^\w\u200e{_RIGHT_TO_LEFT}]{{1,8}}[0-9])",
)


def in_order(text: str) -> str:
    """With controls of direction spelled out, and figures kept apart from right-to-left words."""
    if text.isascii():
        return text
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    return _BEFORE_A_NUMBER.sub("\\g<0>\N{LEFT-TO-RIGHT MARK}", text)
