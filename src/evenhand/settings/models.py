"""The settings of compare, train and predict."""

from typing import Annotated, Literal

from evenhand.settings import shared as s
from evenhand.settings.base import SEARCH, Settings, helps, setting
from evenhand.settings.values import Rate, Several, Text, Texts

TrackName = Literal["baseline", "reweighing", "constrained", "group-thresholds", "alternative"]
Family = Literal["logistic", "boosting", "scorecard", "forest", "tree"]


class Folds(Settings):
    heading = SEARCH
    folds: int | None = setting(
        None, "K", "Repeat it all K times, to test every row. By default, a fifth is.", ge=1, le=20
    )


class Learning(
    s.Groups, s.Decision, s.Score, s.Outcome, s.Features, s.Ignored, s.Identifier, s.Worded,
    s.Stages, s.Counts, Folds, s.Bands, s.Seed, s.Title, s.Rows, s.Categorical,
):  # fmt: skip
    """What a model learns from. The results that a shared spec audits are kept out of it."""

    own_help = helps(
        *s.Decision.model_fields,
        *s.Score.model_fields,
        *s.Stages.model_fields,
        *s.Counts.model_fields,
    )
    protected: Texts = setting((), "COL+", "A column that no model may ever be given.")
    domain: Literal["credit", "employment"] | None = setting(None, "", "What is being decided.")
    age_feature: Text | None = setting(None, "COL", "Let a credit model read these ages in years.")
    family: Annotated[tuple[Family, ...], Several] = setting((), "+", "Search only this kind.")


class CompareSettings(Learning):
    heading = SEARCH
    trials: int = setting(60, "N", "Trials in the search for a baseline.", ge=1, le=2_000)
    search_folds: int = setting(5, "K", "Folds within each trial.", ge=2, le=20)
    approval_rate: Rate | None = setting(
        None, "SHARE", "Set the threshold to approve this share, or: historical."
    )
    cost_ratio: float | None = setting(
        None,
        "X",
        "The cost of approving a bad outcome over declining a good one.",
        ge=0.001,
        le=1_000,
    )
    max_auc_loss: float = setting(
        0.02, "X", "The AUC that an alternative may give up.", ge=0, le=0.5
    )


class TrainSettings(CompareSettings):
    track: TrackName = setting(
        "baseline", "NAME", "baseline (the default), reweighing, constrained or alternative."
    )


class PredictSettings(s.Ignored, s.Identifier, s.Worded, s.Title, s.Filter):
    own_help = helps(ignore="A protected column to leave out.", join_on=None, join_sheet=None)
    reasons: bool = setting(False, "", "Give up to four principal reasons for each decline.")
    keep: Texts = setting((), "COL+", "A column to copy to the output, unread.")
