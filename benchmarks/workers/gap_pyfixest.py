"""The adjusted pay gap, within jobs and with robust errors. Arguments: DATA ANSWER."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyfixest


def main(data: str, answer: str) -> None:
    columns = ["sex", "job", "tenure", "age", "school", "hours", "pay"]
    frame = pd.read_csv(data, engine="pyarrow", usecols=columns)
    frame = frame.assign(woman=(frame.pop("sex") == "Female") * 1.0, pay=np.log(frame["pay"]))
    formula = "pay ~ woman + tenure + age + school + hours | job"
    fit = pyfixest.feols(formula, frame, vcov="hetero", lean=True, copy_data=False)
    Path(answer).write_text(str(fit.coef()["woman"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
