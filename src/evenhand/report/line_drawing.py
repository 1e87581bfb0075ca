"""What a `Lines` chart looks like: a legend above series on two axes. Placed in points."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, isfinite, nan
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

from evenhand.report.chart_style import LINE, MARGIN, PHONE_WIDTH, WIDTH, ticks, wrapped
from evenhand.report.document import Lines, Series
from evenhand.report.formatting import with_interval
from evenhand.report.palette import ACCENT, INK, MUTED, RULE

_PLOT_LEFT, _PLOT_RIGHT, _PLOT_HEIGHT = 62, 12, 220
_LETTER = 5.6
_KEY_WIDTH = 42
_NARROWEST_ENTRY = 100
_DODGE, _PHONE_DODGE = 3.5, 1.5

_COLORS = (ACCENT, "#c2570c", "#0f8a8a", "#8a4a9e", "#6b7a1f", "#c2417a", "#2f7fd1", INK)
# Nine shapes against eight dashes, so that a pair repeats only after 72 series.
_SHAPES = "os^DvPX<>"
_DASHES = (
    None,
    (5, 2),
    (1, 1.5),
    (6, 2, 1, 2),
    (10, 3),
    (2.5, 2.5),
    (5, 1.5, 1, 1.5, 1, 1.5),
    (1, 4),
)


@dataclass(frozen=True)
class LinesPanel:
    chart: Lines
    titled: bool = False
    phone: bool = False

    @property
    def width(self) -> int:
        return PHONE_WIDTH if self.phone else WIDTH

    @property
    def height(self) -> int:
        return self._headroom + _PLOT_HEIGHT + self._footroom

    @property
    def description(self) -> str:
        """Every figure in words, for a screen reader."""
        chart = self.chart
        steps: dict[float, str] = dict(enumerate(chart.steps))
        sentences = [f"Chart: {chart.y_axis} by {chart.x_axis or 'step'}"]
        for series in chart.series:
            points = [
                f"at {steps.get(x, f'{x:,.6g}')}, {with_interval(y, chart.style)}"
                for x, y in series.points
                if y.value is not None
            ]
            sentences.append(f"{series.label}: {'; '.join(points) or 'undefined'}")
        return ". ".join(sentences) + "."

    @property
    def _title(self) -> list[str]:
        return wrapped(self.chart.caption, 85) if self.titled else []

    @property
    def _legend_top(self) -> int:
        return 6 + (16 * len(self._title) + 10) * self.titled

    @property
    def _headroom(self) -> int:
        return self._legend_top + sum(map(_row_height, self._legend)) + 10

    @property
    def _steps(self) -> list[list[str]]:
        """On a phone, names with no room side by side stand upright, and a crowd is thinned."""
        steps = self.chart.steps
        if self._upright:
            every = ceil(LINE * len(steps) / self._plot_width)
            lines = self._plot_width / len(steps) / LINE
            names = [wrapped(step, 16 if lines >= 2 else 30) for step in steps]
            return [[""] if at % every else name for at, name in enumerate(names)]
        return [wrapped(step, int(self._plot_width / len(steps) / _LETTER)) for step in steps]

    @property
    def _upright(self) -> bool:
        steps = self.chart.steps
        longest = max((len(word) for step in steps for word in step.split()), default=0)
        return self.phone and longest * _LETTER * len(steps) > self._plot_width

    @property
    def _plot_width(self) -> int:
        return self.width - _PLOT_LEFT - _PLOT_RIGHT

    @property
    def _x_axis(self) -> list[str]:
        return wrapped(self.chart.x_axis, 30 if self.phone else 100)

    @property
    def _legend(self) -> "list[_LegendRow]":
        return _legend_rows(self.chart.series, self.width)

    @property
    def _footroom(self) -> int:
        names = LINE * max(map(len, self._steps), default=1)
        if self._upright:
            names = ceil(_LETTER * max(len(line) for step in self._steps for line in step))
        return 14 + names + LINE * len(self._x_axis)

    def draw(self, figure: Figure, top: float) -> None:
        """Draw with the upper edge `top` points above the bottom of the figure."""
        width, page = self.width, 72 * figure.get_figheight()
        bottom = top - self._headroom - _PLOT_HEIGHT
        axes = figure.add_axes(
            (_PLOT_LEFT / width, bottom / page, self._plot_width / width, _PLOT_HEIGHT / page)
        )
        _draw_axes(axes, self.chart, self._steps, self._x_axis, 3 if self.phone else 6)
        axes.tick_params(axis="x", labelrotation=90 * self._upright)
        low, high = axes.get_xlim()
        places = _dodged(
            self.chart.series,
            (_PHONE_DODGE if self.phone else _DODGE) * (high - low) / self._plot_width,
        )
        for number, series in enumerate(self.chart.series):
            _draw_series(axes, series, places[number], _look(number, series))

        # From here on, y is in points below the panel's upper edge.
        at = Affine2D().scale(1 / width, -1 / page).translate(0, top / page) + figure.transFigure
        text: dict[str, Any] = {"transform": at, "color": INK, "parse_math": False}
        for number, line in enumerate(self._title):
            figure.text(MARGIN, 18 + 16 * number, line, size=11, weight="bold", **text)
        y = self._legend_top
        for row in self._legend:
            for x, number, label in row:
                look = _look(number, self.chart.series[number])
                key = Line2D([x, x + 17, x + 34], [y + 6] * 3, markevery=[1], transform=at, **look)
                figure.add_artist(key)
                for down, line in enumerate(label):
                    figure.text(x + _KEY_WIDTH, y + 9 + LINE * down, line, size=9, **text)
            y += _row_height(row)


_LegendRow = list[tuple[int, int, list[str]]]
"""Each entry's left edge, the number of its series and the lines of its label."""


def _legend_rows(all_series: Sequence[Series], room: int) -> list[_LegendRow]:
    """As many columns as leave each label on one line, or else a single column."""
    labels = [
        series.label
        + ("" if any(y.value is not None for _, y in series.points) else " (undefined)")
        for series in all_series
    ]
    for columns in range(min(4, room // _NARROWEST_ENTRY), 0, -1):
        width = (room - 2 * MARGIN) // columns
        lines = [wrapped(label, int((width - _KEY_WIDTH - 6) / _LETTER)) for label in labels]
        if all(len(label) == 1 for label in lines):
            break
    entries = [(MARGIN + width * (n % columns), n, label) for n, label in enumerate(lines)]
    return [entries[first : first + columns] for first in range(0, len(entries), columns)]


def _row_height(row: _LegendRow) -> int:
    return LINE * max(len(label) for _, _, label in row) + 3


def _look(number: int, series: Series) -> dict[str, Any]:
    dashes = _DASHES[number % len(_DASHES)]
    line = (0, dashes) if dashes else "solid"
    return {
        "color": _COLORS[number % len(_COLORS)],
        "marker": _SHAPES[number % len(_SHAPES)],
        "linestyle": line if series.joined else "none",
        "linewidth": 1.2,
        # A lone point is larger and on top, so that it shows where a line passes through it.
        "markersize": 6.5 if series.joined else 9,
        "zorder": 3 if series.joined else 4,
        "markeredgecolor": "white",
        "markeredgewidth": 0.5,
    }


def _draw_axes(
    axes: Axes, chart: Lines, steps: Sequence[Sequence[str]], x_axis: Sequence[str], most: int
) -> None:
    points = [(x, y) for series in chart.series for x, y in series.points if y.value is not None]
    if steps:
        left, right = -0.5, len(steps) - 0.5
        axes.set_xticks(range(len(steps)), ["\n".join(step) for step in steps], parse_math=False)
    else:
        left, right = _padded([x for x, _ in points])
        axes.set_xticks(*ticks(left, right, "number", most))
    figures = [it for _, y in points for it in (y.value, y.low, y.high) if it is not None]
    if chart.level:
        level, name = chart.level
        ceiling = max([2 * level, *(y.value or 0 for _, y in points)])
        figures = [level, *(min(it, ceiling) for it in figures)]
        axes.axhline(level, color=INK, linewidth=0.8, linestyle=(0, (4, 3)))
        axes.annotate(
            name, (right, level), (0, 5), textcoords="offset points", ha="right", size=8, color=INK
        )
    low, high = _padded(figures)
    if chart.style == "percent" and all(0 <= it <= 1 for it in figures):
        low, high = 0, min(high, 1)
    axes.set_yticks(*ticks(low, high, chart.style))
    axes.set(xlim=(left, right), ylim=(low, high), axisbelow=True)
    label: dict[str, Any] = {"size": 8.5, "color": MUTED, "parse_math": False}
    axes.set_xlabel("\n".join(x_axis), **label)
    axes.set_ylabel("\n".join(wrapped(chart.y_axis, 46)), **label)
    axes.tick_params(length=3, color=MUTED, labelsize=8, labelcolor=MUTED)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=RULE, linewidth=0.5)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.spines["bottom"].set_color(MUTED)
    axes.patch.set_visible(False)


def _padded(figures: Sequence[float]) -> tuple[float, float]:
    finite = [figure for figure in figures if isfinite(figure)] or [0, 1]
    low, high = min(finite), max(finite)
    margin = 0.05 * (high - low or abs(high) or 1)
    return low - margin, high + margin


def _dodged(all_series: Sequence[Series], gap: float) -> list[list[float]]:
    """Each point's x, moved aside where its interval would lie on another series' interval."""
    places = [[x for x, _ in series.points] for series in all_series]
    with_intervals = sorted(
        (x, number, index)
        for number, series in enumerate(all_series)
        for index, (x, y) in enumerate(series.points)
        if y.value is not None and y.low is not None
    )
    crowds: list[list[tuple[float, int, int]]] = []
    for point in with_intervals:
        if not crowds or point[0] - crowds[-1][0][0] >= gap:
            crowds.append([])
        crowds[-1].append(point)
    for crowd in crowds:
        order = list(dict.fromkeys(number for _, number, _ in crowd))
        step = gap * min(1, 8 / len(order))
        for x, number, index in crowd:
            places[number][index] = x + step * (order.index(number) - (len(order) - 1) / 2)
    return places


def _draw_series(axes: Axes, series: Series, places: Sequence[float], look: dict[str, Any]) -> None:
    estimates = [y for _, y in series.points]
    # The line breaks at an undefined point, since passing through would suggest a value there.
    values = [nan if y.value is None else y.value for y in estimates]
    axes.plot(places, values, clip_on=False, **look)
    edge = axes.get_ylim()[1]
    spans = [
        (x, y.low, edge if y.high is None else min(y.high, edge))
        for x, y in zip(places, estimates, strict=True)
        if y.value is not None and y.low is not None
    ]
    if spans:
        xs, lows, highs = zip(*spans, strict=True)
        axes.vlines(xs, lows, highs, color=look["color"], linewidth=0.9, alpha=0.85)
