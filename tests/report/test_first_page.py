"""Every kind of result has a first page that stands alone."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.report.document import Chart, Facts, Findings, Paragraph, Table
from evenhand.report.markdown import to_markdown
from evenhand.results import Finding

STORED = Path(__file__).parents[1] / "stored" / "format-1"
JARGON = re.compile(r"\bstrat(um|a)\b|log-odds|Breslow", re.IGNORECASE)
GROUPS = {"group": ["race", "sex"]}
HIRED = {"decision": "hired", "favorable": 1}


def applicants(n=3000):
    """Black applicants lose 12 points, and one job has nobody else to compare them with."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "race": random.choice(["White", "Black"], n),
            "sex": random.choice(["Male", "Female"], n),
            "Job": random.choice(["Clerk", "Driver"], n),
            "skill": random.normal(50, 10, n),
        }
    )
    frame.loc[frame.index[frame.race == "Black"][:20], "Job"] = "Porter"
    frame["score"] = frame.skill - 12 * (frame.race == "Black") + random.normal(0, 5, n)
    return frame.assign(hired=(frame.score > 45).astype(int))


def scorer(rows):
    return [row["skill"] - 12 * (row["race"] == "Black") for row in rows]


def explained(**target):
    return evenhand.explain(applicants(), merit="skill", proxy="race=White", **target)


def stored(name):
    return lambda: evenhand.load_result(STORED / f"result-{name}.json")


MAKERS = {
    "audit": lambda: evenhand.audit(applicants(), **GROUPS, **HIRED),
    "audit within jobs": lambda: evenhand.audit(applicants(), by="Job", **GROUPS, **HIRED),
    "audit of a few": lambda: evenhand.audit(applicants(120), group="sex", **HIRED),
    "gap": lambda: evenhand.gap(applicants(), amount="score", control="skill", by="Job", **GROUPS),
    "cutoffs": lambda: evenhand.cutoffs(applicants(), score="score", by="Job", group="race"),
    "explain scores": lambda: explained(score="score", cutoff=45),
    "explain decisions": lambda: explained(**HIRED),
    "swap": lambda: evenhand.probe(
        applicants(200), scorer=scorer, group="race", from_="White", to="Black", cutoff=45
    ),
    **{name: stored(name) for name in ("card", "predict", "features", "redaction")},
    **{name: stored(name) for name in ("import", "screening")},
}


def assert_stands_alone(result):
    first, *later = result._report().sections
    headline, chart, *_ = first.blocks
    assert isinstance(headline, Paragraph)
    assert len(headline.text.split()) <= 40
    assert re.findall(r"[.!?](?: |$)", headline.text) == ["."], headline.text
    assert [block for block in first.blocks if isinstance(block, Chart | Table)] == [chart]
    assert sum(len(block.items) for block in first.blocks if isinstance(block, Findings)) <= 5
    (facts,) = [dict(block.items) for block in first.blocks if isinstance(block, Facts)]
    assert len(facts) == 2
    assert facts["What to do next"]
    assert first.ends_page
    assert not JARGON.search(repr(first))
    in_appendix = [section.title.startswith("Appendix") for section in later]
    assert in_appendix == sorted(in_appendix)
    assert in_appendix[-1]
    blocks = [block for section in (first, *later) for block in section.blocks]
    told = {item for block in blocks if isinstance(block, Findings) for item in block.items}
    assert told >= set(getattr(result, "findings", ()))


@pytest.mark.parametrize("name", MAKERS)
def test_the_first_page_stands_alone(name):
    assert_stands_alone(MAKERS[name]())


def test_a_comparison_and_a_trained_screener_stand_alone_too():
    from evenhand.mitigation import findings as comparing
    from evenhand.screening.training import findings as training

    # Training is slow, so stored figures are put into words afresh.
    for name, words in (("compare", comparing), ("training", training)):
        result = stored(name)()
        assert_stands_alone(replace(result, headline=words.headline(result)))


def test_findings_past_the_fifth_follow_the_page():
    many = tuple(Finding("adverse", f"Gap {at}.") for at in range(8))
    first, second, *_ = replace(MAKERS["audit"](), findings=many)._report().sections
    assert Findings(many[:5]) in first.blocks
    assert first.blocks[-1] == Paragraph("After this page: 3 more findings, 3 of them adverse.")
    assert second.blocks == (Findings(many[5:]),)


def test_a_gap_that_its_intersections_repeat_is_one_finding():
    result = MAKERS["audit"]()
    assert "other comparison" not in result.headline
    (adverse,) = [f.text for f in result.findings if f.level == "adverse"]
    assert adverse.startswith("By race, the selection rate for Black")
    assert "Black, Female" in adverse
    assert "Black, Male" in adverse


def test_a_gap_in_an_intersection_alone_is_still_told():
    cells = [("White", "Male", 300), ("White", "Female", 300)]
    cells += [("Black", "Male", 330), ("Black", "Female", 220)]
    rows = [(r, s, hired, n if hired else 500 - n) for r, s, n in cells for hired in (0, 1)]
    frame = pd.DataFrame(rows, columns=["race", "sex", "hired", "n"])
    first = evenhand.audit(frame, count="n", **GROUPS, **HIRED).findings[0]
    assert first.level == "adverse"
    assert "for Black, Female is 44.0%" in first.text


def test_the_headlines_gap_is_the_first_finding():
    result = evenhand.audit(applicants(), group=["sex", "race"], **HIRED)
    assert result.headline.startswith("Black applicants")
    assert result.findings[0].text.startswith("By race")


def test_the_gap_that_affects_most_people_leads(audit_counts):
    result = audit_counts({"A": (800, 1000), "Few": (4, 20), "Many": (1500, 3000)})
    assert result.headline.startswith("People whose g is Many")
    assert "rate for Many" in result.findings[0].text


def test_long_findings_do_not_push_the_first_page_onto_a_second(audit_counts, tmp_path):
    from pypdf import PdfReader

    groups = {f"Group {at}": (400 + 20 * at, 1000) for at in range(8)}
    audit_counts({**groups, "Best": (900, 1000)}).save(tmp_path / "report.pdf")
    page = PdfReader(tmp_path / "report.pdf").pages[0].extract_text()
    assert "What to do next" in page
    assert "After this page" in page


def test_rows_that_cannot_be_assessed_fold_into_one_line():
    frame = applicants()
    frame.loc[:11, "race"], frame.loc[:11, "Job"] = ["Asian"] * 7 + ["Other"] * 5, "Cook"
    result = evenhand.audit(frame, group="race", by="Job", **HIRED)
    text = to_markdown(result._report())
    (line,) = [
        line for line in text.splitlines() if "Asian (7 people)" in line and "Cook" not in line
    ]
    assert line.startswith("Not assessable: ")
    assert "Other (5 people)" in line
    assert "| Black |" in text
    assert "| Asian |" not in text
    assert "shares no Job with the reference" in text.partition("## By")[0]


def test_terms_are_explained_only_where_they_are_used():
    within, plain = (to_markdown(MAKERS[n]()._report()) for n in ("audit within jobs", "audit"))
    assert "within each Job" in within.partition("## By")[0]
    assert "- Breslow-Day test: " in within
    assert "Breslow" not in plain
    assert "- Log-odds: " in to_markdown(explained(**HIRED)._report())
