"""The order in which a person reads the pieces of text on a page.

A page divides where a strip of white runs down between two columns. Dates beside their jobs and
labels beside their values have such a strip too, and are read across.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from evenhand.resumes.headings import heading_kind
from evenhand.resumes.resume import TextLine
from evenhand.resumes.wrapping import unwrapped

Row = list[TextLine]

_NARROWEST_GUTTER = 6.0
_MOST_GUTTERS = 12
_MOST_DIVISIONS = 8
_ANOTHER_SIZE = 1.35
_DATE_OR_LABEL = re.compile(r"^.{0,22}\b(?:19|20)\d\d\b.{0,22}$|:$")
_CONTACT_DETAIL = re.compile(r"\w@\w|\d{3}[ .)-]+\d{3}[ .-]\d{4}|\+\d[\d ()-]{8}")


def in_reading_order(pieces: Iterable[TextLine], *, is_last: bool = True) -> list[TextLine]:
    """The lines of one page. A piece is a run of words with no wide gap in it.

    Unless the page `is_last`, its widest column comes last, since the next page continues it.
    """
    return _read(_rows(pieces), is_last, _MOST_DIVISIONS)


def side_by_side(columns: Sequence[list[TextLine]]) -> list[TextLine]:
    """One column after another, except that the name and contact details above them come first."""
    largest = max((line.size for column in columns for line in column), default=0.0)
    headings = max((x.size for c in columns for x in c if _is_heading(x)), default=largest)
    names, details, rest = [], [], []
    for column in columns:
        lead = list(takewhile(lambda line: not _is_heading(line), column))
        if any(line.size > headings for line in lead):
            names += lead
        elif any(_CONTACT_DETAIL.search(line.text) for line in lead):
            details += lead
        else:
            rest += lead
        rest += column[len(lead) :]
    has_headings = any(map(_is_heading, rest))
    return names + details + rest if has_headings else [x for column in columns for x in column]


def across(pieces: Sequence[TextLine], joint: str | None = "\t") -> list[TextLine]:
    """Pieces that stand side by side, as one line. Type of another size gets a line of its own.

    Without a `joint` to put between them, the width of each gap decides on a space or a tab.
    """
    lines = list(pieces[:1])
    for piece in pieces[1:]:
        line = lines[-1]
        small, large = sorted((line.size, piece.size))
        gap = (piece.left - line.right) / max(small, 1.0)
        had_words, has_words = (any(map(str.isalnum, x.text)) for x in (line, piece))
        is_apart = large > _ANOTHER_SIZE * small or (gap > 1 and _is_heading(line))
        if had_words and has_words and is_apart:
            lines.append(piece)
            continue
        by_gap = "\t" if gap > 1 and had_words else " " if abs(gap) > 0.1 else ""
        text = line.text + (by_gap if joint is None else joint) + piece.text
        size = max(line.size * had_words, piece.size * has_words) or large
        lines[-1] = line._replace(text=text, size=size, right=piece.right)
    return lines


def _is_heading(line: TextLine) -> bool:
    return heading_kind(line.text.strip()) is not None


def _rows(pieces: Iterable[TextLine]) -> list[Row]:
    """Pieces that stand on one line, from the top down and from left to right."""
    rows: list[Row] = []
    for piece in sorted(pieces, key=_baseline):
        first = rows[-1][0] if rows else None
        if first and _baseline(piece) - _baseline(first) < 0.5 * min(piece.size, first.size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _baseline(piece: TextLine) -> float:
    return piece.top + 0.8 * piece.size


def _read(rows: list[Row], is_last: bool, divisions: int) -> list[TextLine]:
    for start, end, gutter in _strips(rows) if divisions else ():
        start += _rows_above_both(rows[start:end], gutter)
        end = start + _rows_of_one_section(rows[start:end], gutter)
        pieces = [piece for row in rows[start:end] for piece in row]
        left = _rows(piece for piece in pieces if piece.left < gutter)
        right = _rows(piece for piece in pieces if piece.left >= gutter)
        if not _are_columns(left, right):
            continue
        sides = [left, right]
        if not is_last and _is_sectioned(right) and _width(left) > 1.3 * _width(right):
            sides.reverse()
        above, first, second, below = (
            _read(part, is_last, divisions - 1) for part in (rows[:start], *sides, rows[end:])
        )
        return above + side_by_side([first, second]) + below
    return unwrapped([line for row in rows for line in across(row, None)])


def _strips(rows: list[Row]) -> Iterator[tuple[int, int, float]]:
    """The first row, the end and the place of each strip that no text crosses, longest first."""
    edges = Counter(int(piece.left) - 1.0 for row in rows for piece in row)
    margin = min(edges, default=0.0) + 40
    gutters = [edge for edge, _ in edges.most_common() if edge > margin][:_MOST_GUTTERS]
    strips = []
    for gutter in gutters:
        is_clear = [
            not any(p.left < gutter < p.right + _NARROWEST_GUTTER - 2 for p in row) for row in rows
        ]
        for clear, stretch in groupby(range(len(rows)), is_clear.__getitem__):
            if clear and len(numbers := list(stretch)) > 1:
                strips.append((numbers[0], numbers[-1] + 1, gutter))
    return iter(sorted(strips, key=lambda strip: (strip[0] - strip[1], strip[2])))


def _rows_above_both(rows: list[Row], gutter: float) -> int:
    """Where both columns open with a heading, short lines above them belong to neither."""
    headings = [(at, piece) for at, row in enumerate(rows) for piece in row if _is_heading(piece)]
    firsts = {piece.left < gutter: (at, piece) for at, piece in reversed(headings)}
    if len(firsts) < 2:
        return 0
    (at, first), (_, second) = sorted(firsts.values())
    return at if abs(second.top - first.top) < first.size else 0


def _rows_of_one_section(rows: list[Row], gutter: float) -> int:
    """A list set in two columns ends at the next heading, though the strip runs on past it."""
    right = [(at, p) for at, row in enumerate(rows) for p in row if p.left >= gutter]
    if not right or any(_is_heading(piece) for _, piece in right):
        return len(rows)
    # So does a block of contact details, where only the dates of jobs stand below it.
    first = next((at for at, row in enumerate(rows) if _is_heading(row[0])), 0)
    if first and _is_margin([[piece] for at, piece in right if at >= first]):
        return first
    below = range(right[-1][0] + 1, len(rows))
    return next((at for at in below if _is_heading(rows[at][0])), len(rows))


def _are_columns(left: list[Row], right: list[Row]) -> bool:
    fewer, more = sorted((left, right), key=len)
    if len(fewer) < 2 or _is_margin(left) or _is_margin(right):
        return False
    if _is_sectioned(left) and _is_sectioned(right):
        return True
    # Without headings to go by, lines that stand level with one another are the rows of a table.
    levels = [_baseline(row[0]) for row in more]
    level = sum(any(abs(_baseline(row[0]) - y) < 1.5 for y in levels) for row in fewer)
    is_headed = _is_sectioned(left) and not _is_sectioned(right)
    has_details = any(_CONTACT_DETAIL.search(p.text) for row in left + right for p in row)
    return level < 0.7 * len(fewer) and (has_details or not is_headed or len(fewer) > 8)


def _is_margin(side: list[Row]) -> bool:
    """Whether it holds little but the headings, dates or labels of what stands beside it."""
    others = [row for row in side if len(row) > 1 or not _is_heading(row[0])]
    labels = sum(len(row) == 1 and bool(_DATE_OR_LABEL.search(row[0].text)) for row in others)
    longest = max((sum(len(piece.text) for piece in row) for row in others), default=0)
    return len(others) < 0.4 * len(side) or (labels >= 0.4 * len(others) and longest < 45)


def _is_sectioned(side: list[Row]) -> bool:
    return any(_is_heading(row[0]) and not _is_heading(below[0]) for row, below in pairwise(side))


def _width(side: list[Row]) -> float:
    return max(row[-1].right for row in side) - min(row[0].left for row in side)
