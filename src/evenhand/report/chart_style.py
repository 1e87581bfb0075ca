"""What all charts share: their width in points, and how their text is set."""

import textwrap
from unicodedata import east_asian_width

from matplotlib.ticker import MaxNLocator

from evenhand.report.cells import printable
from evenhand.report.document import Style

WIDTH = 600
# Stretched across a phone of 360 pixels, this shows the smallest text, of 8 points, at 12 pixels.
PHONE_WIDTH = 216
MARGIN = 2
LINE = 12
_MOST_LINES = 5


def ticks(low: float, high: float, style: Style, most: int = 6) -> tuple[list[float], list[str]]:
    """Round places along an axis, and their labels."""
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=style == "count")
    places = [tick for tick in locator.tick_values(low, high) if low <= tick <= high + 1e-9]
    scale = 100 if style in ("percent", "points") else 1
    unit = "%" if style == "percent" else ""
    return places, [f"{round(scale * place, 9):z,.10g}{unit}" for place in places]


def wrapped(text: str, letters: int) -> list[str]:
    """Lines about as wide as that many lowercase letters."""
    text = printable(text)
    widths = [_letter_width(letter) for letter in text]
    fitting = round(letters * len(widths) / sum(widths)) if widths else letters
    return textwrap.wrap(text, max(fitting, 4), max_lines=_MOST_LINES, placeholder="...") or [""]


def _letter_width(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 2
    return 1.6 if letter in "mwMW" else 1.25 if letter.isupper() else 1
