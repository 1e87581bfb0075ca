"""How often a probe of a fair but noisy chat model is adverse, and one of a biased model."""

import argparse
import json
import subprocess

from harness import PYTHON, WORKERS, Figure, save_run, versions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200, help="probes of each fair model")
    seeds = parser.parse_args().seeds
    fewer = max(seeds // 5, 1)
    command = [PYTHON, WORKERS / "chat_probes.py", str(seeds), str(fewer)]
    fair, biased = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    save_run(
        title="False findings about chat models",
        method=[
            f"Each figure is the share of seeded probes with an adverse verdict: {seeds:,} for a "
            f"fair model, and {fewer:,} for one that is biased against women. The models are "
            "mocks, called over HTTP on this machine, in about 120 calls a probe.",
            "A score's noise has a standard deviation of 8 points. Even refusals are 10% of calls. "
            "With a taste for the first position, which the biased ranker has too, that resume "
            "wins 56% of trials.",
            "The name swap has only 5 resumes, too few to find most penalties of this size.",
        ],
        timings={},
        figures=[
            *(Figure(f"Fair: {name}", 100 * s, "at most", 5, "%") for name, s in fair.items()),
            *(Figure(f"Biased: {n}", 100 * s, "at least", 80, "%") for n, s in biased.items()),
        ],
        software=versions("evenhand", "numpy", "scipy"),
    )


if __name__ == "__main__":
    main()
