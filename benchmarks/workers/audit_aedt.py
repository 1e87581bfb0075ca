"""Selection rates and impact ratios for the three tables, by aedt-audit. Arguments: DATA ANSWER."""

import json
import sys
from pathlib import Path

import pandas as pd
from aedt_audit import ll144_summary


def main(data: str, answer: str) -> None:
    groups = {"sex": "category", "race": "category"}
    frame = pd.read_csv(data, usecols=[*groups, "decision"], dtype=groups)
    summary = ll144_summary(frame, sex="sex", race="race", outcome="decision")
    rates = {
        "/".join(row[column] for column in ("sex", "race") if column in row): row["rate"]
        for table in summary.tables.values()
        for row in table.to_dict("records")
    }
    Path(answer).write_text(json.dumps(rates))


if __name__ == "__main__":
    main(*sys.argv[1:])
