"""A simulated applicant-tracking export: as untidy as a real one, but with a known bias.

The planted truth is in the screening step. Black applicants advance at `BLACK_ADVANCE_RATIO`
times the rate of everyone else, and applicants aged `OLDER_FROM_AGE` and over at
`OLDER_ADVANCE_RATIO` times the rate of younger ones. Sex has no effect. Scores, withdrawals and
declining to answer are unrelated to any group, and the groups are unrelated to one another. Some
groups are too small to judge, on purpose.
"""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evenhand._atomic import replacing
from evenhand.errors import SpecError
from evenhand.settings.spec import Spec

BASE_ADVANCE_RATE = 0.5
BLACK_ADVANCE_RATIO = 0.65
OLDER_ADVANCE_RATIO = 0.85
OLDER_FROM_AGE = 40

EXPORT_SPEC = Spec(
    title="Applicant screening (simulated data)",
    group=("Gender", "Race/Ethnicity"),
    decision="Screening Result",
    favorable=("Advanced",),
    unfavorable=("Rejected",),
)

_Texts = NDArray[np.str_]

_TITLE = "Applicant Flow Report - SIMULATED DATA - no real people"
_BLACK = "Black or African American"
_HISPANIC = "Hispanic or Latino"
_GENDER_SHARES = {"Female": 0.48, "Male": 0.51, "Non-binary": 0.01}
_RACE_SHARES = {
    "White": 0.48,
    _HISPANIC: 0.18,
    _BLACK: 0.17,
    "Asian": 0.14,
    "Two or More Races": 0.018,
    "American Indian or Alaska Native": 0.008,
    "Native Hawaiian or Other Pacific Islander": 0.004,
}
_JOB_SHARES = {
    "Customer Support Agent": 0.35,
    "Warehouse Associate": 0.3,
    "Sales Representative, Inside": 0.2,
    "Data Analyst": 0.15,
}
_STAGE_SHARES_AFTER_SCREENING = {"Interview": 0.75, "Offer": 0.07, "Hired": 0.18}
_WAYS_TO_DECLINE = ("Decline To Self Identify", "Prefer not to say", "I don't wish to answer", "")

# The employer changed systems on this day, and the new one spells the same answers differently.
_NEW_SYSTEM_FROM = np.datetime64("2025-08-01")
_NEW_GENDER_SPELLINGS = {"Female": "Woman", "Male": "Man"}
_NEW_RACE_SPELLINGS = {
    race: race if race == _HISPANIC else f"{race} (Not Hispanic or Latino)" for race in _RACE_SHARES
}


def write_applicant_export(path: Path, *, applicants: int = 6000, seed: int = 0) -> None:
    """Write the export as CSV. The same arguments always give the same bytes."""
    if applicants < 1:
        raise SpecError(f"An export needs at least 1 applicant, not {applicants}.")
    if seed < 0:
        raise SpecError(f"The seed must be 0 or more, not {seed}.")
    rng = np.random.default_rng(seed)
    columns = _simulate_columns(rng, applicants)
    empty_row = [""] * len(columns)
    before_empty_row = set(rng.integers(applicants, size=3).tolist())

    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, lineterminator="\r\n")
        writer.writerows([[_TITLE], [], list(columns)])
        for position, row in enumerate(zip(*columns.values(), strict=True)):
            writer.writerow(row)
            if position in before_empty_row:
                writer.writerow(empty_row)
        writer.writerow(["Total", applicants, *empty_row[2:]])


def _simulate_columns(rng: np.random.Generator, size: int) -> dict[str, Sequence[object]]:
    applied = np.datetime64("2025-01-01") + np.sort(rng.integers(365, size=size))
    in_new_system = applied >= _NEW_SYSTEM_FROM
    gender = _draw(rng, _GENDER_SHARES, size)
    race = _draw(rng, _RACE_SHARES, size)
    age = np.minimum(18 + rng.gamma(3.0, 6.5, size), 70).astype(int)
    skill = rng.uniform(-1, 1, size)
    score = np.clip(68 + 20 * skill + rng.normal(0, 7, size), 0, 100).round(1)

    # Skill averages zero in every group, so it leaves the planted ratios as they are.
    chance = BASE_ADVANCE_RATE * (1 + 0.8 * skill)
    chance[race == _BLACK] *= BLACK_ADVANCE_RATIO
    chance[age >= OLDER_FROM_AGE] *= OLDER_ADVANCE_RATIO
    result, stage = _screen(rng, chance)

    return {
        "Application ID": [f"APP-{100_001 + number}" for number in range(size)],
        "Job": _draw(rng, _JOB_SHARES, size).tolist(),
        "Applied": applied.astype(str).tolist(),
        "Gender": _self_reported(rng, gender, in_new_system, _NEW_GENDER_SPELLINGS),
        "Race/Ethnicity": _self_reported(rng, race, in_new_system, _NEW_RACE_SPELLINGS),
        "Age": age.tolist(),
        "Assessment Score": np.where(rng.random(size) < 0.004, "n/a", score.astype(str)).tolist(),
        "Furthest Stage": stage.tolist(),
        "Screening Result": _typed_carelessly(rng, result),
    }


def _screen(rng: np.random.Generator, chance: NDArray[np.float64]) -> tuple[_Texts, _Texts]:
    """Each applicant's screening result, and the furthest stage that goes with it."""
    size = len(chance)
    advanced = rng.random(size) < chance
    progress = _draw(rng, {"Screened": 0.965, "Withdrew": 0.03, "": 0.005}, size)
    screened = progress == "Screened"
    stage = np.where(advanced, _draw(rng, _STAGE_SHARES_AFTER_SCREENING, size), "Screen")
    return (
        np.where(screened, np.where(advanced, "Advanced", "Rejected"), progress),
        np.where(screened, stage, "Applied"),
    )


def _self_reported(
    rng: np.random.Generator,
    truth: _Texts,
    in_new_system: NDArray[np.bool_],
    new_spellings: Mapping[str, str],
) -> list[str]:
    respelled = [new_spellings.get(value, value) for value in truth]
    answers = np.where(in_new_system, respelled, truth)
    declines = rng.random(len(truth)) < 0.06
    answers = np.where(declines, rng.choice(_WAYS_TO_DECLINE, len(truth)), answers)
    return _typed_carelessly(rng, answers)


def _typed_carelessly(rng: np.random.Generator, values: _Texts) -> list[str]:
    slips = _draw(rng, {"none": 0.94, "upper": 0.02, "lower": 0.02, "space": 0.02}, len(values))
    return [
        {"upper": value.upper(), "lower": value.lower(), "space": f" {value} "}.get(slip, value)
        for value, slip in zip(values.tolist(), slips, strict=True)
    ]


def _draw(rng: np.random.Generator, shares: Mapping[str, float], size: int) -> _Texts:
    return rng.choice(list(shares), size, p=list(shares.values()))
