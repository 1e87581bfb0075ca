"""A probe's headline, in the few words that a report's first page has room for."""

import re

from evenhand.probing.records import Verdict
from evenhand.report.cells import level_word
from evenhand.report.first_page import fitting
from evenhand.results import Finding

_INTERVAL = re.compile(r" \(95% interval [^)]*\)")


def fitted(sentence: str, verdict: Verdict, assumed: str | None) -> tuple[str, list[Finding]]:
    """Long labels cost the sentence its intervals, which the tables have, or make it a finding."""
    ending = f"; the favorable class is assumed to be {assumed}." if assumed else "."
    bare = f"The verdict is {level_word(verdict).lower()}, as the findings explain"
    wordings = (sentence, _INTERVAL.sub("", sentence), bare)
    headline = fitting(*(text.removesuffix(".") + ending for text in wordings))
    return headline, [Finding(verdict, sentence)] * headline.startswith(bare)
