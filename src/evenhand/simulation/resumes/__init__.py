"""Folders of invented resumes, with past decisions and scores whose bias is known."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from evenhand._atomic import write_bytes
from evenhand.errors import OutputError, SpecError
from evenhand.simulation import ats
from evenhand.simulation.resumes import words
from evenhand.simulation.resumes.people import AS_OF, Applicant, invent_applicant
from evenhand.simulation.resumes.styles import resume_of

__all__ = ["AS_OF", "DEFAULT_COUNT", "SimulatedResume", "write_resumes"]

DEFAULT_COUNT, FEWEST, MOST = 500, 10, 100_000
PAST_SHARE, DECLINED_SHARE = 0.6, 0.03
SHORTLIST_CHANCE = {
    # By whether the work is described well, and by sex: the planted bias.
    (True, "Male"): 0.95,
    (True, "Female"): 0.55,
    (False, "Male"): 0.3,
    (False, "Female"): 0.03,
}


@dataclass(frozen=True)
class SimulatedResume:
    path: Path
    applicant: Applicant
    """The truth behind the text."""


def write_resumes(
    folder: Path, *, count: int = DEFAULT_COUNT, seed: int = 0
) -> list[SimulatedResume]:
    """Write `count` resumes: three fifths in `past/1` and `past/0`, and the rest in `new`."""
    if not FEWEST <= count <= MOST or seed < 0:
        raise SpecError(
            f"With --resumes, give --rows from {FEWEST} to {MOST:,}, and a --seed of 0 or more."
        )
    rng, folder = Random(seed), Path(folder)
    resumes, files, reported, scores = [], {}, [], []
    for number in range(1, count + 1):
        person, markdown = invent_applicant(rng), rng.random() < 0.4
        name = f"simulated-{number:04d}.{'md' if markdown else 'txt'}"
        if number <= count * PAST_SHARE:
            shortlisted = rng.random() < SHORTLIST_CHANCE[person.describes_well, person.sex]
            path = folder / "past" / str(int(shortlisted)) / name
        else:
            path = folder / "new" / name
            scores.append((name, _ats_score(person, rng)))
        resumes.append(SimulatedResume(path, person))
        files[path] = resume_of(person, rng, markdown=markdown)
        reported.append((name, _reported(person.sex, rng), _reported(person.race, rng)))
    files |= {
        folder / "job.txt": words.JOB,
        folder / "tiers.csv": _csv(("institution", "tier"), words.SCHOOLS.items()),
        folder / "demographics.csv": _csv(("file", "sex", "race"), reported),
        folder / "ats_scores.csv": _csv(("file", "score"), scores),
    }
    _write_all(folder, {path: text.encode() for path, text in files.items()})
    return resumes


def _ats_score(person: Applicant, rng: Random) -> float:
    weights = ats.MERIT_WEIGHTS | ats.PROXY_WEIGHTS
    points = sum(weights[name] * value for name, value in person.features().items())
    return round(min(max(ats.INTERCEPT + points + rng.gauss(0, ats.NOISE), 0), 100), 2)


def _reported(value: str, rng: Random) -> str:
    return "Declined" if rng.random() < DECLINED_SHARE else value


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def _write_all(folder: Path, files: dict[Path, bytes]) -> None:
    """Repeating a run is harmless, but no other file is overwritten or mixed with these."""
    present = [*folder.glob("past/*/*"), *folder.glob("new/*"), *filter(Path.exists, files)]
    for path in present:
        if path.is_file() and path.name[0] != "." and files.get(path) != path.read_bytes():
            raise OutputError(
                f"{path} is already there, and is not from this simulation. Choose an empty folder."
            )
    for path, content in files.items():
        write_bytes(path, content)
