"""Save one file of every stored format, from simulated data, into a new FOLDER.

Run it when a format gets a new version, and keep the folders of earlier ones unchanged.
"""

import os
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import evenhand
from evenhand.review import accounts
from evenhand.review.learning import retraining, setup
from evenhand.review.queue import decisions, reviews
from evenhand.review.store.database import Database

SCORED = "scores.csv --score score --cutoff 60"
ROLES = (
    "scores.csv --outcome decision --good-outcome accepted --bad-outcome review --trials 1 "
    "--bad-outcome rejected --group age:40 --feature skill_match --feature relevant_experience"
)
FAMILIES = ("logistic", "boosting", "tree")
COMMANDS = [
    "simulate --rows 200 --out scores.csv",
    "simulate --rows 500 --ats nonlinear --out live.csv",
    "simulate --resumes sample --rows 36",
    f"audit {SCORED} --group age:40 --by prestige_top --scan projects --out result-audit.json",
    "gap scores.csv --amount score --group age:40 --control skill_match --by prestige_top"
    " --matches 2 --out result-gap.json",
    f"cutoffs {SCORED} --group age:40 --performance skill_match --out result-cutoffs.json",
    f"explain {SCORED} --id id --save-spec spec.toml --save-model reference-linear.json"
    " --out result-explain.json --out reference-linear.csv",
    "explain live.csv --score score --model trees --save-model reference-trees.json",
    "explain scores.csv --cutoff 60 --using reference-trees.json --out reference-trees.csv",
    f"compare {ROLES} --out result-compare.json",
    *(f"train {ROLES} --family {name} --out model-{name}.json" for name in FAMILIES),
    f"train {ROLES} --family logistic --track constrained --out model-constrained.json",
    *(
        f"predict model-{name}.json scores.csv --reasons --ignore age --ignore age_over_40 --ignore"
        f" gender_female_proxy --ignore ethnicity_minority_proxy --out model-{name}.csv"
        " --out result-predict.json"
        for name in (*FAMILIES, "constrained")
    ),
    "predict model-tree.json --card --out result-card.json",
    f"probe similar {SCORED} --merit skill_match --out result-similar.json",
    "probe swap scores.csv --scorer scorer:score --group gender_female_proxy --from 0 --to 1"
    " --cache probe-cache.jsonl --out result-swap.json",
    "resumes features sample/new --job sample/job.txt --out result-features.json",
    "resumes import sample/past --database resumes.db --out result-import.json",
    "resumes train resumes.db --folds 2 --save-model screener.json --out result-training.json",
    "resumes screen screener.json sample/new --out result-screening.json",
]


def save_service():
    with closing(Database("live.sqlite")) as database:
        database.migrate()
        spec, options = evenhand.Spec.load("spec.toml"), setup.Options(check_past=True)
        setup.watch(database, "admin", "ats", spec, "scores.csv", options)
        accounts.create(database, "admin", "reviewer", "review", is_token=False)
        (first,) = decisions.queue(database, "ats", None, 1, None).rows
        reviews.record(database, "reviewer", first, "override", "Qualified", 0)
        retraining.retrain(database, "admin", "ats")
        database.back_up(Path("service.db"))


def main(folder):
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("scorer.py").write_text("def score(rows):\n    return [r['score'] for r in rows]\n")
        for command in COMMANDS:
            program = [sys.executable, "-B", "-m", "evenhand", *shlex.split(command)]
            subprocess.run(program, check=True, stdout=subprocess.DEVNULL)
        evenhand.redact_resumes("sample/new", "blind").save("result-redaction.json")
        save_service()
        unwanted = shutil.ignore_patterns("live.*", "sample", "blind*", "*-key.csv", "*.py")
        shutil.copytree(scratch, folder, ignore=unwanted)
        folder.chmod(0o755)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
