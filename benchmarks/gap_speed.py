"""Time adjusted gaps against a bare DuckDB pass, pyfixest and statsmodels."""

import argparse
import json
import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import (
    EVENHAND,
    PYTHON,
    WORKERS,
    Command,
    Figure,
    generated,
    peer_python,
    race,
    save_run,
    versions,
)

CONTROLS = "--group sex --control tenure --control age --control school --control hours"
PAY, LOGIT = "--amount pay --log --by", "--decision promoted --favorable Yes"


def check_same(result: Path, answer: Path) -> None:
    groups = json.loads(result.read_bytes())["tables"][0]["groups"]
    (gap,) = (group["adjusted"]["value"] for group in groups if group["group"] == ["Female"])
    if not math.isclose(gap, float(answer.read_text()), rel_tol=1e-5):
        sys.exit(f"Evenhand found {gap}, and its peer {answer.read_text()}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000, help="the targets assume 5000000")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each process")
    options = parser.parse_args()
    rows, peers = options.rows, peer_python("regression-peers.txt")
    data, fewer, more = (generated("payroll.py", n) for n in (rows, rows // 5, 4 * rows))

    with TemporaryDirectory() as folder:
        result, answer = Path(folder, "gap.json"), Path(folder, "answer.txt")

        def gap(file: Path, flags: str) -> Command:
            return [EVENHAND, "gap", file, *f"{CONTROLS} {flags}".split(), "--out", result]

        amounts: dict[str, Command] = {
            "Evenhand": gap(data, f"{PAY} job"),
            "DuckDB": [PYTHON, WORKERS / "gap_duckdb.py", data],
            "pyfixest": [peers, WORKERS / "gap_pyfixest.py", data, answer],
        }
        timings = race(amounts, options.repeats)
        check_same(result, answer)
        decisions: dict[str, Command] = {
            "Evenhand, logit": gap(fewer, LOGIT),
            "statsmodels, logit": [peers, WORKERS / "gap_statsmodels.py", fewer, answer],
        }
        timings |= race(decisions, options.repeats)
        check_same(result, answer)
        larger = {
            f"Evenhand, {4 * rows:,} rows": gap(more, f"{PAY} job"),
            "Evenhand, 50,000 teams": gap(data, f"{PAY} team"),
        }
        timings |= race(larger, 1, warm_up=False)

    def ratio(ours: str, theirs: str) -> float:
        return timings[ours].seconds / timings[theirs].seconds

    save_run(
        title=f"Adjusted gaps, from {rows:,} rows",
        method=[
            "The file is a generated CSV of pay in 500 jobs. Evenhand runs "
            f"`evenhand gap FILE {CONTROLS} {PAY} job`.",
            "The baseline is one DuckDB query that sums the same columns by job and sex.",
            f"The logit is on {rows // 5:,} rows, with `{LOGIT}` and no jobs.",
            "pyfixest and statsmodels read only the columns they need, with pandas on pyarrow, and "
            "fit one model with robust errors. The script stops unless they find Evenhand's gap.",
        ],
        timings=timings,
        figures=[
            Figure("Time against the bare pass", ratio("Evenhand", "DuckDB"), "at most", 3.5),
            Figure("Time against pyfixest", ratio("Evenhand", "pyfixest"), "at most", 1),
            Figure("Logit time against statsmodels", ratio(*decisions), "at most", 1),
            *(
                Figure(f"Peak memory: {name}", timings[name].peak_mb, "at most", 500, " MB")
                for name in ("Evenhand", next(iter(larger)))
            ),
        ],
        software=versions("evenhand", "duckdb") | versions("pyfixest", "statsmodels", python=peers),
    )


if __name__ == "__main__":
    main()
