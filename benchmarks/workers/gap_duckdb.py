"""One pass that sums the columns of a pay gap by job and sex. Argument: DATA."""

import sys

import duckdb

if __name__ == "__main__":
    sums = "sum(ln(pay)), sum(tenure), sum(age), sum(school), sum(hours), count(*)"
    duckdb.read_csv(sys.argv[1]).aggregate(f"job, sex, {sums}").fetchall()
