"""Naming a feature and a person's value of it in plain words, as the spec asks."""

import re

from evenhand.settings.values import Wording

# Eight, eleven and eighteen start with a vowel, and so do their thousands.
_A_BEFORE_VOWEL = re.compile(r"\b([Aa]) (?=8|1[18](?:,\d{3})*(?![\d,]))")


def number_text(value: float) -> str:
    """Whole from a hundred up, and otherwise to three figures."""
    return f"{value:z,.0f}" if abs(value) >= 100 else f"{float(f'{value:.3g}'):zg}"


def phrase(wording: Wording, column: str, value: float | str) -> str:
    """The subject of a sentence about this value, such as `An 18-month employment gap`."""
    shown = value if isinstance(value, str) else number_text(value)
    worded = {key.casefold(): text for key, text in wording.values.items()}.get(shown.casefold())
    if worded:
        text = worded
    elif wording.phrase:
        text = _A_BEFORE_VOWEL.sub(r"\1n ", wording.phrase.replace("{value}", shown))
    else:
        text = f"{wording.name or column.replace('_', ' ')} ({shown})"
    return text[:1].upper() + text[1:]
