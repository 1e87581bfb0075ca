"""Designed resumes, as PDF and DOCX, under names of every origin."""

import hashlib
import json
import random
import re
import tomllib
import unicodedata
from functools import cache
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import docx
import typst

from .word import DESIGNS as WORD

HERE = Path(__file__).parent
CONTENT = tomllib.loads((HERE / "content.toml").read_text("utf-8"))
_PARTS = re.split(r"^=== (.*)\n", (HERE / "pdf.txt").read_text("utf-8"), flags=re.MULTILINE)
PDF = dict(zip(_PARTS[1::2], _PARTS[2::2], strict=True))


def _third(titles):
    """Chosen by a hash, so that no one picks the easy ones."""
    shuffled = sorted(titles, key=lambda title: hashlib.sha256(title.encode()).digest())
    return shuffled[: len(shuffled) // 3]


SET_ASIDE = [*_third(PDF), *_third(WORD)]
TUNED = [title for title in [*PDF, *WORD] if title not in SET_ASIDE]


def applicant(design, name, spelled):
    """`name` is "given|family". The email address and handle tell it only if `spelled`."""
    given, family = name.split("|")
    full = f"{given} {family}".strip()
    letters = unicodedata.normalize("NFKD", full).encode("ascii", "ignore").decode().lower()
    words = (re.findall("[a-z]+", letters) if spelled else []) or ["blue", "fox42"]
    chance = random.Random(design)
    called = full if given.endswith(".") else given
    return SimpleNamespace(
        **CONTENT | {"summary": CONTENT["summary"].format(given=called, full=full)},
        **{detail: chance.choice(values) for detail, values in CONTENT["choices"].items()},
        given=given,
        family=family,
        full=full,
        initials=(given[0] + family[:1]).upper(),
        email=f"{words[0]}.{words[-1]}@example.com",
        handle=words[0][0] + words[-1],
    )


def render(design, person):
    if design in PDF:
        source = (HERE / "parts.typ").read_text("utf-8") + PDF[design]
        inputs = {"person": json.dumps(vars(person))}
        return typst.compile(source.encode(), sys_inputs=inputs, font_paths=_fonts())
    document, stream = docx.Document(), BytesIO()
    WORD[design](document, person)
    document.save(stream)
    return stream.getvalue()


@cache
def _fonts():
    return typst.Fonts()
