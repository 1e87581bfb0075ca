"""Rewrite the tables and figures of docs/method/results.md from those saved in results/."""

import re
from pathlib import Path

from evenhand import load_result
from evenhand.mitigation import layout
from evenhand.mitigation.result import CompareResult
from evenhand.report.charts import svg_files
from evenhand.results import Estimate

RESULTS = Path(__file__).resolve().parent / "results"
PAGE = RESULTS.parent.parent / "docs" / "method" / "results.md"
_GENERATED = re.compile(r"(<!-- from (\S+)\.json -->\n).*?(<!-- end -->)", re.DOTALL)
_TALLEST_FIGURE = 600


def load(name: str) -> CompareResult:
    return load_result(RESULTS / f"{name}.json")


def figures(name: str) -> dict[str, tuple[str, str]]:
    """By path from the page: each figure's caption and SVG."""
    ratios, _, frontier = layout.charts(load(name))
    return {
        f"../images/{name}-{kind}.svg": (
            chart.caption,
            next(svg_files(chart, name, _TALLEST_FIGURE))[0],
        )
        for kind, chart in (("ratios", ratios), ("frontier", frontier))
    }


def cell(estimate: Estimate, style: str) -> str:
    if estimate.value is None:
        return "n/a"
    return f"{estimate.value:{style}} ({estimate.low:{style}} to {estimate.high:{style}})"


def section(name: str) -> str:
    rows = [["Track", "AUC", "Impact ratio", "Change in the ratio"], ["---"] * 4]
    for track in load(name).tracks:
        change = cell(track.change["impact_ratio"].difference, "+.3f") if track.change else ""
        auc = "n/a" if track.auc.value is None else f"{track.auc.value:.3f}"
        rows.append([track.name, auc, cell(track.impact_ratio, ".2f"), change])
    text = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    images = [f"![{caption}]({path})\n" for path, (caption, _) in figures(name).items()]
    return "\n".join(["", text, *images, ""])


def page() -> str:
    written = PAGE.read_text(encoding="utf-8")
    return _GENERATED.sub(lambda found: found[1] + section(found[2]) + found[3], written)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    for saved in sorted(RESULTS.glob("*.json")):
        for path, (_, svg) in figures(saved.stem).items():
            (PAGE.parent / path).write_text(svg, encoding="utf-8")
