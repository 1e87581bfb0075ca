"""Store two years of simulated decisions, and print what a client needs. Takes DATABASE COUNT."""

import json
import sys
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from evenhand import Spec
from evenhand.report.saving import save_records
from evenhand.review import accounts, scorers
from evenhand.review.judging import Submission
from evenhand.review.learning import setup
from evenhand.review.queue import intake
from evenhand.review.store.database import Database, now
from evenhand.simulation.ats import simulate_ats

AT_A_TIME = 20_000

database, count = Database(sys.argv[1]), int(sys.argv[2])
database.migrate()
with TemporaryDirectory() as folder:
    save_records(simulate_ats(5_000).columns, past := Path(folder, "past.csv"))
    spec = Spec(score="score", cutoff=60, preset="hiring", model="linear")
    setup.watch(database, "benchmark", "ats", spec, past, setup.Options())
judge = scorers.active_judge(database, "ats")


def people(size, seed):
    columns = simulate_ats(size, seed=seed).columns
    names = judge.settings.features
    rows = zip(*(columns[name].astype(float).tolist() for name in names), strict=True)
    features = [dict(zip(names, row, strict=True)) for row in rows]
    return zip(columns["score"].tolist(), features, strict=True)


start = now() - timedelta(days=730)
for first in range(0, count, AT_A_TIME):
    batch = [
        Submission(f"old-{n:07}", score, features, decided_at=start + timedelta(730 * n / count))
        for n, (score, features) in enumerate(people(AT_A_TIME, 2 + first), first)
    ]
    intake.submit(database, judge, batch)

token = accounts.create(database, "benchmark", "program", "admin", is_token=True)
password = accounts.create(database, "benchmark", "person", "admin", is_token=False)
session = accounts.sign_in(database, "person", password, "127.0.0.1")
posts = [{"score": score, "features": features} for score, features in people(1_000, 1)]
json.dump({"token": token, "session": session, "posts": posts}, sys.stdout)
database.close()
