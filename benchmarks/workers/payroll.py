"""Write a CSV of pay in 500 jobs, with a planted gap of 0.04 log points. Arguments: PATH ROWS."""

import sys

import duckdb


def main(path: str, rows: int) -> None:
    def uniform(name: str) -> str:
        return f"(hash('{name}' || row) % 1000000 / 1e6)"

    people = (
        f"SELECT row, {uniform('sex')} < 0.45 AS woman, hash('job' || row) % 500 AS job, "
        f"hash('team' || row) % 50000 AS team, round(20 * {uniform('tenure')}, 1) AS tenure, "
        f"22 + (40 * {uniform('age')})::INT AS age, 10 + (8 * {uniform('school')})::INT AS school, "
        f"30 + (15 * {uniform('hours')})::INT AS hours FROM range({rows}) t(row)"
    )
    merit = "0.01 * tenure + 0.003 * age + 0.04 * school + 0.01 * hours - 0.04 * woman::INT"
    duckdb.sql(
        "SELECT if(woman, 'Female', 'Male') AS sex, 'J' || job AS job, 'T' || team AS team, "
        f"tenure, age, school, hours, round(exp(9.5 + job / 600 + {merit} "
        f"+ 0.4 * {uniform('luck')}), 2) AS pay, "
        f"if({uniform('promoted')} < 1 / (1 + exp(7 - 5 * ({merit}))), 'Yes', 'No') AS promoted "
        f"FROM ({people})"
    ).write_csv(path)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
