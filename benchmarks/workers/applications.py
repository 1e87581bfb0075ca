"""Write a CSV in which people apply several times, in no order. Arguments: PATH ROWS."""

import sys

import duckdb

RACES = ["White", "Hispanic or Latino", "Black or African American", "Asian"]


def main(path: str, rows: int) -> None:
    people = max(rows * 2 // 5, 1)
    duckdb.sql(
        f"SELECT 'C-' || person AS id, "
        f"['Female', 'Male'][1 + (hash('sex' || person) % 2)::INT] AS sex, "
        f"{RACES}[1 + (hash('race' || person) % 4)::INT] AS race, "
        "if(hash('result' || row) % 4 = 0, 'Hired', 'Rejected') AS result "
        f"FROM (SELECT row, hash(row) % {people} AS person FROM range({rows}) t(row))"
    ).write_csv(path)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
