"""Write docs/method/benchmarks.md from the runs saved in results/."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from harness import FOLDER, RESULTS, Figure

PAGE = FOLDER.parent / "docs" / "method" / "benchmarks.md"
INTRODUCTION = """\
# Benchmarks

`make benchmark` measures these figures again, except those on PostgreSQL. Each heading links to the
saved run, which has its command, date, machine, software, full method and raw timings.

A time is the median wall time of a whole process, including start-up and reading the file. The
processes take turns, so a ratio carries over to other machines better than seconds do.\
"""
# Measured once, so no saved run holds these.
OTHER_SAMPLES = """\
## Redaction on other samples

Expect a new design to do worse than the table of designed resumes. At first sight, three more sets
of 18, 24 and 30 model-made designs, all since tuned on, leaked a name in 2.8%, 12.5% and 1.1% of
files, unlisted in 2.2%, 10.4% and 1.1%. The text was the same under any name in 91.7%, 87.5% and
96.1%.

As plain text, the designs set aside leaked a name about one time in thirteen. On ten unfamiliar
model-written text layouts, an earlier version removed 95% of name mentions and 78% of
nationalities, short of the 99% and 98% that the tests require on tuned text.

On eight degraded pages, `benchmarks/ocr_accuracy.py` recovered 98% or more of the words from office
scans, 94% from a poor one and 89% at 100 dpi. The three under 50% were refused.\
"""
# By the name of the saved run. A run that is not here gets the first point of its own method.
METHODS = {
    "audit_people": "People apply about 2.7 times each. `--one-per` is set against one DuckDB "
    "query that counts the same people with no limit on memory.",
    "audit_scale": "The CSV has 10 million rows, and the Parquet files have 10 and 100 million.",
    "audit_speed": "Each tool computes the rates by sex, race and both from one CSV. Only "
    "Evenhand adds intervals and tests.",
    "compare_frontier": "The search for an alternative is set against its six fixed penalties "
    "alone, in CPU time with 2 trials.",
    "compare_speed": "A running process decides one declined application, with and without "
    "reasons.",
    "explain_speed": "Fitting a linear model and writing every row with its reasons is set "
    "against DuckDB copying the same CSV.",
    "false_chat_findings": "Each figure is the share of probes of a noisy mock model that are "
    "adverse. The name swap has only 5 resumes, too few to find most penalties.",
    "false_findings": "Each figure is the share of simulated audits with any adverse verdict, "
    "when every group has the same true rate.",
    "gap_speed": "The file holds pay in 500 jobs. The bare pass is one DuckDB query that sums "
    "the same columns. The logit uses a million rows.",
    "probe_speed": "The search finds 5 neighbors for each person. Linear growth would be 10x.",
    "redact_designs": "Model-written PDF and DOCX designs are filled with names of many origins. "
    "A third were set aside before the reader was written. A leak is any word of the name, and "
    "is unlisted if nobody is asked to check that resume.",
    "redact_speed": "The time covers reading, redacting and writing each copy and the key.",
    "service_speed": "One client sends a request at a time to one worker. The bare route only "
    "commits the posted body to the same database. A post also checks the token, explains the "
    "decision and updates the dashboard, so the ratio falls where the disk commits quickly.",
    "service_speed_postgresql": "The same requests, with PostgreSQL on the same machine.",
}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def row(figure: Figure) -> list[str]:
    label, measured, target, result = figure.cells()
    return [label, measured if result == "met" else f"**{measured}, missed**", target]


def section(name: str, run: Mapping[str, Any]) -> list[str]:
    return [
        f"## [{run['title']}](../../benchmarks/results/{name}.json)",
        METHODS.get(name, run["method"][0]),
        table(["Figure", "Measured", "Target"], (row(Figure(**one)) for one in run["figures"])),
    ]


def main() -> None:
    runs = {path.stem: json.loads(path.read_bytes()) for path in sorted(RESULTS.glob("*.json"))}
    if not runs:
        sys.exit("There are no saved runs. Run `make benchmark` first.")
    blocks = [INTRODUCTION]
    blocks += [block for name, run in runs.items() for block in section(name, run)]
    blocks.append(OTHER_SAMPLES)
    PAGE.parent.mkdir(exist_ok=True)
    PAGE.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
