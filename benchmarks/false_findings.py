"""How often an audit of a fair process reports an adverse gap."""

import argparse
import subprocess

from harness import PYTHON, WORKERS, Figure, save_run, versions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=2000, help="how many in each scenario")
    audits = parser.parse_args().audits
    command = [PYTHON, WORKERS / "fair_audits.py", str(audits)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    shares = (line.split("\t") for line in printed.splitlines())
    error = 100 * (0.05 * 0.95 / audits) ** 0.5
    save_run(
        title="False findings",
        method=[
            f"Each figure is the share of {audits:,} seeded audits of one group column with any "
            "adverse verdict, in the table, in a stratum or against a larger reference. Every "
            "group has the same true rate.",
            f"At a true share of 5%, the standard error of a figure is {error:.1f} points.",
        ],
        timings={},
        figures=[
            Figure(name.capitalize(), 100 * float(s), "at most", 5, "%") for name, s in shares
        ],
        software=versions("numpy", "scipy"),
    )


if __name__ == "__main__":
    main()
