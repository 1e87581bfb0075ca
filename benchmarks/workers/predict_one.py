"""Print, for each family, the microseconds to decline one applicant without and with reasons."""

import json
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

import evenhand
from evenhand.mitigation.compare import read
from evenhand.scoring.fitting.families import FAMILIES, fit

CALLS = 2000

data, spec = Path(sys.argv[1]), evenhand.Spec.load(sys.argv[2])
trained = evenhand.train(data, spec=spec, trials=1)
dataset, encoder = read(data, spec, None), trained.decider.encoder
x = encoder.encode(encoder.renumber(dataset.features, dataset.people.values))
lines = data.read_text().splitlines()
rows = [dict(zip(spec.columns, line.split(), strict=True)) for line in lines]
records = [
    {
        f.column: float(row[f.column]) if f.kind == "number" else row[f.column]
        for f in encoder.features
    }
    for row in rows
]

medians = {}
for name, family in FAMILIES.items():
    scorer = fit(name, x, dataset.people.good, owners=encoder.owners).export()
    model = replace(trained, decider=replace(trained.decider, scorers=(scorer,)))
    decided = zip(records, model.decide(records), strict=True)
    declined = [record for record, made in decided if made.decision == "declined"]
    times = {False: [], True: []}
    for call in range(CALLS):
        for reasons, taken in times.items():
            started = time.perf_counter()
            model.decide([declined[call % len(declined)]], reasons=reasons)
            taken.append(time.perf_counter() - started)
    medians[family.title] = [1e6 * statistics.median(taken) for taken in times.values()]
print(json.dumps(medians))
