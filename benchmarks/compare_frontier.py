"""Set the search for an alternative against its six fixed penalties alone, in quality and time."""

import argparse
import json
import os
import subprocess
from pathlib import Path

from harness import FOLDER, PYTHON, WORKERS, Figure, save_run, versions

PUBLIC_DATA = Path(os.environ.get("EVENHAND_DATA", FOLDER.parent.parent / "shared" / "data"))
CASES = {
    "taiwan": "Taiwan",
    "boston": "Boston",
    "proxy": "simulated loans",
    "income": "simulated incomes",
}


def best_auc(points: list[list[float]], ratio: float) -> float:
    return max((auc for own, auc in points if own >= ratio), default=0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=PUBLIC_DATA)
    parser.add_argument("--trials", type=int, default=2, help="in the search for a baseline")
    options = parser.parse_args()
    figures, lines = [], []
    for case, title in CASES.items():
        worker = [PYTHON, WORKERS / "frontiers.py", case, options.data, str(options.trials)]
        found = json.loads(subprocess.run(worker, check=True, stdout=subprocess.PIPE).stdout)
        fixed, traced = found["fixed"], found["traced"]
        lost = max(auc - best_auc(traced["points"], ratio) for ratio, auc in fixed["points"])
        figures += [
            Figure(f"Most AUC lost at any ratio, {title}", max(lost, 0), "at most", 0, ""),
            Figure(f"CPU time, {title}", traced["seconds"] / fixed["seconds"], "at most", 1.5),
        ]
        lines.append(f"On {title}, fixed: {described(fixed)}. Traced: {described(traced)}.")
    save_run(
        title="The frontier of alternatives, traced and from six fixed penalties",
        method=[
            f"Each time is the CPU time of one `compare` with {options.trials} trials, in a warm "
            "process. The default 60 trials add the same time to both. The fixed search is the "
            "same code with its steps left out.",
            "The simulated loans have one strong proxy. The simulated incomes have three, and a "
            "fifth of people have the good outcome. AUC and ratios are on the test rows.",
            *lines,
        ],
        timings={},
        figures=figures,
        software=versions("evenhand", "lightgbm", "scipy"),
    )


def described(search: dict) -> str:
    points = search["points"]
    costs = [
        f"{ratio} costs {points[0][1] - auc:z.3f} of AUC"
        if (auc := best_auc(points, ratio)) > 0.5
        else f"{ratio} is not reached"
        for ratio in (0.8, 0.9)
    ]
    most = max(ratio for ratio, _ in points)
    return (
        f"ratios from {points[0][0]:.3f} to {most:.3f} in {search['seconds']:.1f} s; "
        + " and ".join(costs)
    )


if __name__ == "__main__":
    main()
