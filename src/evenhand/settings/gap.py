"""The settings of gap."""

from evenhand.settings import shared as s
from evenhand.settings.audit import Standard
from evenhand.settings.base import COMPARING, UNLISTED, Settings, helps, setting
from evenhand.settings.values import Text, Texts, Weighting


class Amounts(Settings):
    amount: Text | None = setting(None, "COL", "Pay, a rate or a score, in place of a decision.")
    log: bool = setting(False, "", "Compare amounts in percent, as is usual for pay.")
    control: Texts = setting((), "COL+", "A legitimate factor to allow for, such as experience.")


class Estimation(Settings):
    heading = COMPARING
    weight: Weighting = setting({}, "COL", "Survey weights, which may be fractions.")
    matches: int | None = setting(
        None, "N", "List this many pairs of alike people, to review their files.", ge=1, le=1000
    )

    @property
    def weight_column(self) -> str | None:
        return self.weight if isinstance(self.weight, str) else None


class GapSettings(
    Amounts, Estimation, Standard, s.Probabilities, s.Tolerance, s.Clusters, s.Strata, s.Groups,
    s.Decision, s.Score, s.Identifier, s.Counts, s.Title, s.Rows, s.Categorical, s.Gate,
    s.Reference,
):  # fmt: skip
    own_help = helps(
        "total",
        "selected",
        standard=UNLISTED,
        score="A score that, with a cutoff, makes the decision.",
        lower_is_better="Which end of the amount or score is good.",
        tolerance="A gap too small to matter: 0.01 by default, or 1% of an amount's mean.",
    )

    @property
    def clusters_are_strata(self) -> bool:
        """A stratum's own intercept then takes nothing from its cluster's total error."""
        return bool(self.cluster) and str(self.cluster).casefold() in map(str.casefold, self.by)
