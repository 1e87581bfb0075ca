"""The settings of explain."""

from typing import Literal

from evenhand.settings import shared as s
from evenhand.settings.base import Settings, helps, setting
from evenhand.settings.values import Texts


class Merits(Settings):
    merit: Texts = setting((), "COL[=NEUTRAL]+", "A feature that a fair scorer may use.")


class ExplainSettings(
    Merits, s.Decision, s.Score, s.Identifier, s.Worded, s.Counts, s.Seed, s.Title, s.Rows,
    s.Categorical,
):  # fmt: skip
    own_help = helps("count", "total", "selected")
    proxy: Texts = setting((), "COL[=NEUTRAL]+", "A feature that it must not use, as in sex=Male.")
    preset: Literal["hiring"] | None = setting(
        None, "", "Add the built-in features; the default if none is named."
    )
    model: Literal["auto", "linear", "trees"] = setting(
        "auto", "", "The reference model; by default, whichever fits held-out rows better."
    )
    watch_above: float = setting(0.15, "X", "The bias score above which to watch.", ge=0, le=1)
    flag_above: float = setting(0.30, "X", "The bias score above which to flag.", ge=0, le=1)
