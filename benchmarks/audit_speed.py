"""Time an audit against a bare DuckDB group-by, aequitas, aedt-audit and fairlearn."""

import argparse
import json
import math
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import (
    EVENHAND,
    PYTHON,
    WORKERS,
    Command,
    Figure,
    Timing,
    generated,
    peer_python,
    race,
    save_run,
    versions,
)

FAIRLEARN_ROWS = 100_000  # MetricFrame takes too long on the large file.
AUDIT_FLAGS = (
    "--group sex --group race --decision decision --favorable 1 --outcome outcome --good-outcome 1"
)


def race_on(rows: int, rivals: Mapping[str, Command], repeats: int) -> dict[str, Timing]:
    """Time Evenhand and its rivals on one file, and stop if their selection rates differ.

    A rival is given two more arguments: the file, and where to write its rates by group.
    """
    data = generated("decisions.py", rows)
    with TemporaryDirectory() as folder:
        audit = Path(folder, "audit.json")
        answers = {name: Path(folder, f"{number}.json") for number, name in enumerate(rivals)}
        commands: dict[str, Command] = {
            "Evenhand": [EVENHAND, "audit", data, *AUDIT_FLAGS.split(), "--out", audit],
            **{name: [*command, data, answers[name]] for name, command in rivals.items()},
        }
        timings = race(commands, repeats)
        ours = {
            "/".join(group["group"]): group["rates"]["selection_rate"]["value"]
            for table in json.loads(audit.read_bytes())["tables"]
            for group in table["groups"]
        }
        for name, answer in answers.items():
            require_agreement(name, json.loads(answer.read_bytes()), ours)
    return timings


def require_agreement(name: str, theirs: Mapping[str, float], ours: Mapping[str, float]) -> None:
    if unmatched := sorted(theirs.keys() ^ ours.keys()):
        sys.exit(f"{name} and Evenhand do not share these groups: {unmatched}")
    for group, rate in ours.items():
        if not math.isclose(rate, theirs[group], rel_tol=1e-9):
            sys.exit(f"For {group}, {name} gives the rate {theirs[group]} and Evenhand {rate}.")


def describe_method(rows: int, fairlearn_rows: int) -> list[str]:
    return [
        "The file is a generated CSV with sex, race, decision, outcome and score columns.",
        f"Evenhand runs `evenhand audit FILE {AUDIT_FLAGS} --out audit.json`: six rates with "
        "intervals, and tests, for three tables (sex, race and both).",
        f"On {rows:,} rows, the baseline is a Python process doing one DuckDB group-by. aequitas "
        "(`get_crosstabs`, then disparities) and aedt-audit (`ll144_summary`) give point figures "
        "for the same tables; aedt-audit has no error rates. Unused columns are not read.",
        f"On {fairlearn_rows:,} rows, fairlearn's `MetricFrame` gives the same six rates for the "
        "same tables, without resampling, and so without intervals.",
        "The script stops unless every process gives Evenhand's selection rate for every group.",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="the targets assume 10000000")
    parser.add_argument("--repeats", type=int, default=5, help="timed runs of each process")
    options = parser.parse_args()
    if min(options.rows, options.repeats) < 1:
        parser.error("--rows and --repeats must be at least 1")
    rows, fairlearn_rows = options.rows, min(options.rows, FAIRLEARN_ROWS)
    peers = peer_python()

    counters: dict[str, Command] = {
        "DuckDB group-by": [PYTHON, WORKERS / "audit_duckdb.py"],
        "aequitas": [peers, WORKERS / "audit_aequitas.py"],
        "aedt-audit": [peers, WORKERS / "audit_aedt.py"],
    }
    fairlearn: Command = [peers, WORKERS / "audit_fairlearn.py"]
    large = race_on(rows, counters, options.repeats)
    small = race_on(fairlearn_rows, {"fairlearn": fairlearn}, options.repeats)

    evenhand = large["Evenhand"]
    relative = {name: timing.seconds / evenhand.seconds for name, timing in large.items()}
    save_run(
        title=f"Audit of {rows:,} rows",
        method=describe_method(rows, fairlearn_rows),
        timings={
            **{f"{name} ({rows:,} rows)": timing for name, timing in large.items()},
            **{f"{name} ({fairlearn_rows:,} rows)": timing for name, timing in small.items()},
        },
        figures=[
            Figure("Time against a bare group-by", 1 / relative["DuckDB group-by"], "at most", 1.8),
            Figure("Peak memory", evenhand.peak_mb, "at most", 400, unit=" MB"),
            Figure("Speedup over aequitas", relative["aequitas"], "at least", 4),
            Figure("Speedup over aedt-audit", relative["aedt-audit"], "at least", 2),
            Figure(
                f"Speedup over fairlearn ({fairlearn_rows:,} rows)",
                small["fairlearn"].seconds / small["Evenhand"].seconds,
                "at least",
                1,
            ),
        ],
        software=versions("evenhand", "duckdb")
        | versions("aequitas", "aedt-audit", "fairlearn", "pandas", python=peers),
    )


if __name__ == "__main__":
    main()
