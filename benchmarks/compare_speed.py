"""Time a comparison, and one prediction with reasons against one without."""

import argparse
import json
import os
import subprocess
from pathlib import Path

from harness import EVENHAND, FOLDER, PYTHON, WORKERS, Figure, race, save_run, versions

SPEC = FOLDER.parent / "examples" / "german-credit.toml"
PUBLIC_DATA = Path(os.environ.get("EVENHAND_DATA", FOLDER.parent.parent / "shared" / "data"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=PUBLIC_DATA / "german-credit" / "german.data")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of Evenhand")
    options = parser.parse_args()
    if not options.data.is_file():
        parser.error(f"{options.data} is missing; give the path of german.data with --data")
    command = [EVENHAND, "compare", options.data, "--spec", SPEC, "--json"]
    timings = race({"Evenhand": command}, options.repeats)
    worker = [PYTHON, WORKERS / "predict_one.py", options.data, SPEC]
    calls = json.loads(subprocess.run(worker, check=True, stdout=subprocess.PIPE).stdout)
    save_run(
        title="Comparison on German Credit, and one prediction",
        method=[
            "Evenhand runs `evenhand compare german.data --spec examples/german-credit.toml`: 60 "
            "trials of 5 folds, five tracks, the proxy sweep and 2,000 resamples.",
            "A prediction is `Model.decide` on one declined application, in a warm process. The "
            "median microseconds without and with reasons: "
            + "; ".join(f"{name} {a:.0f} and {b:.0f}" for name, (a, b) in calls.items())
            + ".",
        ],
        timings=timings,
        figures=[
            Figure(f"Reasons against none, {name}", b / a, "at most", 2)
            for name, (a, b) in calls.items()
        ],
        software=versions("evenhand", "optuna", "fairlearn", "lightgbm", "scikit-learn"),
    )


if __name__ == "__main__":
    main()
