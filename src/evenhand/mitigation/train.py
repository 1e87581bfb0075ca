"""The one function behind `evenhand train` and `evenhand.train`."""

from collections.abc import Sequence
from typing import Any

from evenhand.errors import SpecError
from evenhand.mitigation import layout
from evenhand.mitigation.compare import read, run
from evenhand.mitigation.experiment import fit_fold, modeling_libraries
from evenhand.mitigation.findings import findings_of
from evenhand.mitigation.preparing.split import without_test
from evenhand.mitigation.result import CompareResult
from evenhand.mitigation.training import alternatives
from evenhand.mitigation.training.tracks import BASELINE, TRACKS, Policy
from evenhand.results import RESULT_FORMAT
from evenhand.scoring.card import ModelCard
from evenhand.scoring.fitting import tree_family
from evenhand.scoring.fitting.families import TREE
from evenhand.scoring.model import GROUP_THRESHOLDS_REFUSAL, Model, wording_for
from evenhand.settings.compare import TrainSettings
from evenhand.settings.spec import SpecLike, settings_for
from evenhand.tables.opening import Data, FilePath

_DOMAINS = {"credit": "credit decisions", "employment": "employment decisions", None: "decisions"}


def train(
    data: Data,
    *,
    spec: SpecLike = None,
    outcome: str | None = None,
    good_outcome: Any = None,
    group: str | Sequence[str] | None = None,
    track: str | None = None,
    join: Data | None = None,
    incumbent: Any = None,
    cache: FilePath | None = None,
    **settings: Any,
) -> Model:
    """Train one track of `compare`, which takes the same arguments, and give it a model card.

    In place of `track`, `alternative` names any point of the frontier, such as `"step 5"`.
    With one fold, the model is the very one that `compare` tests. With more, the card reports
    those folds, and the model is fitted once more with no rows held back for a test.

    Raises:
        EvenhandError: The data or the settings need fixing, or the track is not deployable.
    """
    given = {"outcome": outcome, "good_outcome": good_outcome, "group": group, "track": track}
    resolved = settings_for(TrainSettings, spec, given | settings)
    if resolved.alternative:
        if "track" in resolved.model_fields_set and resolved.track != "alternative":
            raise SpecError("Give --track or --alternative, not both.")
        chosen = {"track": "alternative", "alternative": alternatives.named(resolved.alternative)}
        resolved = resolved.model_copy(update=chosen)
    name = resolved.track
    if not TRACKS[name].deployable:
        raise SpecError(GROUP_THRESHOLDS_REFUSAL)
    with modeling_libraries():
        dataset = read(data, resolved, join, incumbent, cache)
        result, runs = run(dataset, resolved, list(dict.fromkeys([BASELINE, name])))
        policies = runs[0].policies
        if len(runs) > 1:
            whole = without_test(dataset.people, resolved.seed)
            policies = fit_fold(dataset, whole, resolved, [name], "The final model: ")[1]
    policy, roles = policies[name], dataset.roles
    return Model(
        track=name,
        groups=tuple(banding.column for banding in roles.groups),
        protected=roles.protected,
        ignored=roles.ignored,
        id=roles.id,
        wording=wording_for(policy.decider.encoder.features, resolved),
        card=_card(result, policy, resolved),
        decider=policy.decider,
    )


def _card(result: CompareResult, policy: Policy, spec: TrainSettings) -> ModelCard:
    track, decider = TRACKS[spec.track], policy.decider
    threshold = f" A score of {decider.threshold:.4g} or more is approved." * track.graded
    refitted = (
        "The results describe the procedure, over its folds. The saved model was fitted afterward "
        "with all rows, and has no test of its own.",
    ) * (len(result.folds) > 1)
    intervention, picked = track.intervention, []
    if spec.alternative:
        intervention = f'The alternative "{spec.alternative}", which was asked for by name.'
        picked = ["If it was picked for its results on the test rows, they flatter it a little."]
    return ModelCard(
        format=RESULT_FORMAT,
        title=result.title,
        track=spec.track,
        fingerprint=decider.fingerprint,
        use=(
            f"The model predicts {spec.outcome}, to support {_DOMAINS[spec.domain]} about people "
            f"like those in {', '.join(result.provenance.sources)}. {result.outcome_rule} It is "
            "not for other populations or other decisions, and a person should be able to review "
            "each decline."
        ),
        model={
            "Model": policy.description,
            "Intervention": intervention,
            "Threshold": result.threshold_rule + threshold,
            "Features": ", ".join(feature.column for feature in decider.encoder.features),
            "Audited by": ", ".join(spec.group),
        },
        rules=tree_family.outline(decider).paths() if policy.family == TREE else (),
        findings=findings_of(result, spec.track),
        warnings=result.warnings,
        tracks=result.tracks,
        recorded=result.recorded,
        limits=(
            *filter(None, [track.caveat]),
            *picked,
            *refitted,
            *layout.LIMITS,
            "People and conditions change. Audit the model's decisions while it is in use.",
        ),
        rows=result.rows,
        notes=(*result.notes, *layout.method(result)),
        provenance=result.provenance,
    )
