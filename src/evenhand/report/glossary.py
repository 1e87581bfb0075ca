"""One line on each term of art, for the reports that use it."""

import re
from collections.abc import Iterator, Sequence

from evenhand.report.document import Block, Bullets, Facts, Findings, Paragraph, Section, Table
from evenhand.results import Estimate

# Each term, the pattern that finds it, and its meaning.
_TERMS = (
    ("95% interval", r"95% interval", "The range of true values that fits the data."),
    ("AUC", r"AUC", "How often a model ranks a yes above a no: 0.5 is a guess, and 1 is perfect."),
    (
        "Balanced accuracy",
        r"balanced accuracy",
        "Accuracy, with good and bad outcomes weighed equally.",
    ),
    ("Baseline", r"the baseline", "The plain model that the others are measured against."),
    (
        "Bonferroni's correction",
        r"Bonferroni",
        "A stricter test, to allow for making many comparisons.",
    ),
    (
        "Breslow-Day test",
        r"Breslow-Day",
        "Asks whether a gap differs from one job, or other set, to the next.",
    ),
    (
        "Calibration",
        r"calibrat",
        "Whether a given score means the same chance of a good outcome for all.",
    ),
    (
        "Fisher's test",
        r"Fisher",
        "An exact test of whether chance could explain a gap between two rates.",
    ),
    ("Fold", r"folds?\b", "One of the parts into which the rows are cut, each tested in its turn."),
    (
        "Four-fifths",
        r"four-fifths",
        "A rule of thumb: a rate under 80% of the best group's needs a look.",
    ),
    ("Frontier", r"frontier", "The models that no other beats on both accuracy and evenness."),
    (
        "Held-out",
        r"held-out|cross-validated",
        "Measured on rows that the model did not learn from.",
    ),
    (
        "Impact ratio",
        r"impact ratio",
        "A group's rate divided by the reference group's. 1 means equal.",
    ),
    (
        "Log-odds",
        r"log-odds",
        "A scale for chances: 0 is even, and each 0.7 more doubles the odds.",
    ),
    ("Logit", r"logit|logistic", "A formula that turns weighted factors into the chance of a yes."),
    (
        "Mantel-Haenszel",
        r"Mantel-Haenszel",
        "Compares groups within each job, or other set, and pools the results.",
    ),
    ("Odds", r"odds (?:ratio|of)", "The chance of a yes divided by the chance of a no."),
    (
        "p",
        r"p [=<]|p-value|corrected p\b",
        "How often chance alone would give a gap this large. Under 0.05 is significant.",
    ),
    (
        "Parity difference",
        r"parity difference",
        "One group's rate less another's, in percentage points.",
    ),
    (
        "Proxy",
        r"prox(?:y|ies)",
        "A feature that can stand in for a protected trait, as a ZIP code can for race.",
    ),
    (
        "Shapley value",
        r"Shapley",
        "A feature's fair share of a result that several features make together.",
    ),
    (
        "Standard deviation",
        r"standard deviation",
        "The typical distance of a value from the average.",
    ),
    (
        "Stratum",
        r"strat(?:um|a)\b",
        "A set of people compared only with each other, such as one job's applicants.",
    ),
    ("TF-IDF", r"TF-IDF", "A count of a text's words in which rare words weigh more."),
    ("Track", r"tracks?\b", "One way of building the model, such as with a limit on the gap."),
    ("z", r"z\b", "A gap in units of its own chance variation. Beyond 1.96 is unusual."),
)


def terms_in(sections: Sequence[Section]) -> Section:
    """The terms that these sections use and do not explain themselves."""
    blocks = [block for section in sections for block in section.blocks]
    text = "\n".join({words for block in blocks for words in _wording(block)})
    explained = {name for block in blocks if isinstance(block, Facts) for name, _ in block.items}
    used = tuple(
        (term, meaning)
        for term, pattern, meaning in _TERMS
        if term not in explained and re.search(rf"\b(?:{pattern})", text, re.IGNORECASE)
    )
    return Section("Terms", (Facts(used),) if used else ())


def _wording(block: Block) -> Iterator[str]:
    """The report's own words, which leaves out the user's values in a table's cells."""
    match block:
        case Paragraph():
            yield block.text
        case Bullets():
            yield from block.items
        case Findings():
            yield from (finding.text for finding in block.items)
        case Facts():
            yield from (value for _, value in block.items)
        case Table():
            yield from (block.caption, block.note, *(column.title for column in block.columns))
            cells = (cell for row in block.rows for cell in row)
            yield from (cell.reason or "" for cell in cells if isinstance(cell, Estimate))
        case _:
            yield block.caption
