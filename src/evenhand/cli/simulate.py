"""evenhand simulate"""

from pathlib import Path
from typing import Annotated

from evenhand.cli import running
from evenhand.cli.flags import Seed, option
from evenhand.cli.progress import showing_progress
from evenhand.errors import SpecError


def simulate(
    out: Annotated[
        Path | None, option("PATH", "A .csv or .parquet file; simulated-scores.csv by default.")
    ] = None,
    rows: Annotated[
        int | None, option("N", "How many applicants; 5,000 by default, or 500 with --resumes.")
    ] = None,
    ats: Annotated[
        str | None, option("KIND", "The scorer: biased (the default), fair or nonlinear.")
    ] = None,
    resumes: Annotated[
        Path | None, option("FOLDER", "Write invented resumes here, in place of a table.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Write invented applicants, scored by a system whose bias is known."""
    if resumes is None:
        _write_table(out or Path("simulated-scores.csv"), rows, ats or "biased", seed)
    elif out or ats:
        raise SpecError("--out and --ats are for a table of scores. Drop them, or drop --resumes.")
    else:
        _write_resumes(resumes, rows, seed)


def _write_table(out: Path, rows: int | None, ats: str, seed: int) -> None:
    from evenhand.report.saving import save_records
    from evenhand.simulation.ats import simulate_ats

    count = 5000 if rows is None else rows
    with showing_progress("Simulating applicants"):
        save_records(simulate_ats(count, kind=ats, seed=seed).columns, out)
    running.tell(f"Wrote {count:,} simulated applicants to {out}")


def _write_resumes(folder: Path, rows: int | None, seed: int) -> None:
    from evenhand.simulation.resumes import AS_OF, DEFAULT_COUNT, write_resumes

    count = DEFAULT_COUNT if rows is None else rows
    with showing_progress("Simulating resumes"):
        write_resumes(folder, count=count, seed=seed)
    running.tell(f"Wrote {count:,} simulated resumes, as of {AS_OF}, to {folder}")
