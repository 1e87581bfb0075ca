"""Time the redaction of a folder of text resumes, and of PDFs, on one core and on all."""

import argparse
import json
import os
import shutil
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import EVENHAND, FOLDER, PYTHON, WORKERS, Command, Figure, race, save_run, versions

DATA = Path(os.environ.get("EVENHAND_DATA", FOLDER.parent.parent / "shared" / "data"))
SAMPLE = DATA / "resumes" / "planted_pii.jsonl"


def write_resumes(folder: Path, count: int) -> float:
    """Repeat the sample up to `count` files, and return their mean length."""
    with SAMPLE.open(encoding="utf-8") as rows:
        texts = list(islice(cycle(json.loads(row)["text"] for row in rows), count))
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return sum(map(len, texts)) / count


def copy_pdfs(folder: Path, count: int) -> None:
    folder.mkdir()
    for number, path in enumerate(islice(cycle(sorted(SAMPLE.parent.glob("pdf/*.pdf"))), count)):
        shutil.copy(path, folder / f"{number}.pdf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resumes", type=int, default=1000, help="the target assumes 1000")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each process")
    options = parser.parse_args()
    if not SAMPLE.exists():
        print("Skipped: point EVENHAND_DATA at the public data sets.", file=sys.stderr)
        return
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "resumes")
        length = write_resumes(folder, options.resumes)
        redact: Command = [EVENHAND, "resumes", "redact", folder, "--out", Path(scratch, "blind")]
        copy_pdfs(pdfs := Path(scratch, "pdfs"), options.resumes)
        of_pdfs: Command = [*redact[:3], pdfs, "--out", Path(scratch, "blind-pdfs")]
        commands: dict[str, Command] = {
            "One core": [PYTHON, WORKERS / "one_core.py", *redact],
            "All cores": redact,
            "PDFs, one core": [PYTHON, WORKERS / "one_core.py", *of_pdfs],
        }
        timings = race(commands, options.repeats)
    rate = options.resumes / timings["One core"].seconds
    pdf_rate = options.resumes / timings["PDFs, one core"].seconds
    save_run(
        title=f"Redaction of {options.resumes:,} resumes",
        method=[
            "Evenhand runs `evenhand resumes redact FOLDER --out FOLDER2`. The time covers "
            "starting, reading, redacting, and writing each blind copy and the key.",
            f"The files repeat the resumes of `{SAMPLE.name}`, and average {length:,.0f} "
            "characters. Each is redacted afresh.",
            "The PDFs repeat 24 LiveCareer resumes of one to three pages.",
        ],
        timings=timings,
        figures=[
            Figure("Text resumes a second on one core", rate, "at least", 80, unit=""),
            Figure("PDFs a second on one core", pdf_rate, "at least", 25, unit=""),
        ],
        software=versions("evenhand", "pypdfium2", "simplemma"),
    )


if __name__ == "__main__":
    main()
