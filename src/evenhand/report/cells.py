"""A table's cells as text, so that every format shows the same figures and footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.report.direction import in_order
from evenhand.report.document import Cell, Column, Style, Table
from evenhand.report.formatting import figure, interval, value_of
from evenhand.results import Estimate

_BREAKS = re.compile(r"\r\n|[\t\n\r\u2028\u2029]")
# Control codes, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LONGEST_WORD, _LONGEST_CELL, _LONGEST_TEXT = 400, 1_000, 6_000
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{_LONGEST_WORD + 1},}}")
_PLAIN_FIRST_WORD = re.compile(r"[a-z][a-z'-]*(?:[ ,:;]|$)")


@dataclass(frozen=True)
class ShownCell:
    text: str
    interval: str = ""
    footnote: int | None = None
    level: str | None = None

    @property
    def marked(self) -> str:
        """The text with its footnote's number, for formats that have no superscript."""
        return f"{self.text} [{self.footnote}]" if self.footnote else self.text


@dataclass(frozen=True)
class ShownTable:
    rows: tuple[tuple[ShownCell, ...], ...]
    footnotes: tuple[str, ...]


def printable(text: str) -> str:
    """Text for display. A label from a file can be of any length, so a vast one is cut."""
    if len(text) > _LONGEST_WORD:
        text = _LONG_WORD.sub(lambda word: shortened(word[0], _LONGEST_WORD), text)
        text = shortened(text, _LONGEST_TEXT, kept=_LONGEST_TEXT // 4)
    return in_order(spelled_out(text))


def shortened(text: str, most: int, kept: int = 30) -> str:
    """If it is longer than `most`, only its two ends, and how much lies between."""
    if len(text) <= most:
        return text
    return f"{text[:kept]} [{len(text) - 2 * kept:,} more characters] {text[-kept:]}"


def spelled_out(text: str) -> str:
    """Text on one line, with the characters that could act on a display spelled out."""
    line = _BREAKS.sub(" ", text)
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line)


def level_word(level: str) -> str:
    """A verdict or a finding's level as a reader sees it, such as `Not assessable`."""
    return level.replace("_", " ").capitalize()


def sentence(fragment: str) -> str:
    """With a capital and a period. A first word such as `p_value` or `iOS` is a name, and stays."""
    text = fragment.strip()
    if _PLAIN_FIRST_WORD.match(text):
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else text + "."


def is_figure(column: Column) -> bool:
    return column.style not in ("text", "verdict")


def shown(table: Table) -> ShownTable:
    """Write out every cell. Cells that are undefined for the same reason share a footnote."""
    footnotes: dict[str, int] = {}
    rows = tuple(
        tuple(
            _shown_cell(cell, column.style, footnotes)
            for cell, column in zip(row, table.columns, strict=True)
        )
        for row in table.rows
    )
    return ShownTable(rows, tuple(map(sentence, footnotes)))


def label_count(table: Table) -> int:
    """How many leading columns name a row instead of describing it."""
    styles = [column.style for column in table.columns]
    return max(1, next((place for place, style in enumerate(styles) if style != "text"), 1))


def column_sets(table: Table, widths: Sequence[int], room: int) -> list[list[int]]:
    """Cut a table that is wider than `room` into parts, each repeating the label columns."""
    labels = list(range(label_count(table)))
    parts = [labels.copy()]
    for place in range(len(labels), len(widths)):
        if parts[-1] != labels and sum(widths[kept] for kept in [*parts[-1], place]) > room:
            parts.append(labels.copy())
        parts[-1].append(place)
    return parts


def _shown_cell(cell: Cell, style: Style, footnotes: dict[str, int]) -> ShownCell:
    match cell:
        case None:
            return ShownCell("")
        case Estimate(reason=reason):
            number = footnotes.setdefault(reason, len(footnotes) + 1) if reason else None
            return ShownCell(value_of(cell, style), interval(cell, style), number)
        case bool():
            return ShownCell("Yes" if cell else "No")
        case str() if style == "verdict":
            return ShownCell(level_word(cell), level=cell)
        case str():
            return ShownCell(shortened(cell, _LONGEST_CELL))
        case _:
            return ShownCell(str(cell) if style == "text" else figure(cell, style))
