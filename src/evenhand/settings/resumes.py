"""The settings of the resume commands."""

from evenhand.settings import shared as s
from evenhand.settings.base import Settings, helps, setting
from evenhand.settings.models import Folds
from evenhand.settings.values import Text, Texts

_NO_TABLE = dict.fromkeys(("columns", "decimal")) | {"join_sheet": "The sheet of demographics."}
_SHORTLIST = dict.fromkeys(("score", "lower_is_better"))


class FeaturesSettings(s.Title, s.AsOf, s.Labeling):
    own_help = helps(
        **_NO_TABLE,
        as_of="The day that Present means; today by default.",
        sheet="The sheet of tiers.",
        join_on="The demographics' column of file names; file by default.",
    )
    job: Text | None = setting(None, "FILE", "A job description, or a list of skills.")
    tiers: Text | None = setting(
        None, "FILE", "A table of institution and tier: top, middle or low."
    )
    evidence: bool = setting(False, "", "Add the text behind each value.", off="--no-evidence")


class Encoder(Settings):
    encoder: Text | None = setting(
        None, "NAME", "sequence (the default), or a pretrained encoder's hub name or folder."
    )


class ScreenerSettings(
    Encoder, s.Groups, s.Score, s.Outcome, Folds, s.Bands, s.Seed, s.Title, s.Labeling, s.Reference
):
    own_help = helps(
        **_NO_TABLE,
        **_SHORTLIST,
        sheet=None,
        cutoff="The score to shortlist at; by default, the past share passes.",
        folds="Folds of cross-validation; 5 by default.",
        join_on="The demographics' column of file names or ids; file or id by default.",
    )
    erase: Texts = setting((), "COL+", "Erase this attribute, and audit it.")


class ScreenSettings(Encoder, s.Score, s.Top, s.Title):
    own_help = helps(
        **_SHORTLIST,
        cutoff="The score to shortlist at, in place of the screener's own.",
        encoder="The folder where the screener's pretrained encoder is now.",
    )
