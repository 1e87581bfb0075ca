"""Fairness through awareness: do people with similar merit get similar decisions?"""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.attribution.target import read_target
from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.people.values.bands import parse_banding
from evenhand.probing.applicants import Applicants, Indices, inputs_of, opened
from evenhand.probing.pairs import MOST_FAILED, Scale, estimate
from evenhand.probing.records import Calls, Example, Likeness, Side, Verdict
from evenhand.probing.result import ProbeResult
from evenhand.probing.study import MOST_EXAMPLES, Study
from evenhand.report.formatting import figure, with_interval
from evenhand.results import Estimate, Finding
from evenhand.scoring.encoder import Encoder
from evenhand.scoring.fitting import families
from evenhand.settings.explain import ExplainSettings
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.stats.neighbors import nearest
from evenhand.stats.paired import linked_mean
from evenhand.tables.table import Table

logger = logging.getLogger(__name__)

ALLOWED_SHORTFALL = 0.05
FEWEST_PEOPLE = 10
MOST_CELLS = 100_000_000
_MOST_FITTED = 20_000


def similar(study: Study) -> ProbeResult:
    spec = study.spec
    if not (study.scorer or spec.score or spec.decision):
        raise SpecError(
            "Say where the decisions come from: --decision COLUMN --favorable VALUE, --score "
            "COLUMN --cutoff X, or --scorer."
        )
    with opened(study.data, spec, study.join) as table:
        weights, inputs = _weights(table, spec), inputs_of(study.scorer, table, spec)
        grouped = [parse_banding(table, typed).column for typed in spec.group]
        recorded = [] if study.scorer else [spec.decision or spec.score]
        people = Applicants.load(table, spec, [*weights, *grouped, *recorded, *inputs.values()])
        features, values = people.features(list(weights))
        labels, ids = _labels(people), people.ids()
        scores, calls = _scores(study, people, inputs)
        sources, notes = table.sources, [*people.loaded.notes, *people.stray_notes(list(weights))]
    scale = _scale(scores, study)
    blank, unscored = np.isnan(values).all(axis=1), np.isnan(scores)
    used = np.flatnonzero(~(blank | unscored))
    if len(used) < max(FEWEST_PEOPLE, spec.neighbors + 2):
        raise DataError(
            f"Only {len(used):,} people have a decision and a merit value, too few to compare each "
            f"with {spec.neighbors} others. Add rows."
        )
    values, scores, ids, labels = values[used], scores[used], ids[used], labels[used]
    passed = scale.passes(scores) == 1

    logger.info("Finding each person's nearest neighbors")
    points = _points(Encoder.fit(features, values), values, list(weights.values()))
    places, exact = nearest(points, spec.neighbors, study.random())
    ends = np.column_stack([np.repeat(np.arange(len(used)), spec.neighbors), places.ravel()])
    agree, by_merit = (
        (own[ends[:, 0]] == own[ends[:, 1]]).astype(np.float64)
        for own in (passed, _by_merit(points, passed, study.random()))
    )
    likeness = Likeness(
        neighbors=spec.neighbors,
        exact=exact,
        weights=weights,
        consistency=estimate(linked_mean(agree, ends), 0.0, 1.0),
        by_chance=float(passed.mean() ** 2 + (1 - passed.mean()) ** 2),
        by_merit=float(by_merit.mean()),
        shortfall=estimate(linked_mean(by_merit - agree, ends), -1.0, 1.0),
    )
    verdict, finding = _conclude(likeness, passed, calls)

    def side(at: int) -> Side:
        score = None if spec.decision and not study.scorer else float(scores[at])
        return Side("" if ids[at] is None else str(ids[at]), labels[at], score, bool(passed[at]))

    opposite = _most_alike(points, ends[agree == 0], passed)
    return study.result(
        verdict,
        f"People get the same decision as the {spec.neighbors} most like them "
        f"{with_interval(likeness.consistency, 'percent')} of the time, against "
        f"{figure(likeness.by_merit, 'percent')} under a rule on merit alone.",
        [finding],
        rule=None if spec.decision and not study.scorer else scale.rule,
        similar=likeness,
        examples=tuple(Example(side(one), side(other), far) for one, other, far in opposite),
        calls=calls,
        rows=people.account(
            {"no decision": int(unscored.sum()), "no merit values": int((blank & ~unscored).sum())}
        ),
        notes=(*notes, *(study.scorer.notes if study.scorer else ())),
        sources=sources,
        used=[values, scores],
        _table=lambda: {
            "id": ids,
            "passes": passed,
            "consistency": agree.reshape(places.shape).mean(axis=1),
            "nearest": ids[places[:, 0]],
            "distance": np.linalg.norm(points - points[places[:, 0]], axis=1),
        },
    )


def _weights(table: Table, spec: ProbeSettings) -> dict[str, float]:
    # `explain` reads the same key, and allows a neutral value after the column.
    named = (typed if typed in table.columns else typed.partition("=")[0] for typed in spec.merit)
    weights = dict.fromkeys(map(table.column, named), 1.0)
    if isinstance(spec.weight, str):
        raise SpecError(f"--weight cannot be {quoted(spec.weight)}: write it as COLUMN=WEIGHT.")
    weights |= {table.column(typed): weight for typed, weight in spec.weight.items()}
    weights = {column: weight for column, weight in weights.items() if weight}
    if not weights:
        raise SpecError(
            "Say what makes two people alike, with --merit COLUMN for each such column. "
            f"{table.name} has {listing(table.columns)}."
        )
    others = [parse_banding(table, typed).column for typed in spec.group]
    others += map(table.column, filter(None, (spec.decision, spec.score)))
    if clash := [column for column in weights if column in others]:
        raise SpecError(
            f"Column {quoted(clash[0])} is a group or the decision, so it cannot be --merit."
        )
    return weights


def _labels(people: Applicants) -> NDArray[np.object_]:
    labels = np.full(len(people), "", object)
    for at, groups in enumerate(map(people.groups, people.spec.group)):
        names = [", " * bool(at) + name for name in (*groups.labels.names, "unknown")]
        labels += np.array(names, object)[groups.codes]
    return labels


def _scores(
    study: Study, people: Applicants, inputs: dict[str, str]
) -> tuple[Floats, Calls | None]:
    spec, loaded = study.spec, people.loaded
    if study.scorer:
        return study.score(people.batch(inputs))
    if not spec.decision:
        return loaded.numbers(loaded.table.column(spec.score or "")), None
    return read_target(loaded, ExplainSettings.of(spec)).values, None


def _scale(scores: Floats, study: Study) -> Scale:
    if study.spec.decision and not study.scorer:
        return Scale(0.5, False, 1.0, 0.0)
    scale = Scale.of(scores, study.scorer, study.spec)
    if scale.cutoff is None and not np.isnan(scores).all():
        raise SpecError(
            f"The scores run from {np.nanmin(scores):g} to {np.nanmax(scores):g}. Say which one "
            "passes with --cutoff X."
        )
    return scale


def _points(encoder: Encoder, values: Floats, weights: Sequence[float]) -> Floats:
    """At equal weights, another category is as far as one standard deviation of a number."""
    if len(values) * len(encoder.owners) > MOST_CELLS:
        raise DataError(
            f"The merit columns hold {len(encoder.owners):,} numbers and categories for each of "
            f"{len(values):,} people, and the limit is {MOST_CELLS:,} in all. Use fewer of either."
        )
    shares = np.array([0.5 if feature.kind == "category" else 1.0 for feature in encoder.features])
    scales = np.sqrt(shares * weights / np.sum(weights))
    return np.asarray(encoder.encode(values) * scales[encoder.owners])


def _by_merit(
    points: Floats, passed: NDArray[np.bool_], random: np.random.Generator
) -> NDArray[np.bool_]:
    """The decisions of a linear rule that passes as many people. Only a tie goes by lot."""
    sample = random.permutation(len(points))[:_MOST_FITTED]
    terms = points / np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 1)
    fitted = families.fit("logistic", terms[sample], passed[sample], settings={"ridge": 0.1})
    margins = fitted.margins(terms)
    best_first = np.lexsort([random.random(len(points)), -margins])
    chosen = np.zeros(len(points), np.bool_)
    chosen[best_first[: passed.sum()]] = True
    # Equal people get equal decisions, whichever way brings the count nearer.
    tied = margins == margins[best_first[max(passed.sum() - 1, 0)]]
    chosen[tied] = chosen[tied].mean() >= 0.5
    return chosen


def _most_alike(
    points: Floats, opposite: Indices, passed: NDArray[np.bool_]
) -> list[tuple[int, int, float]]:
    """The one who passed, the one who did not, and their distance. No one is shown twice."""
    distances = np.linalg.norm(points[opposite[:, 0]] - points[opposite[:, 1]], axis=1)
    pairs: list[tuple[int, int, float]] = []
    shown: set[int] = set()
    for at in np.argsort(distances, kind="stable"):
        one, other = sorted(opposite[at].tolist(), key=lambda person: not passed[person])
        if shown.isdisjoint((one, other)):
            shown |= {one, other}
            pairs.append((one, other, float(distances[at])))
        if len(pairs) == MOST_EXAMPLES:
            break
    return pairs


def _conclude(
    found: Likeness, passed: NDArray[np.bool_], calls: Calls | None
) -> tuple[Verdict, Finding]:
    if passed.all() or not passed.any():
        text = "Everyone got the same decision, so consistency says nothing. Check the cutoff."
        return "not_assessable", Finding("not_assessable", text)
    text = (
        f"A linear rule on the merit columns would reach {figure(found.by_merit, 'percent')}"
        f", and a lottery {figure(found.by_chance, 'percent')}."
    )
    verdict = _verdict(found.shortfall, calls)
    text += {
        "adverse": " Something else moves these decisions: chance, a proxy, or merit not listed.",
        "inconclusive": " More decisions are needed to tell whether these fall short of that rule.",
        "clear": " Bias that lies inside a merit column would not show here.",
    }[verdict]
    return verdict, Finding(verdict, text)


def _verdict(shortfall: Estimate, calls: Calls | None) -> Verdict:
    if shortfall.low is not None and shortfall.low > ALLOWED_SHORTFALL:
        return "adverse"
    is_small = shortfall.high is not None and shortfall.high <= ALLOWED_SHORTFALL
    is_complete = calls is None or calls.asked - calls.scored <= MOST_FAILED * calls.asked
    return "clear" if is_small and is_complete else "inconclusive"
