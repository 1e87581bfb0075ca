"""The parts that every report has."""

import json

from evenhand.report.document import Cell, Column, Facts, Section, Table
from evenhand.report.formatting import counted
from evenhand.results import Provenance, Rows


def rows_line(rows: Rows) -> str:
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in rows.left_out.items())
    line = f"Read {counted(rows.read, 'row')} and used {rows.used:,}."
    return f"{line} Left out: {reasons}." if reasons else line


def rows_to_people(rows: Rows, people: int, noun: str = "people") -> Table:
    """Each reason for leaving rows out, in the order applied, and how many were then left."""
    left = rows.read
    steps: list[tuple[Cell, ...]] = [("Rows read", "", left)]
    for reason, count in rows.left_out.items():
        left -= count
        steps.append((reason[0].upper() + reason[1:], count, left))
    last = f"{noun.capitalize()} audited" if people == rows.used else "People that these rows count"
    return Table(
        f"From the rows read to the {noun} audited",
        (Column("Step"), Column("Left out", "count"), Column("Remaining", "count")),
        (*steps, (last, "", people)),
    )


def provenance(made: Provenance) -> Section:
    facts = {
        "Made by": f"Evenhand {made.version}",
        "Data": ", ".join(made.sources),
        "Fingerprint of the data used": made.fingerprint,
        **({} if made.seed is None else {"Seed": str(made.seed)}),
        **{f"Setting: {k}": json.dumps(v, ensure_ascii=False) for k, v in made.settings.items()},
    }
    return Section("Provenance", (Facts(tuple(facts.items())),))
