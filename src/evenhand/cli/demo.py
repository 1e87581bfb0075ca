"""evenhand demo"""

from pathlib import Path
from typing import Annotated

from evenhand.cli import running
from evenhand.cli.flags import Seed, option
from evenhand.cli.progress import showing_progress


def demo(
    out: Annotated[Path, option("FOLDER", "Where to write. The default is evenhand-demo.")] = Path(
        "evenhand-demo"
    ),
    seed: Seed = 0,
) -> None:
    """Audit a simulated, realistically messy export, and explain a simulated scorer."""
    import evenhand
    from evenhand.attribution.layout import contrast
    from evenhand.report import terminal
    from evenhand.report.saving import save_records
    from evenhand.simulation.ats import ACCEPTED_FROM, simulate_ats
    from evenhand.simulation.export import EXPORT_SPEC, write_applicant_export

    export, scores = out / "simulated-applicants.csv", out / "simulated-scores.csv"
    with showing_progress("Simulating applicants"):
        save_records(simulate_ats(5000, seed=seed).columns, scores)
        write_applicant_export(export, seed=seed)
        EXPORT_SPEC.save(out / "spec.toml")
        audited = evenhand.audit(export, spec=EXPORT_SPEC)
        explained = evenhand.explain(
            scores,
            score="score",
            cutoff=ACCEPTED_FROM,
            id="id",
            model="linear",
            title="What moved the scores (simulated data)",
        )
        explained.save(out / "explanation.html")
    running.deliver(audited, [out / "report.html"], as_json=False)
    with running.standard_output():
        print()
        terminal.show(contrast(explained, explained.person))
    running.tell(f"Open {out / 'report.html'} and {out / 'explanation.html'} in a browser.")
