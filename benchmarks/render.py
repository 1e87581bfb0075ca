"""Write docs/benchmarks.md from the runs saved in results/."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from harness import FOLDER, RESULTS, Figure, Timing

PAGE = FOLDER.parent / "docs" / "benchmarks.md"
INTRODUCTION = """\
# Benchmarks

`make benchmark` measures everything here again, except the run on PostgreSQL, and rewrites this
page from `benchmarks/results/`.

Unless a section says otherwise, each time is the wall time of a whole process, with start-up,
imports and reading the file. After one untimed round, the processes take turns, and the median of
each is reported. Memory is the highest peak resident size of any timed run. Every ratio compares
times from the same run of its script, so ratios carry over to other machines better than seconds.\
"""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def timing_cells(name: str, timing: Timing) -> list[str]:
    runs = timing.each_run_seconds
    spread = f"{min(runs):.2f} to {max(runs):.2f} s"
    return [name, f"{timing.seconds:.2f} s", spread, str(len(runs)), f"{timing.peak_mb:,.0f} MB"]


def section(run: Mapping[str, Any]) -> list[str]:
    software = ", ".join(f"{name} {version}" for name, version in run["software"].items())
    figures = (Figure(**figure).cells() for figure in run["figures"])
    timings = (timing_cells(name, Timing(**timing)) for name, timing in run["timings"].items())
    return [
        f"## {run['title']}",
        f"```sh\n{run['command']}\n```",
        table(["Figure", "Measured", "Target", "Result"], figures),
        *[table(["Process", "Median", "Range", "Runs", "Peak memory"], timings)]
        * bool(run["timings"]),
        "\n".join(f"- {point}" for point in run["method"]),
        f"Measured on {run['date']}. Hardware: {run['hardware']}. Software: {software}.",
    ]


def main() -> None:
    runs = [json.loads(path.read_bytes()) for path in sorted(RESULTS.glob("*.json"))]
    if not runs:
        sys.exit("There are no saved runs. Run `make benchmark` first.")
    blocks = [INTRODUCTION, *(block for run in runs for block in section(run))]
    PAGE.parent.mkdir(exist_ok=True)
    PAGE.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
