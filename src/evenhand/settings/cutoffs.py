"""The settings of cutoffs."""

from typing import Annotated

from pydantic import FiniteFloat

from evenhand.settings import shared as s
from evenhand.settings.base import Settings, helps, setting
from evenhand.settings.values import Several, Text


class Marks(Settings):
    at: Annotated[tuple[FiniteFloat, ...], Several] = setting(
        (), "X+", "A pass mark to try; by default, round ones across the scores."
    )
    performance: Text | None = setting(
        None, "COL", "A number for how well each person went on to do; higher is better."
    )


class CutoffsSettings(
    Marks, s.Clusters, s.Strata, s.Groups, s.Score, s.Outcome, s.Counts, s.Bands, s.Title, s.Rows,
    s.Reference,
):  # fmt: skip
    own_help = helps(
        "total",
        "selected",
        score="The column that holds the score.",
        cutoff="The pass mark in use, to compare the others with.",
    )
