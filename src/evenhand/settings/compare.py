"""The settings of compare and train."""

from typing import Literal

from evenhand.settings import shared as s
from evenhand.settings.base import SEARCH, helps, setting
from evenhand.settings.models import Learning
from evenhand.settings.probe import Calling
from evenhand.settings.values import Rate, Text

TrackName = Literal["baseline", "reweighing", "constrained", "group-thresholds", "alternative"]


class CompareSettings(Learning, s.Identifier, Calling, s.Worded):
    """`Identifier` and `Worded` only give `Calling` the place that it has among a probe's parts."""

    heading = SEARCH
    own_help = helps(
        cutoff="The incumbent's score that passes.",
        lower_is_better="Which end of the incumbent's score is good.",
        favorable="The incumbent's class that is good, if it is an estimator.",
    )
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
    alternative: Text | None = setting(
        None, "NAME", 'In place of a track, any alternative that compare lists, such as "step 5".'
    )
