"""Time an audit that keeps one row for each person against a bare DuckDB query that does too."""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import EVENHAND, PYTHON, WORKERS, Command, Figure, generated, race, save_run, versions

FLAGS = "--group sex --group race --decision result --favorable Hired"
ONE_PER, CLUSTER = "--one-per id --repeats best", "--cluster id"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="the targets assume 10000000")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each process")
    options = parser.parse_args()
    rows, many = options.rows, 4 * options.rows

    def audit(size: int, flags: str) -> Command:
        return [EVENHAND, "audit", generated("applications.py", size), *f"{FLAGS} {flags}".split()]

    with TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "audit.json"), Path(folder, "counts.json")
        data = generated("applications.py", rows)
        pair: dict[str, Command] = {
            "Evenhand": [*audit(rows, ONE_PER), "--out", ours],
            "DuckDB": [PYTHON, WORKERS / "people_duckdb.py", data, theirs],
        }
        timings = race(pair, options.repeats)
        groups = json.loads(ours.read_bytes())["tables"][-1]["groups"]
        counts = {"/".join(group["group"]): [group["selected"], group["n"]] for group in groups}
        if counts != json.loads(theirs.read_bytes()):
            sys.exit("Evenhand and the query count different people.")
    larger = {
        f"Evenhand, {many:,} rows": audit(many, ONE_PER),
        "Evenhand, clustered": audit(rows, CLUSTER),
    }
    timings |= race(larger, 1, warm_up=False)

    ratio = timings["Evenhand"].seconds / timings["DuckDB"].seconds
    save_run(
        title=f"One row for each person, from {rows:,} rows",
        method=[
            "The file is a generated CSV in which people apply about 2.7 times, in no order.",
            f"Evenhand runs `evenhand audit FILE {FLAGS} {ONE_PER}`. Clustered, it has "
            f"`{CLUSTER}` instead.",
            "The baseline is one DuckDB query with no limit on memory, which takes each id's best "
            "result and any of its groups. The script stops unless both count the same people.",
        ],
        timings=timings,
        figures=[
            Figure("Time against the bare query", ratio, "at most", 2.5),
            *(
                Figure(f"Peak memory: {name}", timings[name].peak_mb, "at most", 1000, " MB")
                for name in ("Evenhand", *larger)
            ),
        ],
        software=versions("evenhand", "duckdb"),
    )


if __name__ == "__main__":
    main()
