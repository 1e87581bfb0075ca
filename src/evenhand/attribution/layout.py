"""How an explanation is laid out for reading."""

from collections.abc import Callable, Iterator

from evenhand.attribution.reasons import chance_text
from evenhand.attribution.records import ExplainFigures, FeatureSummary, Person, fit_text, term_name
from evenhand.errors import listing
from evenhand.fairness.comparing.estimates import estimates
from evenhand.report import sections
from evenhand.report.cells import level_word
from evenhand.report.document import (
    Bars,
    Block,
    Bullets,
    Chart,
    Column,
    Document,
    Facts,
    Findings,
    Mark,
    Paragraph,
    Section,
    Table,
)
from evenhand.report.first_page import FirstPage, advice, full_report
from evenhand.report.formatting import counted, figure
from evenhand.results import Estimate
from evenhand.stats.intervals import wilson
from evenhand.wording import number_text

EVIDENCE = (
    "These figures are evidence about the scorer, for a person to look into. They are never "
    "replacement scores, and not a legal ruling."
)
_LIMITS = (
    EVIDENCE,
    "The reference model imitates the scorer; it is not the scorer. If the scorer uses something "
    "that is not listed, features that go with it take the credit or the blame.",
    "Proxies that are not listed are not covered, and neither is bias inside a merit feature.",
    "The bias score is a blunt share, which depends on the neutral values and counts help as well "
    "as harm. To find who lost a decision, use the changed decisions.",
    "Intervals assume that the model has the right form, and are not corrected for their number.",
)
_MOST_MARKS = 30
_PEOPLE_IN_SUMMARY = 3


def summary(result: ExplainFigures) -> Document:
    harmed = tuple(
        f"{_story(result, p)} {p.reasons}" for p in result.most_harmed[:_PEOPLE_IN_SUMMARY]
    )
    return Document(
        result.title,
        _subtitle(result),
        (
            _findings(result),
            Section("Most harmed", (Bullets(harmed),)),
            Section("Figures", (_features_table(result), _counts_table(result))),
            Section("Data", (_data(result), Paragraph(EVIDENCE))),
        ),
    )


def report(result: ExplainFigures) -> Document:
    people = [block for person in result.most_harmed for block in _person(result, person)]
    body = (
        Section("What the scorer rewards", (*_feature_charts(result), _features_table(result))),
        Section("Flags", (_bands_chart(result), _counts_table(result))),
        Section("The people most harmed", (Paragraph(EVIDENCE), *people) if people else ()),
    )
    appendix = (
        Section("Data", (_data(result),)),
        Section("Method", (_method(result),)),
        Section("Limits", (Bullets(_LIMITS),)),
    )
    page = _first_page(result)
    return full_report(result.title, _subtitle(result), page, body, appendix, result.provenance)


def _first_page(result: ExplainFigures) -> FirstPage:
    proxies = [feature.name for feature in result.features if feature.role == "proxy"]
    step = advice(
        result.findings,
        adverse=(
            "Have a person review the flagged decisions, starting with those most harmed, and ask "
            "the scorer's owner to remove these proxies or justify them."
        ),
        unsettled="Add what else the scorer reads, or more decisions, and explain it again.",
        clear="Check that no proxy is missing from the list, and audit the decisions by group.",
    )
    return FirstPage(
        headline=result.headline,
        chart=charts(result)[0],
        findings=result.findings,
        audited=(
            f"{counted(result.rows.used, 'decision')}, for the effect of proxies, which a fair "
            f"scorer must not use: {listing(proxies, 6)}. {result.rule.text}"
        ),
        next_step=f"{step} {EVIDENCE}",
    )


def contrast(result: ExplainFigures, person_at: Callable[[int], Person]) -> Document:
    """A flagged decision that proxies changed, beside a clear one."""
    people = map(person_at, range(sum(result.bands.values())))
    wanted = {("flagged", "harmed"): "Flagged", ("clear", "no"): "Clear"}
    shown: dict[str, str] = {}
    for person in people:
        label = wanted.get((person.band, person.decisive or ""))
        if label and (person.neutral_score or 0) >= (result.rule.cutoff or 0):
            shown.setdefault(label, f"{_story(result, person)} {_verdict(person)}")
        if len(shown) == len(wanted):
            break
    blocks = (Paragraph(result.headline), Facts(tuple(sorted(shown.items(), reverse=True))))
    return Document(result.title, "", (Section("", blocks),))


def charts(result: ExplainFigures) -> tuple[Chart, ...]:
    return (*_feature_charts(result), _bands_chart(result))


def _subtitle(result: ExplainFigures) -> str:
    decisions = counted(sum(result.bands.values()), "decision")
    return f"{decisions} in {', '.join(result.provenance.sources)}"


def _findings(result: ExplainFigures) -> Section:
    lead = Paragraph(f"{result.headline} {result.rule.text}")
    return Section("Findings", (lead, Findings(result.findings)))


def _unit(result: ExplainFigures) -> str:
    return "points" if result.unit == "points" else "log-odds of the favorable decision"


def _data(result: ExplainFigures) -> Bullets:
    limits = " and ".join(number_text(limit) for limit in result.limits if limit is not None)
    clipped = [f"Scores pile up at {limits}, and were fitted as clipped there."] * bool(limits)
    return Bullets((sections.rows_line(result.rows), fit_text(result), *clipped, *result.notes))


def _feature_charts(result: ExplainFigures) -> Iterator[Chart]:
    """A weight per month and a weight per point share no scale, but their effects on people do."""
    features = sorted(result.features, key=lambda feature: -feature.typical_contribution)
    marks = tuple(
        Mark(f"{f.name} ({f.role})", _average_effect(result, f), stressed=f.role == "proxy")
        for f in features[:_MOST_MARKS]
    )
    moved = "a score" if result.unit == "points" else "the odds of a favorable decision"
    which = f"the {_MOST_MARKS} largest features move" if features[_MOST_MARKS:] else ""
    yield Bars(
        f"How far {which or 'each feature moves'} {moved}, up or down, on average"
        + " (approximate)" * result.approximate,
        "Points, from the neutral value" if result.unit == "points" else "Odds, on a log scale",
        marks,
        "amount",
    )


def _average_effect(result: ExplainFigures, feature: FeatureSummary) -> Estimate:
    """With one weight, the effect is a multiple of it, and so has its interval."""
    size = feature.typical_contribution
    if result.weights is None or len(feature.terms) != 1:
        return Estimate(size, None, None)
    weight = result.weights[feature.terms[0]]
    if not weight.value or weight.low is None or weight.high is None:
        return Estimate(size, None, None)
    low, high = sorted(size * end / weight.value for end in (weight.low, weight.high))
    return Estimate(size, max(low, 0.0), max(high, -low))


def _features_table(result: ExplainFigures) -> Table:
    if result.weights is None:
        return Table(
            f"Average size of each contribution, in {_unit(result)} (approximate)",
            (Column("Feature"), Column("Role"), Column("Neutral"), Column("Size", "amount")),
            tuple(
                (f.name, f.role, _value(f.neutral), f.typical_contribution) for f in result.features
            ),
        )
    return Table(
        f"Weights, in {_unit(result)}, with 95% intervals",
        (Column("Feature"), Column("Role"), Column("Neutral"), Column("Weight", "amount")),
        tuple(
            (term_name(f, term), f.role, _value(f.neutral), result.weights[term])
            for f in result.features
            for term in f.terms
        ),
        f"Someone at every neutral value gets {number_text(result.base)}.",
    )


def _value(value: float | str | None) -> str:
    return (
        "undisclosed" if value is None else value if isinstance(value, str) else number_text(value)
    )


def _share(count: int, among: int) -> Estimate:
    return estimates(wilson(count, among), "no decision could be assessed")[0]


def _band_share(result: ExplainFigures, band: str) -> Estimate:
    """A decision that could not be assessed could not have been flagged, and so dilutes nothing."""
    among = sum(result.bands.values()) if band == "not_assessable" else result.assessed
    return _share(result.bands[band], among)


def _bands_chart(result: ExplainFigures) -> Bars:
    marks = [
        Mark(level_word(band), _band_share(result, band), count)
        for band, count in result.bands.items()
        if band != "not_assessable"
    ]
    return Bars("Decisions by band", "Share of the decisions assessed", tuple(marks))


def _counts_table(result: ExplainFigures) -> Table:
    names = {
        "flagged": f"Flagged: bias score above {result.flag_above:g}",
        "watch": f"Watch: above {result.watch_above:g}",
        "clear": "Clear",
        "not_assessable": "Not assessable",
    }
    rows: list[tuple[str, int | Estimate, Estimate]] = [
        (name, result.bands[band], _band_share(result, band)) for band, name in names.items()
    ]
    used, likely = result.rows.used, "" if result.unit == "points" else "probably "
    for name, expected in (("harmed", result.expected_harmed), ("helped", result.expected_helped)):
        if expected:
            figures = (expected.value, expected.low, expected.high)
            value, low, high = (None if each is None else each / used for each in figures)
            share = Estimate(value, low, high, expected.reason)
            rows.append((f"Expected to have been {name}", expected, share))
    for key, name in (
        ("harmed", f"Harmed: would {likely}have passed without proxies"),
        ("helped", f"Helped: would {likely}not have passed"),
    ):
        if result.decisive:
            rows.append((name, result.decisive[key], _share(result.decisive[key], used)))
    return Table(
        "Flags and changed decisions",
        (Column("Decisions"), Column("Count", "count"), Column("Share", "percent")),
        tuple(rows),
        f"Flagged, watch and clear are shares of the {counted(result.assessed, 'decision')} that "
        "could be assessed." * bool(result.bands["not_assessable"]),
    )


def _story(result: ExplainFigures, person: Person) -> str:
    in_points = result.unit == "points"
    own, neutral = (
        _value(score) if in_points or score is None else chance_text(score)
        for score in (person.score, person.neutral_score)
    )
    text = (
        f"{'ID' if 'id' in result.provenance.settings else 'Decision'} {person.id} "
        f"{'scored' if in_points else 'had a chance of'} {own}; with proxies at neutral, {neutral}."
    )
    return text + " That changed the decision." * (person.decisive == "harmed")


def _person(result: ExplainFigures, person: Person) -> Iterator[Block]:
    parts = sorted(filter(lambda c: c.points, person.contributions), key=lambda c: -abs(c.points))
    marks = [
        Mark(
            f"{c.name}: {_value(c.value)} ({c.role})",
            Estimate(c.points, None, None),
            stressed=c.role == "proxy",
        )
        for c in sorted(parts[:12], key=lambda c: (c.role == "merit", c.points))
    ]
    yield Bars(_story(result, person), f"Contribution, in {_unit(result)}", tuple(marks), "amount")
    yield Paragraph(_verdict(person))


def _verdict(person: Person) -> str:
    return (
        f"Bias score {figure(person.bias_score or 0, 'number')} ({person.band}). {person.reasons}"
    )


def _method(result: ExplainFigures) -> Facts:
    if result.unit == "points":
        model = "A straight-line formula fitted to the scorer's past scores"
        changed = "The score and the score at neutral fall on different sides of the cutoff."
    else:
        model = "A logistic formula for the log-odds of the favorable decision"
        changed = (
            "More likely than not, the decision would have been the other one at neutral. The "
            "expected numbers add up everyone's chance of that, however small."
        )
    contribution = "A feature's weight times its distance from its neutral value."
    if result.approximate:
        model += ", plus boosted trees for thresholds and interactions"
        contribution = "A feature's Shapley value, against someone at every neutral value."
    return Facts(
        (
            ("Reference model", f"{model}."),
            (
                "Merit and proxies",
                "What a fair scorer may use, and what it must not, as you named them.",
            ),
            ("Contribution", contribution),
            ("Bias score", "The proxies' share of all contributions, ignoring signs, from 0 to 1."),
            (
                "Proxy effect",
                "How far the proxies together moved the score, compared with neutral values.",
            ),
            ("Changed decision", changed),
        )
    )
