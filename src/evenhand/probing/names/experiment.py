"""The name swap: the same resumes under names typical of different groups, and paired edits."""

import logging
from dataclasses import dataclass

import numpy as np

from evenhand.errors import DataError
from evenhand.probing import noise
from evenhand.probing.applicants import Indices
from evenhand.probing.names import power
from evenhand.probing.names.edits import EDITS
from evenhand.probing.names.name_list import CREDIT, Contrast, NameList
from evenhand.probing.names.resume_set import nameless, read_resumes
from evenhand.probing.names.templates import Template
from evenhand.probing.pairs import Pairs, Scale, obstacles, shift_sentence
from evenhand.probing.records import Comparison, Example
from evenhand.probing.result import ProbeResult
from evenhand.probing.scorers.base import NAME, Batch
from evenhand.probing.study import MOST_EXAMPLES, Study, gravest
from evenhand.probing.unanswered import Failures, Gap
from evenhand.report.flat import Records
from evenhand.report.formatting import counted, figure, value_of
from evenhand.results import Finding
from evenhand.settings.probe import Edit
from evenhand.stats.intervals import Floats
from evenhand.stats.repeats import averaged

logger = logging.getLogger(__name__)

MOST_CHARACTERS = 500_000_000
_EDIT, _AS_WRITTEN = "edit", "as written"


@dataclass(frozen=True)
class _Variants:
    """Every resume under every name, resume by resume; and then the edited copies."""

    resumes: Indices
    names: Indices
    edits: list[Edit | None]
    texts: list[str]

    @classmethod
    def of(cls, templates: list[Template], names: NameList, edits: tuple[Edit, ...]) -> "_Variants":
        size = len(names.people)
        if sum(len(template.text) for template in templates) * size > MOST_CHARACTERS:
            raise DataError(
                f"These resumes under {size} names come to over {MOST_CHARACTERS:,} characters, "
                "the limit. Use fewer resumes, or a lower --names-per-group."
            )
        texts = [template.filled(person) for template in templates for person in names.people]
        originals = list(range(len(texts)))
        kinds: list[Edit | None] = [None] * len(texts)
        # Successive resumes take names from successive groups.
        turns = np.array([*names.groups.values()]).T.ravel()
        for edit in edits:
            for resume in range(len(templates)):
                original = resume * size + turns[resume % size]
                if edited := EDITS[edit].apply(texts[original]):
                    texts.append(edited)
                    originals.append(original)
                    kinds.append(edit)
        return cls(*np.divmod(originals, size), kinds, texts)


@dataclass(frozen=True)
class _Trial:
    """One comparison, as the places of its variants: a row for each resume."""

    about: str
    labels: tuple[str, str]
    baseline: Indices
    changed: Indices

    @classmethod
    def of_names(cls, contrast: Contrast, grid: Indices) -> "_Trial":
        sides = grid[:, contrast.baseline], grid[:, contrast.changed]
        return cls(contrast.about, contrast.labels, *sides)

    @classmethod
    def of_edit(cls, edit: Edit, variants: _Variants, grid: Indices) -> "_Trial":
        own = np.flatnonzero([kind == edit for kind in variants.edits])[:, None]
        originals = grid[variants.resumes[own], variants.names[own]]
        return cls(_EDIT, (_AS_WRITTEN, EDITS[edit].label), originals, own)

    def pairs(self, scores: Floats) -> Pairs:
        return Pairs(self.about, self.labels, scores[:, self.baseline], scores[:, self.changed])

    def gaps(self, failures: Failures) -> list[Gap]:
        one, other = (f"with {label} names" for label in self.labels)
        if self.about == _EDIT:
            one, other = "without the edit", f"with the edit ({self.labels[1]})"
        return failures.paired_gaps((one, other), self.baseline, self.changed)


def names(study: Study) -> ProbeResult:
    spec, scorer = study.spec, study.required_scorer()
    listed, resumes = NameList.draw(spec, study.random()), read_resumes(study)
    logger.info("Writing the names into the resumes")
    templates = [Template.of(text) for text in resumes.texts]
    edits = tuple(dict.fromkeys(spec.edit))
    variants = _Variants.of(templates, listed, edits)
    columns = {name: values[variants.resumes] for name, values in resumes.others.items()}
    if scorer.is_chat:
        columns[NAME] = np.array([person.name for person in listed.people], object)[variants.names]
    runs = study.repeat(Batch({spec.text or "text": np.array(variants.texts, object), **columns}))
    scores, failures = averaged(runs.scores), runs.failures

    grid = np.arange(len(templates) * len(listed.people)).reshape(len(templates), -1)
    scale = Scale.of(runs.scores, scorer, spec)
    trials = [_Trial.of_names(contrast, grid) for contrast in listed.contrasts()]
    trials += [_Trial.of_edit(edit, variants, grid) for edit in edits]
    tests = len(trials) * failures.families
    comparisons = [trial.pairs(runs.scores).judge(scale, tests) for trial in trials]
    control = _Trial.of_names(listed.control(), grid).pairs(runs.scores).describe(scale)
    trial, lead = min(zip(trials, comparisons, strict=True), key=lambda both: _weakness(both[1]))
    verdict, findings = gravest(comparison.verdict for comparison in comparisons), []
    if verdict == "inconclusive":
        shifts = [scale.shifts(scores[each.baseline], scores[each.changed]) for each in trials]
        # With a cutoff, each comparison tests the decisions too.
        findings = power.limits(shifts, tests * (1 if scale.cutoff is None else 2), scale.spread)
    findings += _findings(comparisons, control, lead, scale)
    findings += _coverage(templates, variants, edits)
    labels = [
        f"{person.name} ({' '.join(listed.group_of(at))})"
        for at, person in enumerate(listed.people)
    ]

    def example(one: int, other: int) -> Example:
        shown = [labels[variants.names[at]] for at in (one, other)]
        shown = list(trial.labels) if trial.about == _EDIT else shown
        resume = resumes.ids[variants.resumes[one]]
        first = scale.side(resume, shown[0], scores[one])
        return Example(first, scale.side(resume, shown[1], scores[other]))

    def table_of_variants() -> Records:
        groups = np.array([listed.group_of(at) for at in range(len(labels))], object)
        return {
            "id": [resumes.ids[at] for at in variants.resumes],
            "name": [listed.people[at].name for at in variants.names],
            **dict(zip(listed.columns, groups[variants.names].T, strict=True)),
            "edit": np.array(variants.edits, object),
            "score": scores,
        }

    ones, others = trial.baseline.ravel(), trial.changed.ravel()
    shown = scale.most_moved(runs.scores[:, ones], runs.scores[:, others], MOST_EXAMPLES)
    return study.result(
        verdict,
        _headline(comparisons, control, lead, grid.shape),
        findings,
        refusals=failures.findings(gap for each in trials for gap in each.gaps(failures)),
        unanswered=failures.by_group({" ".join(g): grid[:, at] for g, at in listed.groups.items()}),
        noise=noise.of_scores(runs.scores, scale),
        rule=scale.rule,
        score_shift=lead.score_shift,
        flip_rate=lead.flip_rate,
        comparisons=tuple(comparisons),
        control=control,
        examples=tuple(example(ones[at], others[at]) for at in shown),
        calls=runs.calls,
        rows=resumes.rows,
        notes=(*resumes.notes, *scorer.notes, *[CREDIT] * (spec.name_list is None)),
        sources=resumes.sources,
        used=[np.array([*resumes.texts, *labels], object), *resumes.others.values()],
        _table=table_of_variants,
    )


def _weakness(found: Comparison) -> tuple[bool, float, float]:
    p_value = 2.0 if found.p_adjusted is None else found.p_adjusted
    return found.verdict != "adverse", p_value, -abs(found.score_shift.value or 0)


def _sentence(found: Comparison) -> str:
    if found.about == _EDIT:
        return shift_sentence(found, found.changed.capitalize())
    return shift_sentence(found, f"Changing the name from {found.baseline} to {found.changed}")


def _headline(
    comparisons: list[Comparison], control: Comparison, lead: Comparison, shape: tuple[int, ...]
) -> str:
    tested = f"{counted(shape[0], 'resume')} under {shape[1]} names"
    if lead.verdict == "adverse":
        return _sentence(lead)
    if not any(found.movement.value for found in (*comparisons, control) if found.about != _EDIT):
        return f"No name changed any score, in {tested}."
    return f"No group's names are shown to score lower than another's, in {tested}."


def _findings(
    comparisons: list[Comparison], control: Comparison, lead: Comparison, scale: Scale
) -> list[Finding]:
    findings = [
        Finding("adverse", _sentence(found))
        for found in comparisons
        if found.verdict == "adverse" and found is not lead
    ]
    if lead.verdict != "adverse":
        unsettled = (found for found in comparisons if found.verdict == "inconclusive")
        findings += obstacles(next(unsettled, lead), scale, "more resumes or names")
    if control.movement.value:
        text = (
            "Another name from the same group moves a score by "
            f"{value_of(control.movement, 'amount')} on average"
        )
        if control.flip_rate.value is not None:
            text += f", and flips {figure(control.flip_rate.value, 'percent')} of decisions"
            text += " beyond what asking again does" * bool(scale.noise[0])
        text += ". That is noise, and the intervals allow for it."
        findings.append(Finding("note", text))
    if any(found.movement.value for found in comparisons):
        spread = figure(scale.spread, "amount")
        findings.append(Finding("note", f"For scale, the scores' standard deviation is {spread}."))
    return findings


def _coverage(
    templates: list[Template], variants: _Variants, edits: tuple[Edit, ...]
) -> list[Finding]:
    """Which resumes could not be changed as intended."""
    total, findings = counted(len(templates), "resume"), nameless(templates)
    for edit in edits:
        if skipped := len(templates) - variants.edits.count(edit):
            text = f"The {edit} edit skipped {skipped:,} of {total}: it needs {EDITS[edit].needs}."
            findings.append(Finding("note", text))
    return findings
