"""Charts as Matplotlib figures and as SVG. The drawing modules decide how each one looks."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape

import matplotlib.style
from matplotlib.figure import Figure

from evenhand.errors import OutputError
from evenhand.report import drawing
from evenhand.report.cells import printable
from evenhand.report.document import Chart, Lines, Mark
from evenhand.report.line_drawing import LinesPanel

# In points. A longer chart continues in a second panel, so that a printed page never cuts one.
_TALLEST_PANEL = 620

Panel = drawing.Panel | LinesPanel


class NotebookFigure(Figure):
    """A notebook only knows how to show a plain Figure once pyplot has been imported."""

    def _repr_svg_(self) -> str:
        with _own_style("notebook"):
            return _svg(self)


def stacked(charts: Sequence[Chart]) -> Figure:
    """One figure with the charts from top to bottom, each under its caption."""
    panels = [panel for chart in charts for panel in _whole(chart, titled=True, phone=False)]
    if not panels:
        raise OutputError("This result has nothing to plot.")
    with _own_style("notebook"):
        return _figure(panels)


def svg_panels(chart: Chart, salt: str) -> Iterator[str]:
    """The chart as `<svg>` elements for a page. `salt` keeps their ids apart from other charts'."""
    return (_embeddable(*file) for file in svg_files(chart, salt, _TALLEST_PANEL))


def phone_svg(chart: Chart, salt: str) -> Iterator[str]:
    """The chart redrawn for a narrow screen, where shrinking it would make its text too small."""
    for panel in _whole(chart, titled=False, phone=True):
        with _own_style(f"{salt}.phone"):
            svg = _svg(_figure([panel]))
        yield _embeddable(svg, panel.description)


def svg_files(chart: Chart, salt: str, tallest: int) -> Iterator[tuple[str, str]]:
    """The chart in panels at most about `tallest` points high: each one's SVG and description."""
    for number, panel in enumerate(_paged(chart, tallest)):
        with _own_style(f"{salt}.{number}"):
            svg = _svg(_figure([panel]))
        yield svg, panel.description


def _whole(chart: Chart, *, titled: bool, phone: bool) -> list[Panel]:
    """The chart in one panel, or nothing if it is empty."""
    if isinstance(chart, Lines):
        return [LinesPanel(chart, titled, phone)] if chart.series else []
    return [drawing.Panel(chart, chart.marks, titled, phone)] if chart.marks else []


def _paged(chart: Chart, tallest: int) -> list[Panel]:
    if isinstance(chart, Lines):
        return [LinesPanel(chart)] if chart.series else []
    return [drawing.Panel(chart, marks) for marks in _pages(chart.marks, tallest)]


def _figure(panels: Sequence[Panel]) -> Figure:
    top = sum(panel.height for panel in panels)
    figure = NotebookFigure(figsize=(panels[0].width / 72, top / 72))
    for panel in panels:
        panel.draw(figure, top)
        top -= panel.height
    return figure


def _pages(marks: Sequence[Mark], tallest: int) -> list[list[Mark]]:
    """Runs of marks of about equal height, none much taller than a panel may be."""
    heights = [drawing.row_height(mark) for mark in marks]
    total = sum(heights)
    page_count = -(-total // tallest)
    pages: dict[int, list[Mark]] = {}
    top = 0
    for mark, height in zip(marks, heights, strict=True):
        pages.setdefault(top * page_count // total, []).append(mark)
        top += height
    return list(pages.values())


@contextmanager
def _own_style(salt: str) -> Iterator[None]:
    """The same bytes whatever the user's matplotlibrc says, and their settings back afterward."""
    with matplotlib.style.context(["default", {"svg.fonttype": "none", "svg.hashsalt": salt}]):
        yield


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    with warnings.catch_warnings():
        # Text stays text, so the viewer's fonts draw it and Matplotlib's need not cover it.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    # Inside a page, Matplotlib's `*` rule would restyle everything, and its group ids repeat.
    svg = re.sub(r"<style.*?</style>", "", text.getvalue(), count=1, flags=re.DOTALL)
    return re.sub(r'<g id="[^"]*"', "<g", svg)


def _embeddable(svg: str, description: str) -> str:
    """Drop the XML prolog and the fixed size, and add the text that a screen reader speaks."""
    _, view_box, body = re.split(r'<svg [^>]*(viewBox="[^"]*")[^>]*>', svg, maxsplit=1)
    return f'<svg {view_box} role="img" aria-label="{escape(printable(description))}">{body}'
