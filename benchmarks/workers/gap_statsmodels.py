"""A logit with robust errors, and the group's average marginal effect. Arguments: DATA ANSWER."""

import sys
from pathlib import Path

import pandas as pd
import statsmodels.api as sm


def main(data: str, answer: str) -> None:
    controls = ["tenure", "age", "school", "hours"]
    frame = pd.read_csv(data, engine="pyarrow", usecols=["sex", "promoted", *controls])
    terms = frame[controls].assign(woman=(frame["sex"] == "Female") * 1.0, constant=1.0)
    fit = sm.Logit(frame["promoted"] == "Yes", terms).fit(cov_type="HC1", disp=False)
    women = terms[terms["woman"] == 1]
    Path(answer).write_text(str((fit.predict(women) - fit.predict(women.assign(woman=0.0))).mean()))


if __name__ == "__main__":
    main(*sys.argv[1:])
