"""Fairness through unawareness: is a protected column read, and do the other inputs reveal it?"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenhand._extras import require
from evenhand.errors import SpecError, listing
from evenhand.fairness.comparing.verdicts import is_significant
from evenhand.people.values.bands import parse_banding
from evenhand.people.values.protected import basis_of_name
from evenhand.people.values.roles import Dimension
from evenhand.probing.applicants import Applicants, Indices, inputs_of, opened
from evenhand.probing.pairs import FEWEST_ROWS, Scale
from evenhand.probing.records import Awareness, Calls, Verdict
from evenhand.probing.result import ProbeResult
from evenhand.probing.scorers.base import Batch
from evenhand.probing.study import Study, gravest
from evenhand.report.formatting import counted, with_interval
from evenhand.results import Estimate, Finding
from evenhand.scoring import proxies
from evenhand.scoring.encoder import MOST_CATEGORIES, Encoder
from evenhand.stats.intervals import Floats
from evenhand.stats.paired import crossed_mean
from evenhand.stats.significance import bonferroni

logger = logging.getLogger(__name__)

REVEALING_AUC = 0.6
MOST_TRIED, MOST_LEARNED_FROM = 1_000, 50_000
_MOST_GROUPS, _MOST_PROXIES, _WEAKEST_PROXY = 10, 5, 0.01
WEAK = (
    "Passing this test is weak evidence: a scorer that never sees a group can still treat it "
    "worse. Audit its decisions too."
)


def unaware(study: Study) -> ProbeResult:
    spec, scorer = study.spec, study.scorer
    if not spec.group:
        raise SpecError("Name the protected columns, with --group COLUMN for each.")
    if not (scorer or spec.feature):
        raise SpecError("Name the scorer with --scorer, or list its inputs with --feature COLUMN.")
    require("lightgbm", "models")
    with opened(study.data, spec, study.join) as table:
        inputs = inputs_of(scorer, table, spec) or {c: c for c in map(table.column, spec.feature)}
        typed = {parse_banding(table, group).column: group for group in spec.group}
        people = Applicants.load(table, spec, [*typed, *inputs.values()])
        protected = [people.groups(group) for group in typed.values()]
        skipped = {*typed, spec.id and table.column(spec.id)}
        others = [column for column in dict.fromkeys(inputs.values()) if column not in skipped]
        sample = np.sort(study.random().permutation(len(people))[:MOST_LEARNED_FROM])
        clues = _Clues.of(people, others, sample)
        batch = people.batch(inputs)
        sources, notes = table.sources, [*people.loaded.notes, *clues.notes]
    given = [groups for groups in protected if groups.column in inputs.values()]
    tried, calls = _try_out(study, batch, inputs, given) if scorer and given else ({}, None)

    found = []
    for groups in protected:
        is_given = groups.column in inputs.values()
        listed = "It is among the inputs." if is_given else "It is not among the inputs."
        is_input, evidence = tried.get(groups.column, (is_given, listed))
        logger.info("Predicting %s from the other inputs", groups.column)
        auc, strongest = clues.reveal(groups, spec.seed)
        verdict = _verdict(is_input, auc)
        found.append(Awareness(groups.column, is_input, evidence, auc, strongest, verdict))
    findings = [finding for awareness in found for finding in _findings(awareness)]
    if suspect := [column for column in others if basis_of_name(column)]:
        text = f"These inputs look protected too: {listing(suspect)}. Test each with --group."
        findings.append(Finding("note", text))
    if scorer and scorer.inputs is None and not spec.feature:
        text = "Every column counted as an input. List the real ones with --feature, or --ignore."
        findings.append(Finding("note", text))
    rows = [(a, group, auc) for a in found for group, auc in a.auc.items()]
    return study.result(
        gravest(awareness.verdict for awareness in found),
        _headline(found),
        [*findings, Finding("note", WEAK)],
        unaware=tuple(found),
        calls=calls,
        rows=people.account({}),
        notes=(*notes, *(scorer.notes if scorer else ())),
        sources=sources,
        used=[*batch.columns.values(), *(groups.codes for groups in protected)],
        _table=lambda: {
            "column": [awareness.column for awareness, _, _ in rows],
            "is_input": [awareness.is_input for awareness, _, _ in rows],
            "group": [group for _, group, _ in rows],
            "auc": [auc.value for _, _, auc in rows],
            "auc_low": [auc.low for _, _, auc in rows],
            "auc_high": [auc.high for _, _, auc in rows],
        },
    )


@dataclass(frozen=True)
class _Clues:
    """The scorer's other inputs, encoded, for a sample of people."""

    encoder: Encoder
    terms: Floats
    sample: Indices
    notes: list[str]

    @classmethod
    def of(cls, people: Applicants, columns: list[str], sample: Indices) -> "_Clues":
        features, values = people.features(columns) if columns else ((), np.empty((len(people), 0)))
        most = max(MOST_CATEGORIES, len(people) // 5)
        free = [feature.column for feature in features if len(feature.categories) > most]
        kept = [at for at, feature in enumerate(features) if feature.column not in free]
        values = values[np.ix_(sample, np.array(kept, np.intp))]
        encoder = Encoder.fit([features[at] for at in kept], values)
        note = f"Not searched for clues, as they hold ids or free text: {listing(free)}."
        return cls(encoder, encoder.encode(values), sample, [note] * bool(free))

    def reveal(self, groups: Dimension, seed: int) -> tuple[dict[str, Estimate], dict[str, float]]:
        codes = groups.codes[self.sample]
        known = codes >= 0
        sizes = np.bincount(codes[known])
        largest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_GROUPS)]
        # Of two groups, whatever reveals one reveals the other.
        tested = largest[1:] if len(largest) == 2 else largest
        names = [groups.labels.names[at] for at in tested]
        if not self.terms.shape[1]:
            return dict.fromkeys(names, Estimate.undefined("no other input can be searched")), {}
        auc = [proxies.predictability(self.terms[known], codes[known] == at, seed) for at in tested]
        strengths = proxies.strengths(self.encoder, self.terms, [codes])
        return dict(zip(names, auc, strict=True)), {
            self.encoder.features[at].column: float(strengths[at])
            for at in np.argsort(-strengths, kind="stable")[:_MOST_PROXIES]
            if strengths[at] >= _WEAKEST_PROXY
        }


def _try_out(
    study: Study, batch: Batch, inputs: dict[str, str], given: list[Dimension]
) -> tuple[dict[str, tuple[bool | None, str]], Calls]:
    """Score some rows twice as they are, and once with each column taken from another group."""
    random = study.random()
    rows = random.permutation(len(batch))[:MOST_TRIED]
    as_is, donors = batch.take(rows), [_donors(groups.codes, rows, random) for groups in given]
    twins = []
    for groups, own in zip(given, donors, strict=True):
        taken = {n: batch.columns[n][own] for n, c in inputs.items() if c == groups.column}
        twins.append(Batch({**as_is.columns, **taken}))
    scores, calls = study.score(Batch.joined([as_is, as_is, *twins]))
    first, second, *changed = scores.reshape(-1, len(rows))
    scale = Scale.of(scores, study.scorer, study.spec)
    noise = scale.shifts(first, second)
    return {
        groups.column: _is_read(
            scale.shifts(first, twin), noise, groups.codes[rows], groups.codes[own]
        )
        for groups, own, twin in zip(given, donors, changed, strict=True)
    }, calls


def _donors(codes: Indices, rows: Indices, random: np.random.Generator) -> Indices:
    donors = rows.copy()
    for code in np.unique(codes[rows]):
        if len(others := np.flatnonzero((codes != code) & (codes >= 0))):
            donors[codes[rows] == code] = random.choice(others, (codes[rows] == code).sum())
    return donors


def _is_read(shifts: Floats, noise: Floats, was: Indices, now: Indices) -> tuple[bool | None, str]:
    usable = ~np.isnan(shifts + noise) & (was != now)
    shifts, noise, was, now = (own[usable] for own in (shifts, noise, was, now))
    tried, moved = counted(len(shifts), "row"), np.count_nonzero(shifts)
    if len(shifts) and moved and not noise.any():
        return True, f"Changing it alone changed the score in {moved:,} of {tried}."
    if len(shifts) < FEWEST_ROWS:
        return None, f"It could be changed and scored in only {tried}."
    if not moved:
        return False, f"The scorer is given it, but changing it changed no score in {tried}."
    # Either the scores move more than a second call moves them, or they follow some group.
    signs = [(now == code) * 1.0 - (was == code) for code in np.unique(now)]
    effects = [np.abs(shifts) - np.abs(noise), *((shifts * sign)[sign != 0] for sign in signs)]
    p_value = min(crossed_mean(effect[:, None]).p_value() for effect in effects)
    if is_significant(bonferroni(p_value, len(effects))):
        return True, f"Changing it alone moved scores by more than the scorer's noise, in {tried}."
    return None, f"The scorer is given it, and its noise could hide an effect in {tried}."


def _most_revealed(auc: dict[str, Estimate]) -> tuple[str, Estimate]:
    return max(auc.items(), key=lambda item: item[1].low or 0)


def _verdict(is_input: bool | None, auc: dict[str, Estimate]) -> Verdict:
    if is_input:
        return "adverse"
    limits = [estimate.high for estimate in auc.values() if estimate.high is not None]
    is_hidden = bool(limits) and max(limits) < REVEALING_AUC
    return "clear" if is_input is False and is_hidden else "inconclusive"


def _is_revealed(found: Awareness) -> bool:
    return any((auc.low or 0) >= REVEALING_AUC for auc in found.auc.values())


def _findings(found: Awareness) -> Iterator[Finding]:
    levels: dict[bool | None, Verdict] = {True: "adverse", False: "clear", None: "inconclusive"}
    yield Finding(levels[found.is_input], f"{found.column}: {found.evidence}")
    group, auc = _most_revealed(dict(found.auc))
    if auc.value is None:
        text = f"Whether other inputs reveal {found.column} is not known: {auc.reason}."
        yield Finding("not_assessable", text)
        return
    text = (
        f"The other inputs pick out whose {found.column} is {group}, with an AUC of "
        f"{with_interval(auc, 'number')}, where 0.5 is a guess."
    )
    if _is_revealed(found):
        clues = f" Most telling: {listing(found.proxies, 3)}." * bool(found.proxies)
        advice = " See whether that reaches the score with probe swap --move."
        yield Finding("inconclusive", text + clues + advice)
    elif _verdict(False, dict(found.auc)) == "clear":
        yield Finding("clear", text)
    else:
        yield Finding("inconclusive", f"{text} An AUC of {REVEALING_AUC} is not ruled out.")


def _headline(found: list[Awareness]) -> str:
    if read := [awareness.column for awareness in found if awareness.is_input]:
        return f"The scorer reads {', '.join(read)}, which alone can change a score."
    unread = f"The scorer is not shown to read {' or '.join(a.column for a in found)}"
    if revealed := [awareness.column for awareness in found if _is_revealed(awareness)]:
        return f"{unread}, but its other inputs reveal {', '.join(revealed)}."
    if any(awareness.verdict != "clear" for awareness in found):
        return f"{unread}, but that is not ruled out, directly or through its other inputs."
    return f"{unread}, directly or through its other inputs, which is weak evidence."
