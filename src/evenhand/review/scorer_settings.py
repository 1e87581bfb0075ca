"""How one scorer is watched. This is settled at set-up, and every version shares it."""

import secrets
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from evenhand.attribution.reference.features import Feature
from evenhand.attribution.reference.model import ReferenceModel
from evenhand.people.values.bands import parse_banding
from evenhand.review.blindness import found_to_tell, is_sex_or_race
from evenhand.settings.spec import Spec
from evenhand.tables.table import Table

DEFAULT_SPOT_CHECKS = 0.02

_KEPT = {
    "decision", "favorable", "unfavorable", "score", "cutoff", "lower_is_better",
    "builtin_recodes", "model", "seed", "title", "ratio_band", "difference_band", "where",
    "join_on", "date", "date_order", "undecided",
}  # fmt: skip


class ScorerSettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    spec: Spec
    """Every column has its real name here, and every feature its neutral value."""
    features: tuple[str, ...]
    groups: tuple[str, ...]
    hidden: tuple[str, ...]
    """Self-reported features, and those that give them away. Reviewers do not see them."""
    spot_checks: float
    salt: str
    """Keeps whoever chooses the ids from knowing which will be spot checks."""

    candidate: str | None = None
    """The column that ties one person's decisions together, unless it is named `candidate`."""
    show_self_reported: bool = False

    def to_json(self) -> str:
        return self.model_dump_json(exclude={"spec": _unset(self.spec)})


def _unset(spec: Spec) -> set[str]:
    """Settings at their defaults are not stored, so later releases are free to add more."""
    return Spec.model_fields.keys() - spec.to_dict().keys()


def settle(
    table: Table, spec: Spec, model: ReferenceModel, spot_checks: float, show_self_reported: bool
) -> ScorerSettings:
    bandings = [parse_banding(table, typed) for typed in spec.group]
    named = {banding.column for banding in bandings if not banding.edges}
    self_reported = [f.column for f in model.features if f.column in named or is_sex_or_race(f)]
    telling = found_to_tell(table, spec, model.features, sorted({*named, *self_reported}))
    group = [
        f"{b.column}:{typed.rpartition(':')[2]}" if b.edges else b.column
        for b, typed in zip(bandings, spec.group, strict=True)
    ]
    kept = {key: value for key, value in spec.to_dict().items() if key in _KEPT}
    kept |= {role: table.column(kept[role]) for role in ("score", "decision") if role in kept}
    kept |= {
        "group": group or self_reported,
        "merit": _declared(model.features, "merit"),
        "proxy": _declared(model.features, "proxy"),
        "categorical": [f.column for f in model.features if not f.is_numeric],
        "recode": {table.column(typed): values for typed, values in spec.recode.items()},
        "wording": {table.column(typed): words for typed, words in spec.wording.items()},
        "id": spec.id and table.column(spec.id),
        "date": spec.date and table.column(spec.date),
    }
    return ScorerSettings(
        spec=Spec.model_validate(kept),
        features=tuple(feature.column for feature in model.features),
        groups=tuple(banding.column for banding in bandings) or tuple(self_reported),
        hidden=() if show_self_reported else (*self_reported, *telling),
        spot_checks=spot_checks,
        show_self_reported=show_self_reported,
        salt=secrets.token_hex(8),
    )


def _declared(features: Sequence[Feature], role: str) -> list[str]:
    return [f"{f.column}={f.neutral}" for f in features if f.role == role]
