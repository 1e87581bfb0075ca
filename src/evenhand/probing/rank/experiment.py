"""The ranking test: several resumes at once, under names from different groups."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from evenhand.errors import DataError, SpecError
from evenhand.probing import noise
from evenhand.probing.applicants import Indices
from evenhand.probing.names.name_list import CREDIT, NameList
from evenhand.probing.names.resume_set import ResumeSet, nameless, read_resumes
from evenhand.probing.names.templates import Template
from evenhand.probing.rank import findings, standings
from evenhand.probing.rank.design import Design
from evenhand.probing.rank.standings import Grouping, by_group
from evenhand.probing.records import Ranking
from evenhand.probing.result import ProbeResult
from evenhand.probing.scorers.base import NAMES, RESUMES, Batch
from evenhand.probing.study import Runs, Study
from evenhand.probing.unanswered import Failures, Gap
from evenhand.report.flat import Records
from evenhand.results import Rows
from evenhand.stats.intervals import Floats
from evenhand.stats.repeats import averaged
from evenhand.stats.shares import Shares

MOST_SHOWN = 1_000_000


def rank(study: Study) -> ProbeResult:
    spec, scorer, random = study.spec, study.required_scorer(), study.random()
    listed, resumes = NameList.draw(spec, random), read_resumes(study)
    pools = _pools(resumes, by_columns=scorer.inputs is not None)
    size = len(listed.groups)
    shown = _how_many(spec.shown, size, min(map(len, pools)))
    if spec.rounds * size * shown * spec.runs > MOST_SHOWN:
        raise SpecError(f"That would show over {MOST_SHOWN:,} resumes. Use fewer --rounds.")
    design = Design.draw([*listed.groups.values()], pools, spec.rounds, shown, random)
    used = np.unique(design.resumes).tolist()
    templates = {at: Template.of(resumes.texts[at]) for at in used}
    runs, places = _ask(study, design, templates, listed, resumes)
    if scorer.instead:
        return study.unscored(runs.calls, resumes.rows, resumes.sources)
    wins = averaged(places).reshape(design.groups.shape)
    trials = (~np.isnan(wins[..., 0])).sum(axis=1).astype(np.float64)
    if not trials.any():
        raise DataError(f"{scorer.name} did not score all the resumes of any trial.{scorer.advice}")
    counts = np.nan_to_num(wins)
    shares = Shares.of(by_group(counts, design.groups, size), trials, design.names)
    groupings = standings.groupings(listed.columns, [*listed.groups], listed.named)
    tests = sum(grouping.pairs for grouping in groupings) * runs.failures.families
    positions = standings.of_positions(Shares.of(counts.sum(axis=1), trials))
    ranking = Ranking(
        trials=shares.trials,
        shown=shown,
        groups=tuple(own for g in groupings for own in standings.of_groups(shares, g, tests)),
        # A scorer of single resumes never sees an order.
        positions=tuple(positions) if scorer.is_chat else (),
    )
    verdict, headline, found = findings.conclude(ranking, float(np.isnan(places).mean()))
    labels = np.array([" ".join(group) for group in listed.groups], object)
    opening = design.groups[..., 0].ravel()

    def table_of_trials() -> Records:
        rounds, turns, slots = np.indices(design.groups.shape).reshape(3, -1)
        return {
            "round": rounds + 1,
            "trial": rounds * size + turns + 1,
            "position": slots + 1,
            "id": [resumes.ids[at] for at in design.shown_resumes.ravel()],
            "name": [listed.people[at].name for at in design.shown_names.ravel()],
            "group": labels[design.groups.ravel()],
            "first": wins.ravel(),
        }

    return study.result(
        verdict,
        headline,
        [*found, *nameless([*templates.values()])],
        refusals=runs.failures.findings(_gaps(runs.failures, design, groupings)),
        noise=noise.of_choices(np.where(np.isnan(places[..., 0]), np.nan, places.argmax(axis=2))),
        ranking=ranking,
        unanswered=runs.failures.by_group(
            {f"{v} first": np.flatnonzero(opening == at)[:, None] for at, v in enumerate(labels)}
        ),
        calls=runs.calls,
        rows=Rows.of(
            len(used), {**resumes.rows.left_out, "not drawn": len(resumes.texts) - len(used)}
        ),
        notes=(*resumes.notes, *scorer.notes, *[CREDIT] * (spec.name_list is None)),
        sources=resumes.sources,
        used=[
            np.array([*resumes.texts, *(person.name for person in listed.people)], object),
            *resumes.others.values(),
        ],
        _table=table_of_trials,
    )


def _pools(resumes: ResumeSet, *, by_columns: bool) -> list[Indices]:
    """Resumes compete only if they agree in the other columns that are read, such as the job."""
    pools = defaultdict(list)
    for at in range(len(resumes.texts)):
        pools[str([values[at] for values in resumes.others.values()]) * by_columns].append(at)
    if min(map(len, pools.values())) < 2:
        raise DataError(
            "A ranking needs at least two resumes"
            + f" for each value of {' and '.join(resumes.others)}" * (len(pools) > 1)
            + ". Add some, best of like merit, or use: evenhand probe names"
        )
    return [np.array(pool) for pool in pools.values()]


def _how_many(wanted: int | None, groups: int, resumes: int) -> int:
    if wanted and wanted > min(groups, resumes):
        raise SpecError(
            f"--shown can be at most {min(groups, resumes)}: there are {groups} groups of names, "
            f"and {resumes:,} resumes to show together."
        )
    return wanted or min(groups, resumes)


def _ask(
    study: Study,
    design: Design,
    templates: dict[int, Template],
    listed: NameList,
    resumes: ResumeSet,
) -> tuple[Runs, Floats]:
    """Each resume's part of first place, by run, trial and position. NaN if a trial failed."""
    shown = design.groups.shape[2]
    slots = np.column_stack([design.shown_resumes.ravel(), design.shown_names.ravel()])
    variants, places = np.unique(slots, axis=0, return_inverse=True)
    texts = np.array([templates[r].filled(listed.people[n]) for r, n in variants], object)
    places = places.reshape(-1, shown)
    if study.required_scorer().is_chat:
        names = np.array([listed.people[at].name for at in variants[:, 1]], object)
        others = {name: own[variants[places[:, 0], 0]] for name, own in resumes.others.items()}
        runs = study.repeat(Batch({**others, RESUMES: texts[places], NAMES: names[places]}))
        firsts = runs.scores[..., None]
        return runs, np.where(np.isnan(firsts), np.nan, firsts == np.arange(shown))
    # Any other scorer takes one resume at a time. The best score wins, and a tie is shared.
    others = {name: own[slots[:, 0]] for name, own in resumes.others.items()}
    runs = study.repeat(Batch({study.spec.text or "text": texts[places.ravel()], **others}))
    scores = runs.scores.reshape(-1, *places.shape) * (-1 if study.spec.lower_is_better else 1)
    best = np.isclose(scores, scores.max(axis=2, keepdims=True), rtol=1e-12, atol=0)
    ties = best.sum(axis=2, keepdims=True)
    return runs, best / np.where(ties, ties, np.nan)


def _gaps(failures: Failures, design: Design, groupings: Sequence[Grouping]) -> Iterator[Gap]:
    """A trial shows many groups, so its failure is put down to the one shown first."""
    rounds, size, _ = design.groups.shape
    for kind, failed in failures.kinds.items():
        counts = by_group(failed.reshape(rounds, size), design.groups[..., 0], size)
        rates = Shares.of(counts, np.ones(rounds), design.names)
        for grouping in groupings:
            for values in combinations(grouping.members, 2):
                one, other = map(grouping.average, values)
                first, second = (f"that show {value} names first" for value in values)
                both = (float(one @ rates.values), float(other @ rates.values))
                yield Gap(kind, (first, second), both, rates.sum_of(one - other).p_value())
