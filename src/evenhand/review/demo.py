"""A scorer with a year of simulated decisions, to try the service on."""

from datetime import timedelta

import numpy as np

from evenhand.review import scorers
from evenhand.review.learning import setup
from evenhand.review.queue import importing
from evenhand.review.store.database import Database, now
from evenhand.settings.spec import Spec
from evenhand.simulation.ats import ACCEPTED_FROM, simulate_ats
from evenhand.tables.formats.frames import PlainTable

NAME = "simulated-ats"
_PAST, _LOGGED = 3_000, 2_000


def fill(database: Database) -> None:
    """Does nothing the second time."""
    if NAME in [scorer.name for scorer in scorers.watched(database)]:
        return
    people = simulate_ats(_PAST + _LOGGED).columns
    people["sex"] = np.array(["Male", "Female"], object)[people["gender_female_proxy"]]
    people["ethnicity"] = np.array(["Majority", "Minority"], object)[
        people["ethnicity_minority_proxy"]
    ]
    days_ago = np.linspace(365, 0, _PAST + _LOGGED)
    days_ago[_PAST:] = np.linspace(364, 0, _LOGGED)
    dates = [(now() - timedelta(days)).date().isoformat() for days in days_ago.tolist()]
    people["decided_at"] = np.array(dates, object)
    spec = Spec(
        title="Applicant screening (simulated data)",
        score="score",
        cutoff=ACCEPTED_FROM,
        preset="hiring",
        group=("sex", "ethnicity"),
        model="linear",
    )
    past, logged = (
        PlainTable("the simulated decisions", {name: own[rows] for name, own in people.items()})
        for rows in (slice(_PAST), slice(_PAST, None))
    )
    setup.watch(database, "demo", NAME, spec, past, setup.Options(spot_checks=0.05))
    judge = scorers.active_judge(database, NAME)
    importing.add(database, "demo", judge, importing.read(judge, logged))
