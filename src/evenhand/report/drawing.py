"""What `Bars` and `Intervals` look like: a row per mark, with its label, picture and figures.

On a phone the picture has no room beside the words, and goes under them.

Everything is placed by arithmetic, in points. Matplotlib's layout engines measure each label
several times, and would do so in fonts other than the ones that a browser shows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, nan
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.transforms import Transform, blended_transform_factory

from evenhand.report.cells import level_word, printable
from evenhand.report.chart_style import LINE, MARGIN, PHONE_WIDTH, WIDTH, ticks, wrapped
from evenhand.report.document import Bars, Intervals, Mark, Style
from evenhand.report.formatting import interval, people, value_of, with_interval
from evenhand.report.palette import ACCENT, INK, MUTED, RULE, TONES

_PLOT_LEFT = 176
_FIGURES_WIDTH = 88
_VERDICT_WIDTH = 86
_AXIS_HEIGHT = 38
_LABEL_LETTERS = 30
_PHONE_INSET, _PHONE_VERDICT_LEFT, _PHONE_PICTURE = 14, 76, 17
_PHONE_LABEL_LETTERS, _PHONE_AXIS_LETTERS = 28, 38
_SMALL_LETTER = 4.5
_LARGEST_RATIO = 2.0

# The same shapes as the verdicts in report.css.
_SHAPES = {
    "adverse": "^",
    "inconclusive": "D",
    "clear": "o",
    "reference": "s",
    "not_assessable": "X",
}


@dataclass(frozen=True)
class Panel:
    """Some or all of a chart's marks, on the scale of the whole chart."""

    chart: Bars | Intervals
    marks: Sequence[Mark]
    titled: bool = False
    phone: bool = False

    @property
    def width(self) -> int:
        return PHONE_WIDTH if self.phone else WIDTH

    @property
    def height(self) -> int:
        return self._headroom + self._rows_height + _AXIS_HEIGHT + LINE * (len(self._axis) - 1)

    @property
    def description(self) -> str:
        """Every figure in words, for a screen reader."""
        sentences = [f"Chart: {self.chart.axis}"]
        for mark in self.marks:
            defined = mark.estimate.value is not None
            parts = [with_interval(mark.estimate, self.chart.style) if defined else "undefined"]
            if mark.size is not None:
                parts.append(people(mark.size))
            if mark.verdict:
                parts.append(level_word(mark.verdict).lower())
            sentences.append(f"{mark.label}: {', '.join(parts)}")
        return ". ".join(sentences) + "."

    @property
    def _title(self) -> list[str]:
        return wrapped(self.chart.caption, 85) if self.titled else []

    @property
    def _axis(self) -> list[str]:
        axis = self.chart.axis
        return wrapped(axis, _PHONE_AXIS_LETTERS) if self.phone else [printable(axis)]

    @property
    def _rows_height(self) -> int:
        return sum(row_height(mark, self.phone) for mark in self.marks)

    @property
    def _lines(self) -> list[tuple[float, str]]:
        return sorted(self.chart.lines) if isinstance(self.chart, Intervals) else []

    @property
    def _headroom(self) -> int:
        return 6 + (16 * len(self._title) + 10) * self.titled + LINE * len(self._lines)

    @property
    def _figures_right(self) -> int:
        has_verdicts = any(mark.verdict for mark in self.chart.marks)
        return WIDTH - MARGIN - _VERDICT_WIDTH * has_verdicts

    def draw(self, figure: Figure, top: float) -> None:
        """Draw with the upper edge `top` points above the bottom of the figure."""
        page = 72 * figure.get_figheight()
        rows, style = self._rows_height, self.chart.style
        bottom = top - self._headroom - rows
        left, right = _PLOT_LEFT, self._figures_right - _FIGURES_WIDTH
        if self.phone:
            left, right = _PHONE_INSET, PHONE_WIDTH - _PHONE_INSET
        axes = figure.add_axes(
            (left / self.width, bottom / page, (right - left) / self.width, rows / page)
        )
        _draw_axis(axes, self.chart, self._axis, 4 if self.phone else 6)
        axes.set_ylim(rows, 0)
        for number, line in enumerate(self._title):
            _write(axes, MARGIN, 18 + 16 * number - self._headroom, line, size=11, weight="bold")
        y, edges, pictures = 0, [], []
        for mark in self.marks:
            edges.append(y)
            end = y + row_height(mark, self.phone)
            if self.phone:
                _write_phone_row(axes, y, mark, style)
                y = end - _PHONE_PICTURE
            else:
                _write_row(axes, (y + end) / 2, mark, style, self._figures_right)
            pictures.append((y, end))
            _draw_estimate(axes, left, (y + end) / 2, mark, bar=isinstance(self.chart, Bars))
            y = end
        _draw_lines(axes, self._lines, (left, right), pictures if self.phone else [(0, rows)])
        axes.hlines(edges, 0, 1, RULE, lw=0.5, transform=_across(axes), clip_on=False, zorder=0)


def row_height(mark: Mark, phone: bool = False) -> int:
    if phone:
        has_details = mark.size is not None or mark.verdict or mark.estimate.low is not None
        lines = len(wrapped(mark.label, _PHONE_LABEL_LETTERS)) + bool(has_details)
        return LINE * lines + 3 + _PHONE_PICTURE
    lines = len(wrapped(mark.label, _LABEL_LETTERS)) + (mark.size is not None)
    return LINE * max(lines, 2) + 7


def _limits(chart: Bars | Intervals) -> tuple[float, float]:
    """The range of the axis. A huge ratio runs off its end instead of squeezing the rest."""
    lines = [place for place, _ in chart.lines] if isinstance(chart, Intervals) else []
    figures = [
        figure
        for mark in chart.marks
        for figure in (mark.estimate.value, mark.estimate.low, mark.estimate.high)
        if figure is not None and isfinite(figure)
    ]
    if chart.style == "ratio" and isinstance(chart, Intervals):
        figures = [min(figure, _LARGEST_RATIO) for figure in figures]
    low, high = min([0, *figures, *lines]), max([0, *figures, *lines])
    if low == high:
        return 0, 1
    margin = 0.04 * (high - low)
    low, high = low - margin if low else 0, high + margin
    return low, min(high, 1) if chart.style == "percent" and high - margin <= 1 else high


def _draw_axis(axes: Axes, chart: Bars | Intervals, label: Sequence[str], most: int) -> None:
    low, high = _limits(chart)
    axes.set_xticks(*ticks(low, high, chart.style, most))
    axes.set_xlim(low, high)
    axes.set_yticks([])
    axes.tick_params(length=3, color=MUTED, labelsize=8, labelcolor=MUTED)
    axes.set_xlabel("\n".join(label), size=8.5, color=MUTED, parse_math=False)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.spines["bottom"].set_color(MUTED)
    axes.patch.set_visible(False)


def _draw_lines(
    axes: Axes,
    lines: Sequence[tuple[float, str]],
    plot: tuple[int, int],
    stretches: Sequence[tuple[int, int]],
) -> None:
    """Each line rises to a height of its own, so that neighbors' labels cannot collide."""
    (low, high), (left, right) = axes.get_xlim(), plot
    for number, (place, label) in enumerate(lines):
        top = -LINE * (len(lines) - number)
        ys = [y for start, end in [(top, 0), *stretches] for y in (start, end, nan)]
        axes.plot([place] * len(ys), ys, color=MUTED, lw=0.8, dashes=(4, 3), clip_on=False)
        x = left + (right - left) * (place - low) / (high - low)
        # A label that would run off the edge goes on the line's other side.
        flipped = x + 4 + _SMALL_LETTER * len(label) > _width(axes) and x > _width(axes) / 2
        x, side = (x - 4, "right") if flipped else (x + 4, "left")
        paper = {"color": "white", "pad": 0}
        _write(axes, x, top + 7, printable(label), size=8, color=MUTED, ha=side, bbox=paper)


def _write_row(axes: Axes, middle: float, mark: Mark, style: Style, right: int) -> None:
    label = wrapped(mark.label, _LABEL_LETTERS)
    y = middle + 3 - LINE * (len(label) + (mark.size is not None) - 1) / 2
    for line in label:
        _write(axes, MARGIN, y, line)
        y += LINE
    if mark.size is not None:
        _write(axes, MARGIN, y - 0.5, people(mark.size), size=8, color=MUTED)

    span = interval(mark.estimate, style)
    y = middle + 3 - (LINE / 2 if span else 0)
    _write(axes, right, y, value_of(mark.estimate, style), ha="right")
    if span:
        _write(axes, right, y + LINE - 0.5, span, ha="right", size=8, color=MUTED)
    if mark.verdict:
        word, color = level_word(mark.verdict), TONES[mark.verdict]
        _write(axes, right + 12, middle + 3, word, size=9, color=color)


def _write_phone_row(axes: Axes, top: float, mark: Mark, style: Style) -> None:
    right, y = PHONE_WIDTH - MARGIN, top + LINE
    _write(axes, right, y, value_of(mark.estimate, style), ha="right", size=9)
    for line in wrapped(mark.label, _PHONE_LABEL_LETTERS):
        _write(axes, MARGIN, y, line, size=9)
        y += LINE
    if mark.size is not None:
        _write(axes, MARGIN, y - 1, people(mark.size), size=8, color=MUTED)
    if mark.verdict:
        x = MARGIN if mark.size is None else _PHONE_VERDICT_LEFT
        _write(axes, x, y - 1, level_word(mark.verdict), size=8, color=TONES[mark.verdict])
    if span := interval(mark.estimate, style):
        _write(axes, right, y - 1, span, ha="right", size=8, color=MUTED)


def _draw_estimate(axes: Axes, left: int, y: float, mark: Mark, *, bar: bool) -> None:
    value, low, high = mark.estimate.value, mark.estimate.low, mark.estimate.high
    if value is None:
        _write(axes, left + 2, y + 3, "Undefined", size=8.5, color=MUTED, style="italic")
        return
    shape, color = (_SHAPES[mark.verdict], TONES[mark.verdict]) if mark.verdict else ("o", ACCENT)
    color = TONES["adverse"] if mark.stressed else color
    ink = INK if bar else color
    edge = axes.get_xlim()[1]
    if bar:
        # The pale fill lets the interval show, and the outline gives the bar its contrast.
        axes.barh(y, value, height=13, color=to_rgba(color, 0.35), edgecolor=color, lw=0.6)
    if low is not None:
        runs_off = high is None or high > edge
        ends = [min(low, edge), edge if high is None else min(high, edge)]
        caps = [place for place, cut in enumerate((low > edge, runs_off)) if not cut]
        axes.plot(ends, [y, y], color=ink, lw=1.1, marker="|", markevery=caps, ms=5, clip_on=False)
        if runs_off:
            axes.plot(edge, y, color=ink, marker=5, ms=6, mew=0, clip_on=False)
    if not bar and value <= edge:
        axes.plot(value, y, color=color, marker=shape, ms=7.5, mec="white", mew=0.6, clip_on=False)


def _write(axes: Axes, x: float, baseline: float, text: str, **look: Any) -> None:
    look = {"size": 9.5, "color": INK, **look}
    axes.text(x / _width(axes), baseline, text, transform=_across(axes), parse_math=False, **look)


def _width(axes: Axes) -> float:
    """Of the whole figure, in points."""
    return 72 * axes.figure.bbox.width / axes.figure.dpi


def _across(axes: Axes) -> Transform:
    """x as a share of the whole figure's width, and y in points below the top of the axes."""
    return blended_transform_factory(axes.figure.transFigure, axes.transData)
