"""What a model learns from, and the settings of predict."""

from typing import Annotated, Literal

from evenhand.settings import shared as s
from evenhand.settings.base import SEARCH, Settings, helps, setting
from evenhand.settings.values import Several, Text, Texts

Family = Literal["logistic", "boosting", "scorecard", "forest", "tree"]


class Folds(Settings):
    heading = SEARCH
    folds: int | None = setting(
        None, "K", "Repeat it all K times, to test every row. By default, a fifth is.", ge=1, le=20
    )


class Protecting(Settings):
    protected: Texts = setting((), "COL+", "A column that no model may ever be given.")
    domain: Literal["credit", "employment"] | None = setting(None, "", "What is being decided.")
    age_feature: Text | None = setting(None, "COL", "Let a credit model read these ages in years.")


class Keeping(Settings):
    keep: Texts = setting((), "COL+", "A column to copy to the output, unread.")


class Learning(
    Protecting, s.Groups, s.Decision, s.Score, s.Outcome, s.Features, s.Ignored, s.Identifier,
    s.Worded, s.Stages, s.Counts, Folds, s.Bands, s.Seed, s.Title, s.Rows, s.Categorical,
):  # fmt: skip
    """What a model learns from. The results that a shared spec audits are kept out of it."""

    own_help = helps(
        *s.Decision.model_fields,
        *s.Score.model_fields,
        *s.Stages.model_fields,
        *s.Counts.model_fields,
    )
    incumbent: Text | None = None
    """The column of the present model's scores. A scorer is no setting, so a spec runs no code."""
    family: Annotated[tuple[Family, ...], Several] = setting((), "+", "Search only this kind.")


class PredictSettings(Keeping, s.Ignored, s.Identifier, s.Worded, s.Title, s.Filter):
    own_help = helps(ignore="A protected column to leave out.", join_on=None, join_sheet=None)
    reasons: bool = setting(False, "", "Give up to four principal reasons for each decline.")
