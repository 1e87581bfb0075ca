"""Six rates for the three tables, by fairlearn. Arguments: DATA ANSWER."""

import json
import sys
from functools import partial
from pathlib import Path

import pandas as pd
from fairlearn.metrics import (
    MetricFrame,
    false_negative_rate,
    false_positive_rate,
    selection_rate,
    true_positive_rate,
)
from sklearn.metrics import precision_score

METRICS = {
    "selection_rate": selection_rate,
    "tpr": true_positive_rate,
    "fpr": false_positive_rate,
    "fnr": false_negative_rate,
    "ppv": precision_score,
    "npv": partial(precision_score, pos_label=0),
}


def main(data: str, answer: str) -> None:
    frame = pd.read_csv(data, usecols=["sex", "race", "decision", "outcome"])
    rates = {}
    for columns in (["sex"], ["race"], ["sex", "race"]):
        table = MetricFrame(
            metrics=METRICS,
            y_true=frame["outcome"],
            y_pred=frame["decision"],
            sensitive_features=frame[columns],
        )
        for row in table.by_group.reset_index().to_dict("records"):
            rates["/".join(row[column] for column in columns)] = row["selection_rate"]
    Path(answer).write_text(json.dumps(rates))


if __name__ == "__main__":
    main(*sys.argv[1:])
