"""How often an audit by period finds something in a process that is fair."""

import json

from harness import PYTHON, WORK, WORKERS, Figure, race, save_run, versions

AUDITS = 400
FINDINGS = {"adverse": "Any adverse finding", "changing": "A gap said to be changing"}


def main() -> None:
    WORK.mkdir(exist_ok=True)
    saved = WORK / "fair-periods.json"
    command = [PYTHON, WORKERS / "fair_periods.py", saved, AUDITS]
    timings = race({"All the simulated audits": command}, repeats=1, warm_up=False)
    save_run(
        title="False findings in audits by period",
        method=[
            f"Each figure is a share of {AUDITS:,} seeded audits in which every group has the same "
            "chance of selection. Near 5%, its standard error is 0.7 points.",
            "An adverse finding counts whether it is in the whole table or in any period.",
        ],
        timings=timings,
        figures=[
            Figure(f"{label}: {process}", 100 * shares[key], "at most", 5, "%")
            for key, label in FINDINGS.items()
            for process, shares in json.loads(saved.read_bytes()).items()
        ],
        software=versions("evenhand", "numpy"),
    )


if __name__ == "__main__":
    main()
