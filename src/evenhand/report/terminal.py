"""A document as text for a terminal, without its charts."""

import io
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.text import Text

from evenhand.report.cells import (
    ShownCell,
    ShownTable,
    column_sets,
    is_figure,
    level_word,
    printable,
    shown,
)
from evenhand.report.document import (
    Block,
    Bullets,
    Column,
    Document,
    Facts,
    Findings,
    Paragraph,
    Table,
)

_COLORS = {"adverse": "bold red", "inconclusive": "bold yellow", "clear": "bold green"}
_GAP = 2
_NARROWEST_LABEL, _NARROWEST_BROKEN = 14, 6
_LONGEST_WHOLE_WORD = 20
_NARROWEST_PAGE = 40
_WIDEST_PAGE = 100


def show(document: Document) -> None:
    """Print on standard output, in color where that is a terminal."""
    console = Console(force_jupyter=False)
    width = min(console.width, _WIDEST_PAGE) if console.is_terminal else 80
    console.print(Text("\n").join(_Layout(width, console.encoding).lines(document)), soft_wrap=True)


def to_text(document: Document, width: int = 80) -> str:
    return "".join(line.plain + "\n" for line in _Layout(width, "utf-8").lines(document))


class _Layout:
    """Lays a document out in a given width, using only what a given encoding can hold."""

    def __init__(self, width: int, encoding: str) -> None:
        self.width = max(width, _NARROWEST_PAGE)
        self.encoding = encoding
        self._console = Console(file=io.StringIO(), width=self.width, height=25)

    def lines(self, document: Document) -> Iterator[Text]:
        for line in self._document(document):
            line.rstrip()
            yield line

    def _text(self, text: str, style: str = "") -> Text:
        # Rich reads markup and emoji codes in a str, but never in a Text.
        safe = printable(text).encode(self.encoding, "backslashreplace").decode(self.encoding)
        return Text.assemble((safe, style))

    def _wrapped(self, text: Text, width: int, justify: JustifyMethod = "left") -> list[Text]:
        """Each line is padded to the width."""
        return list(text.wrap(self._console, width, justify=justify, overflow="fold"))

    def _paragraph(self, text: str, style: str = "") -> list[Text]:
        return self._wrapped(self._text(text, style), self.width)

    def _document(self, document: Document) -> Iterator[Text]:
        yield from self._paragraph(document.title, "bold")
        if document.subtitle:
            yield from self._paragraph(document.subtitle)
        for section in document.sections:
            blocks = [parts for block in section.blocks if (parts := list(self._block(block)))]
            if blocks and section.title:
                blocks.insert(0, self._paragraph(section.title, "bold underline"))
            for parts in blocks:
                yield Text()
                yield from parts

    def _block(self, block: Block) -> Iterator[Text]:
        match block:
            case Paragraph():
                yield from self._paragraph(block.text)
            case Bullets() if block.items:
                yield from self._hanging([(Text("-"), item) for item in block.items], gap=1)
            case Findings() if block.items:
                yield from self._hanging([(self._level(it.level), it.text) for it in block.items])
            case Facts() if block.items:
                yield from self._hanging([(self._text(name), value) for name, value in block.items])
            case Table():
                yield from self._table(block)

    def _level(self, level: str) -> Text:
        return self._text(level_word(level), _COLORS.get(level, ""))

    def _hanging(self, items: Sequence[tuple[Text, str]], gap: int = _GAP) -> Iterator[Text]:
        """Labels on the left, each with its text wrapped beside it."""
        indent = min(max(label.cell_len for label, _ in items), self.width // 2)
        widths = (indent, self.width - indent - gap)
        for label, text in items:
            cells = list(map(self._wrapped, (label, self._text(text)), widths))
            yield from _side_by_side(cells, widths, gap)

    def _table(self, table: Table) -> Iterator[Text]:
        cells = shown(table)
        grids = self._grids(table, cells, stacked=False)
        # An interval takes two lines only where that keeps the table in one piece.
        if len(grids) > 1 and len(narrower := self._grids(table, cells, stacked=True)) == 1:
            grids = narrower
        if table.caption:
            yield from self._paragraph(table.caption, "bold")
        yield from grids[0]
        for grid in grids[1:]:
            yield from (Text(), *grid)
        if cells.footnotes:
            numbered = enumerate(cells.footnotes, 1)
            yield from self._hanging(
                [(Text(f"[{number}]"), text) for number, text in numbered], gap=1
            )
        if table.note:
            yield from self._paragraph(table.note)

    def _grids(self, table: Table, cells: ShownTable, *, stacked: bool) -> list[Iterator[Text]]:
        """The table in as many parts as the width calls for."""
        rows = [[self._cell(cell, stacked=stacked) for cell in row] for row in cells.rows]
        titles = [self._text(column.title) for column in table.columns]
        spans = [
            _span(column, titles[place], [row[place] for row in rows])
            for place, column in enumerate(table.columns)
        ]
        grids = []
        for places in column_sets(table, [span.least + _GAP for span in spans], self.width + _GAP):
            widths = _share([spans[place] for place in places], self.width)
            part = [[row[place] for place in places] for row in (titles, *rows)]
            grids.append(self._grid([table.columns[place] for place in places], widths, part))
        return grids

    def _grid(
        self, columns: Sequence[Column], widths: Sequence[int], rows: Sequence[Sequence[Text]]
    ) -> Iterator[Text]:
        """The first row has the titles, which rest on a rule."""
        sides: list[JustifyMethod] = ["right" if is_figure(each) else "left" for each in columns]
        titles, *body = (list(map(self._wrapped, row, widths, sides)) for row in rows)
        yield from reversed(_side_by_side([lines[::-1] for lines in titles], widths, _GAP))
        yield Text("-" * (sum(widths) + _GAP * (len(widths) - 1)))
        for cells in body:
            yield from _side_by_side(cells, widths, _GAP)

    def _cell(self, cell: ShownCell, *, stacked: bool) -> Text:
        text = self._level(cell.level) if cell.level else self._text(cell.marked)
        limits = cell.interval.replace(" to ", " to\n") if stacked else cell.interval
        return text.append("\n" + limits, "dim") if limits else text


def _side_by_side(cells: Sequence[Sequence[Text]], widths: Sequence[int], gap: int) -> list[Text]:
    """The lines of some wrapped cells, joined across. Rich's tables take twice as long."""
    blanks = [Text(" " * width) for width in widths]
    return [
        Text(" " * gap).join(part or blank for part, blank in zip(parts, blanks, strict=True))
        for parts in zip_longest(*cells)
    ]


class _Span(NamedTuple):
    """The width that a column needs, that keeps its words whole, and the most that it can use."""

    least: int
    whole: int
    most: int
    is_text: bool


def _span(column: Column, title: Text, cells: Sequence[Text]) -> _Span:
    """Figures never wrap."""
    body = max((cell_len(line) for cell in cells for line in cell.plain.split("\n")), default=1)
    needed = min(body, _NARROWEST_LABEL) if column.style == "text" else body
    words = (word for text in (title, *cells) for word in text.plain.split())
    longest = max(map(cell_len, words), default=1)
    least = max(needed, min(longest, _LONGEST_WHOLE_WORD))
    return _Span(least, max(least, longest), max(least, body), column.style == "text")


def _share(spans: Sequence[_Span], room: int) -> list[int]:
    """Give each column its least width, and what is left to those that would wrap the most."""
    widths = [span.least for span in spans]
    spare = room - sum(widths) - _GAP * (len(spans) - 1)
    # On a page too narrow even for that, words are broken before figures are.
    for _ in range(-spare):
        giving = [
            (s.is_text and w > _NARROWEST_BROKEN, w) for s, w in zip(spans, widths, strict=True)
        ]
        widest = giving.index(max(giving))
        widths[widest] = max(widths[widest] - 1, 2)
    for _ in range(spare):
        wanting = [
            (span.whole > width, span.most - width)
            for span, width in zip(spans, widths, strict=True)
        ]
        if max(wanting) > (False, 0):
            widths[wanting.index(max(wanting))] += 1
    return widths
