"""How a comparison is laid out for reading."""

from evenhand.mitigation.incumbent import INCUMBENT
from evenhand.mitigation.records import CompareFigures
from evenhand.mitigation.training.tracks import TRACKS
from evenhand.report import sections
from evenhand.report.cells import level_word
from evenhand.report.document import (
    Bullets,
    Chart,
    Column,
    Document,
    Facts,
    Findings,
    Intervals,
    Lines,
    Mark,
    Paragraph,
    Section,
    Series,
    Table,
)
from evenhand.report.first_page import FirstPage, advice, full_report
from evenhand.report.formatting import counted, people
from evenhand.results import Estimate
from evenhand.scoring.card import RECORDED, ratio_chart
from evenhand.scoring.fitting.families import FAMILIES
from evenhand.scoring.measures import METRICS, metrics_table, rates_tables

LIMITS = (
    "These figures are a signal for a person to look into, and not a legal ruling. Four-fifths is "
    "an employment rule (29 CFR 1607.4(D)), and only a yardstick in lending.",
    "A model learns the recorded outcomes, with whatever bias made them. People who were turned "
    "down usually have no outcome, so it is untested on people like them.",
    "Intervals cover the chance in who was tested, not in which rows were trained on, and are not "
    "corrected for their number.",
    "Only the groups named were measured. Equal approval rates do not mean equal error rates.",
)


def summary(result: CompareFigures) -> Document:
    figures = (metrics_table(result.tracks), *group_tables(result))
    return Document(
        result.title,
        _subtitle(result),
        (_findings(result), Section("Figures", figures), Section("Data", (_data(result),))),
    )


def report(result: CompareFigures) -> Document:
    ratios, changes, frontier = charts(result)
    caveats = tuple(f"{track.name}: {track.caveat}" for track in result.tracks if track.caveat)
    body = (
        Section("Tracks", (metrics_table(result.tracks), ratios, Bullets(caveats))),
        Section(f"Against the {result.tracks[0].name}", (changes, *change_tables(result))),
        Section("Groups", tuple(group_tables(result))),
        Section("Alternatives", (frontier, alternatives_table(result))),
        Section("Proxies", _proxy_tables(result)),
    )
    appendix = (
        Section("Data", (_data(result),)),
        Section("Method", (Bullets(method(result)), _interventions(result), _folds(result))),
        Section("Limits", (Bullets(LIMITS),)),
    )
    # A first page's chart has no room for an incumbent beside every track.
    shown = tuple(track for track in result.tracks if track.deployable or not result.incumbent)
    page = FirstPage(
        headline=result.headline,
        chart=ratio_chart(result.recorded, shown),
        findings=result.findings,
        audited=(
            f"{counted(len(result.tracks), 'way')} of building a model (tracks), tested on "
            f"{people(result.tested)}. The baseline aims at accuracy alone. {result.outcome_rule} "
            f"{result.threshold_rule}"
        ),
        next_step=advice(
            result.findings,
            adverse=(
                "Weigh what each deployable track gains in evenness against what it costs in "
                "accuracy, record why you chose one, and build it with evenhand train."
            ),
            unsettled="Test on more people before choosing a track.",
            clear="Use evenhand train to build the most even track that is accurate enough.",
        ),
    )
    return full_report(result.title, _subtitle(result), page, body, appendix, result.provenance)


def charts(result: CompareFigures) -> tuple[Chart, ...]:
    marks = tuple(Mark(t.name, t.change["impact_ratio"].difference) for t in result.tracks[1:])
    changes = Intervals(
        "Paired change in the impact ratio",
        f"Track less {result.tracks[0].name}",
        marks,
        ((0.0, "no change"),),
        "number",
    )
    return ratio_chart(result.recorded, result.tracks), changes, _frontier(result)


def _frontier(result: CompareFigures) -> Lines:
    placed = sorted(
        (each.impact_ratio.value, each.accuracy.value or 0.0, each.on_frontier)
        for each in result.alternatives
        if each.impact_ratio.value is not None
    )
    edge = tuple((x, Estimate(y, None, None)) for x, y, on_frontier in placed if on_frontier)
    series = [Series("frontier of the alternatives", edge)] + [
        Series(track.name, ((track.impact_ratio.value, track.accuracy),), joined=False)
        for track in result.tracks
        if track.impact_ratio.value is not None
    ]
    axes = "Impact ratio (1 is parity)", "Accuracy"
    return Lines("Accuracy against disparity", *axes, tuple(series), "number")


def _subtitle(result: CompareFigures) -> str:
    return f"{people(result.tested)} tested, from {', '.join(result.provenance.sources)}"


def _findings(result: CompareFigures) -> Section:
    lead = Paragraph(f"{result.headline} {result.outcome_rule} {result.threshold_rule}")
    return Section("Findings", (lead, Findings(result.findings)))


def _data(result: CompareFigures) -> Bullets:
    features = f"Features: {', '.join(result.features)}."
    return Bullets((sections.rows_line(result.rows), features, *result.warnings, *result.notes))


def group_tables(result: CompareFigures) -> list[Table]:
    return rates_tables({RECORDED: result.recorded} | {t.name: t.disparity for t in result.tracks})


def change_tables(result: CompareFigures) -> tuple[Table, Table, Table]:
    others = result.tracks[1:]
    figures = Table(
        f"Paired change from the {result.tracks[0].name}, in hundredths",
        (Column("Track"), *(Column(title, "points") for title, _ in METRICS.values())),
        tuple((t.name, *(t.change[key].difference for key in METRICS)) for t in others),
        "A positive change is for the better in every column.",
    )
    judged = ("impact_ratio", "accuracy", "auc")
    words = Table(
        "The change in words",
        (Column("Track"), *(Column(METRICS[key][0]) for key in judged)),
        tuple((t.name, *(level_word(t.change[key].verdict) for key in judged)) for t in others),
    )
    counts = ("Decisions changed", "Newly approved", "Newly declined")
    decisions = Table(
        "Decisions",
        (Column("Track"), Column("Approved", "percent"), *(Column(c, "count") for c in counts)),
        tuple(
            (t.name, t.selection_rate, t.decisions_changed, t.newly_approved, t.newly_declined)
            for t in result.tracks
        ),
    )
    return figures, words, decisions


def alternatives_table(result: CompareFigures) -> Table:
    return Table(
        "Every alternative, on the test rows",
        (
            Column("Alternative"),
            *(Column(*METRICS[key]) for key in ("auc", "accuracy", "impact_ratio")),
            Column("On the frontier"),
            Column("Folds that chose it", "count"),
        ),
        tuple(
            (a.name, a.auc, a.accuracy, a.impact_ratio, a.on_frontier, a.chosen_in_folds)
            for a in result.alternatives
        ),
        "The choice was made without these rows. Picking the best line here would flatter it. "
        "Each step closes another tenth of the gap on the training rows. To save any line, give "
        "its name to evenhand train as --alternative.",
    )


def _proxy_tables(result: CompareFigures) -> tuple[Table, ...]:
    together = Table(
        "How well all features together predict each group",
        (Column("Column"), Column("Group"), Column("Held-out AUC", "number")),
        tuple((each.column, each.group, each.auc) for each in result.proxies.predictability),
    )
    alone = Table(
        "The strongest proxies",
        (Column("Feature"), Column("Share of a group column's variance", "percent")),
        tuple(result.proxies.strongest.items()),
    )
    return tuple(table for table in (together, alone) if table.rows)


def method(result: CompareFigures) -> tuple[str, ...]:
    first, folds = result.split.folds[0], len(result.folds)
    repeated = f" This was done {folds} times, so that every row was tested once." * (folds > 1)
    tried = {tuned.family for fold in result.folds for tuned in fold.search}
    return (
        f"The rows were split into {first.train:,} to train, {first.calibration:,} to calibrate "
        f"and {first.test:,} to test.{repeated} The split's fingerprint is "
        f"{result.split.fingerprint}.",
        f"The baseline is the best of {counted(result.trials, 'trial')} by cross-validated AUC, "
        f"among {', '.join(family.title for name, family in FAMILIES.items() if name in tried)}.",
        "No encoder, fit, threshold or choice among alternatives saw a test row.",
        "Rates, ratios and differences have an audit's intervals. AUC, balanced accuracy and every "
        f"change come from {result.resamples:,} resamples within groups, shared by all tracks.",
    )


def _interventions(result: CompareFigures) -> Facts:
    known = [track.name for track in result.tracks if track.name in TRACKS]
    theirs = (
        [(INCUMBENT, f"The model in use: {result.incumbent.name}.")] if result.incumbent else []
    )
    return Facts((*theirs, *((name, TRACKS[name].intervention) for name in known)))


def _folds(result: CompareFigures) -> Table:
    return Table(
        "What each fold chose",
        (
            Column("Fold"),
            Column("Baseline"),
            Column("Search AUC", "amount"),
            Column("Threshold", "amount"),
            Column("Alternative"),
        ),
        tuple(
            (at, f.models["baseline"], f.search[0].auc, f.threshold, f.models.get("alternative"))
            for at, f in enumerate(result.folds, 1)
        ),
    )
