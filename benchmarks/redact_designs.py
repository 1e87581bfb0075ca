"""Measure what redaction leaves of names and addresses in designed PDF and DOCX resumes."""

import argparse
import hashlib
import random
import re
import tomllib
import unicodedata
from collections import Counter
from statistics import mean
from types import SimpleNamespace

import designs
from harness import FOLDER, WORK, Figure, save_run, versions

from evenhand.resumes.reading import resume_text
from evenhand.resumes.redaction import redact

PEOPLE = FOLDER.parent / "tests" / "resumes" / "redaction" / "people.toml"
NAMES = tomllib.loads(PEOPLE.read_text("utf-8"))["names"]
KEPT = [*designs.CONTENT["skills"], "Morgan Stanley", "University of Washington", "Senior Analyst"]
_SOURCES = b"".join(p.read_bytes() for p in sorted(designs.HERE.glob("*.*")))
FILES = WORK / f"designs-{hashlib.sha256(_SOURCES).hexdigest()[:8]}"


def read(design, person):
    path = FILES / hashlib.sha256(f"{design}{vars(person)}".encode()).hexdigest()[:16]
    if not path.exists():
        FILES.mkdir(parents=True, exist_ok=True)
        path.write_bytes(designs.render(design, person))
    return resume_text(path.read_bytes(), "resume.pdf")


def letters(text):
    decomposed = unicodedata.normalize("NFKD", text.replace("[REMOVED]", "").upper())
    return "".join(c if c.isalpha() else " " for c in decomposed if not unicodedata.combining(c))


def survives(detail, blind, innocent):
    """Whether a word of `detail`, even spaced out, is more common than in the `innocent` text."""
    blind, innocent = letters(blind), letters(innocent)
    return any(
        blind.split().count(word) > innocent.split().count(word)
        if len(word) < 6
        else blind.replace(" ", "").count(word) > innocent.replace(" ", "").count(word)
        for word in letters(detail).split()
        if len(word) > 1
    )


def trials(design, names_an_origin, as_text=False):
    chance = random.Random(design)
    control = designs.applicant(design, "Qxq|Zxz", spelled=False)
    control.street = control.town = "0"
    innocent = read(design, control)
    done = []
    for origin, names in NAMES.items():
        for name in chance.sample(names, names_an_origin):
            person = designs.applicant(design, name, spelled=len(done) % 2 == 0)
            resume = read(design, person)
            blind = redact(str(resume) if as_text else resume)
            lines = [letters(line).replace(" ", "") for line in blind.text.split("\n")]
            leaks = survives(f"{person.full} {person.handle}", blind.text, innocent)
            leaks |= letters(person.initials) in lines
            listed = bool(blind.doubts)
            done.append(
                SimpleNamespace(
                    origin=origin,
                    name=name,
                    resume=resume,
                    text=blind.text,
                    leaks=leaks,
                    silent=leaks and not listed,
                    listed=listed,
                    address=survives(f"{person.street} {person.town}", blind.text, innocent),
                    phone=bool(re.search(r"\d\D{0,3}\d\D{0,3}\d", blind.text)),
                    kept=all(k in " ".join(blind.text.split()) for k in KEPT if k in innocent),
                )
            )
    usual, _ = Counter(trial.text for trial in done).most_common(1)[0]
    for trial in done:
        trial.alike = trial.text == usual
    return done


def percent(sample, field):
    return 100 * mean(getattr(trial, field) for trial in sample)


def figures(label, sample):
    worst = min(percent([t for t in sample if t.origin == origin], "alike") for origin in NAMES)
    return [
        Figure(f"{label}: name leaks", percent(sample, "leaks"), "at most", 1, "%"),
        Figure(f"{label}: name leaks unlisted", percent(sample, "silent"), "at most", 0.5, "%"),
        Figure(f"{label}: same text under any name", percent(sample, "alike"), "at least", 96, "%"),
        Figure(f"{label}: the same, worst origin", worst, "at least", 96, "%"),
    ]


def others(label, sample):
    return (
        f"{label}, {len(sample):,} files: {percent(sample, 'listed'):.1f}% are listed for a "
        f"person, {percent(sample, 'address'):.1f}% keep a word of the street or town, "
        f"{percent(sample, 'phone'):.1f}% keep digits of the phone number, and "
        f"{percent(sample, 'kept'):.1f}% keep every skill, employer and school checked."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", type=int, default=4, help="for each origin and design; up to 5")
    count = parser.parse_args().names
    samples = {
        label: [trial for design in titles for trial in trials(design, count)]
        for label, titles in (("Set aside", designs.SET_ASIDE), ("Tuned", designs.TUNED))
    }
    bare = [trial for design in designs.SET_ASIDE for trial in trials(design, count, as_text=True)]
    save_run(
        title="Redaction of designed resumes",
        method=[
            f"`benchmarks/designs/` has {len(designs.PDF)} PDF and {len(designs.WORD)} DOCX "
            "designs, all model-written. A third were set aside by a hash of their titles before "
            "the reader was written, and no rule was tuned on them.",
            f"Each is filled with {count} names from each of {len(NAMES)} groups: eight origins, "
            "single names, and names that are also words. Half of the email addresses spell the "
            "name. A leak is any word of the name, a handle or a monogram.",
            *(others(label, sample) for label, sample in samples.items()),
            f"As bare text with no sizes, the designs set aside leak a name in "
            f"{percent(bare, 'leaks'):.1f}%, unlisted in {percent(bare, 'silent'):.1f}%, and "
            f"{percent(bare, 'listed'):.1f}% are listed.",
        ],
        timings={},
        figures=[figure for label, sample in samples.items() for figure in figures(label, sample)],
        software=versions("evenhand", "pypdfium2", "python-docx", "typst"),
    )


if __name__ == "__main__":
    main()
