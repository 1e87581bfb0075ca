"""The settings of reasons. As for a probe, the scorer is never one of them."""

from evenhand.settings import shared as s
from evenhand.settings.base import CALLING, helps, setting
from evenhand.settings.models import Keeping, Protecting
from evenhand.settings.probe import Calling


class ReasonsSettings(
    Keeping, Protecting, s.Groups, s.Decision, s.Score, s.Outcome, s.Features, s.Ignored,
    s.Identifier, Calling, s.Worded, s.Seed, s.Title, s.Filter, s.Categorical,
):  # fmt: skip
    """The groups and results that a shared spec names are kept from the scorer."""

    heading = CALLING
    own_help = helps(
        "group",
        "decision",
        "unfavorable",
        "score",
        "join_on",
        "join_sheet",
        *s.Outcome.model_fields,
        favorable="An estimator's class that is good for the person.",
        cutoff="The score that passes; by default, a model's own threshold.",
        feature="A column that the scorer is given; by default, all.",
        ignore="A column to keep from it.",
    )
    samples: int = setting(
        64, "N", "Applicants to set each decline against, unless points add up.", ge=2, le=2_000
    )
