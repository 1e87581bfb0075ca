"""Print each candidate's ratio and AUC, and the time, with and without the steps to parity."""

import json
import sys
import time
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import evenhand
from evenhand.mitigation.training import alternatives
from evenhand.simulation.lending import incomes, loans

EXAMPLES = Path(__file__).parents[2] / "examples"
LOANS = {"outcome": "repaid", "good_outcome": "yes", "group": "group", "id": "id"}


def problem(case, folder):
    if case == "taiwan":
        data = folder / "taiwan-credit" / "default_of_credit_card_clients.csv"
        return data, {"spec": EXAMPLES / "taiwan-credit.toml"}
    if case == "boston":
        spec = EXAMPLES / "boston-mortgages.toml"
        return folder / "boston-hmda" / "HMDA.csv", {"spec": spec, "folds": 5}
    if case == "proxy":
        return pd.DataFrame(loans(20_000)), LOANS
    return pd.DataFrame(incomes(20_000)), {
        "outcome": "high",
        "good_outcome": "yes",
        "group": "group",
    }


def measured(data, settings):
    started = time.process_time()
    result = evenhand.compare(data, **settings)
    points = [(each.impact_ratio.value, each.auc) for each in result.alternatives]
    return {"seconds": time.process_time() - started, "points": points}


data, settings = problem(sys.argv[1], Path(sys.argv[2]))
settings = settings | {"trials": int(sys.argv[3])}
evenhand.compare(pd.DataFrame(loans(200)), trials=1, search_folds=2, **LOANS)
with patch.object(alternatives, "STEPS", 0):
    fixed = measured(data, settings)
print(json.dumps({"fixed": fixed, "traced": measured(data, settings)}))
