"""A stand-in for a vendor's scorer, which takes 5 points from every woman.

It reads the columns of `evenhand simulate`. Give it to a probe as
`--scorer examples/pretend_vendor.py:score`, or have it score a file as a vendor would:

    python examples/pretend_vendor.py variants.csv scored.csv
"""

import csv
import sys
from pathlib import Path

WEIGHTS = {"skill_match": 60, "relevant_experience": 5, "gender_female_proxy": -5}


def score(rows):
    return [sum(weight * float(row[name]) for name, weight in WEIGHTS.items()) for row in rows]


if __name__ == "__main__":
    given, scored = map(Path, sys.argv[1:])
    with given.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    lines = [f"{row['variant']},{points}" for row, points in zip(rows, score(rows), strict=True)]
    scored.write_text("\n".join(["variant,score", *lines, ""]), encoding="utf-8")
