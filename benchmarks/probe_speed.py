"""Time a swap against the scorer's own time, and the neighbor search at two sizes."""

import argparse
import json
import subprocess

from harness import EVENHAND, PYTHON, WORKERS, Command, Figure, generated, race, save_run, versions

SIMILAR = "--decision repaid --favorable yes --merit x1 --merit x2 --merit x3 --merit x4"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="the targets assume 100000")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each task")
    options = parser.parse_args()
    few, many = options.rows // 10, options.rows
    files = {rows: generated("probe_applicants.py", rows) for rows in (few, many)}
    worker = [PYTHON, WORKERS / "probe_parts.py", files[many], str(options.repeats)]
    parts = json.loads(subprocess.run(worker, check=True, stdout=subprocess.PIPE).stdout)
    commands: dict[str, Command] = {
        f"probe similar, {rows:,} rows": [EVENHAND, "probe", "similar", path, *SIMILAR.split()]
        for rows, path in files.items()
    }
    swap, score, read = parts["probe"], parts["score"], parts["read"]
    save_run(
        title=f"Probes of {many:,} applicants",
        method=[
            "In one process, `evenhand.probe` swaps sex in a CSV of 12 features, against a "
            f"scikit-learn pipeline of 100 boosted trees: {swap:.2f} s. The pipeline alone scores "
            f"everyone as both sexes in {score:.2f} s, and pandas reads the file in {read:.2f} s. "
            "The allowance is twice that scoring, plus that reading.",
            f"The search finds 5 neighbors for each of {few:,} and of {many:,} people. It is exact "
            f"on 4 columns ({parts[f'4 {many}']:.2f} s for the larger) and approximate on 10 "
            f"({parts[f'10 {many}']:.2f} s). Linear growth would be 10x, and quadratic 100x.",
            f"The table times the whole command `evenhand probe similar FILE {SIMILAR}`.",
        ],
        timings=race(commands, options.repeats),
        figures=[
            Figure("Swap against its allowance", swap / (2 * score + read), "at most", 1),
            *(
                Figure(
                    f"Search on {columns} columns, with ten times the rows",
                    parts[f"{columns} {many}"] / parts[f"{columns} {few}"],
                    "at most",
                    15,
                )
                for columns in (4, 10)
            ),
        ],
        software=versions("evenhand", "numpy", "scipy", "scikit-learn"),
    )


if __name__ == "__main__":
    main()
