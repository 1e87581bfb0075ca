"""Each person's best result, then a count, in one query. Arguments: DATA ANSWER."""

import json
import sys
from pathlib import Path

import duckdb


def main(data: str, answer: str) -> None:
    people = duckdb.read_csv(data).aggregate(
        "any_value(sex) AS sex, any_value(race) AS race, max(result = 'Hired') AS hired", "id"
    )
    counts = people.aggregate("sex, race, sum(hired::INT), count(*)").fetchall()
    Path(answer).write_text(json.dumps({f"{sex}/{race}": rest for sex, race, *rest in counts}))


if __name__ == "__main__":
    main(*sys.argv[1:])
