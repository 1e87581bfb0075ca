"""Time a swap and its unavoidable parts in one process: probe_parts.py DATA REPEATS

Prints the median seconds as JSON.
"""

import json
import statistics
import sys
import time

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import evenhand
from evenhand.stats.neighbors import nearest

path, repeats = sys.argv[1], int(sys.argv[2])
people = pd.read_csv(path)
inputs = people.drop(columns="repaid")
encode = make_column_transformer((OneHotEncoder(), ["sex", "housing"]), remainder="passthrough")
model = make_pipeline(encode, HistGradientBoostingClassifier(early_stopping=False, random_state=0))
model.fit(inputs[:20_000], people["repaid"][:20_000] == "yes")
twins = inputs.assign(sex=np.where(inputs["sex"] == "Male", "Female", "Male"))
variants = pd.concat([inputs, twins])

work = {
    "probe": lambda: evenhand.probe(path, scorer=model, group="sex", from_="Male", to="Female"),
    "score": lambda: model.predict_proba(variants),
    "read": lambda: pd.read_csv(path),
}
for columns in (4, 10):
    for rows in (len(people) // 10, len(people)):
        points = people.filter(regex="^x").to_numpy()[:rows, :columns].copy()
        work[f"{columns} {rows}"] = lambda own=points: nearest(own, 5, np.random.default_rng(0))

seconds = {name: [] for name in work}
for _ in range(repeats + 1):
    for name, task in work.items():
        started = time.perf_counter()
        task()
        seconds[name].append(time.perf_counter() - started)
print(json.dumps({name: statistics.median(each[1:]) for name, each in seconds.items()}))
