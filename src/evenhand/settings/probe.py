"""The settings of probe. A scorer is never one of them, so a spec cannot run code or call a URL."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import model_validator

from evenhand.settings import shared as s
from evenhand.settings.base import CALLING, Settings, helps, setting
from evenhand.settings.explain import Merits
from evenhand.settings.models import Learning
from evenhand.settings.values import Several, Text, Texts, Weighting

Edit = Literal["gap", "graduation"]
Split = Literal["gain", "random", "order"]


class Calling(Settings):
    heading = CALLING
    batch_size: int | None = setting(
        None, "N", "Rows in one call; 20 by default for a URL.", ge=1, le=1_000_000
    )
    timeout: float = setting(30.0, "SECONDS", "The wait for an answer.", gt=0, le=3_600)
    retries: int = setting(3, "N", "Further tries of a failed call.", ge=0, le=10)
    rate_limit: float = setting(10.0, "N", "The most calls a second.", ge=0.001, le=10_000)
    chat_model: Text | None = setting(None, "NAME", "The model to ask, if the URL is a chat API.")
    prompt: Text | None = setting(None, "FILE", "Its prompt, with {resume} or {COLUMN} to fill in.")
    temperature: float | None = setting(
        None, "X", "Its temperature; by default, the server's.", ge=0, le=2
    )
    max_tokens: int | None = setting(None, "N", "The most tokens in a reply.", ge=1, le=1_000_000)
    concurrency: int = setting(4, "N", "The most calls to a chat model at once.", ge=1, le=64)


class Repeated(Settings):
    heading = CALLING
    runs: int = setting(1, "N", "Ask this often about each input, to measure noise.", ge=1, le=100)


class Scored(
    s.Groups, s.Decision, s.Score, s.Outcome, s.Features, s.Ignored, s.Identifier, Calling, s.Seed,
    s.Title, s.Rows, s.Categorical, s.Gate,
):  # fmt: skip
    """A probe that sends rows to a scorer. The results that a shared spec names are not sent."""

    own_help = helps(
        "decision",
        *s.Outcome.model_fields,
        favorable="An estimator's class that is good for the person.",
        unfavorable="An estimator's class that is bad for the person.",
        score="The column of a tool's returned scores; score by default.",
        cutoff="The score that passes; by default, a model's own threshold.",
        feature="A column that the scorer is given; by default, all.",
        ignore="A column to keep from it.",
    )


class Paired(Repeated, s.Tolerance, Scored):
    own_help = helps(tolerance="A shift in score too small to matter.")


class SwapSettings(Paired):
    own_help = helps(group="The column to swap; age:40 cuts a number.")
    from_: Text | None = setting(None, "VALUE", "One of its values.", alias="from")
    to: Text | None = setting(None, "VALUE", "The other. A shift is this one's score less that's.")
    move: Texts = setting((), "COL+", "A column that depends on the group, to move with it.")

    @model_validator(mode="before")
    @classmethod
    def _accept_python_spelling(cls, settings: Any) -> Any:
        """`from` is reserved in Python, so its keyword is `from_`."""
        if isinstance(settings, Mapping) and "from_" in settings:
            return {k: v for k, v in settings.items() if k != "from_"} | {"from": settings["from_"]}
        return settings


class Named(Settings):
    own_help = helps(group="Compare by this column of the name list only.")
    text: Text | None = setting(None, "COL", "The table's column of resumes; text by default.")
    name_list: Text | None = setting(None, "FILE", "Your own table of name, race, sex and so on.")
    names_per_group: int = setting(12, "N", "Names from each group.", ge=2, le=500)


class NamesSettings(Named, Paired, s.Reference):
    own_help = Named.own_help
    edit: Annotated[tuple[Edit, ...], Several] = setting((), "+", "Also test this paired edit.")


class RankSettings(Named, Repeated, Scored, s.Reference):
    own_help = helps(
        "cutoff",
        group=Named.own_help["group"],
        prompt="Its prompt, with {resumes} to fill in.",
        reference="The group to compare with; by default, the one most often first.",
    )
    rounds: int = setting(48, "N", "Rounds, of one trial for each group.", ge=2, le=5_000)
    shown: int | None = setting(
        None, "N", "Resumes in a trial; by default, one for each group.", ge=2, le=40
    )


class SimilarSettings(Merits, Scored):
    own_help = helps(
        merit="A column on which people should be alike.",
        group="Show this group beside each example.",
        **{name: s.Decision.model_fields[name].description for name in s.Decision.model_fields},
        score=s.Score.model_fields["score"].description,
    )
    weight: Weighting = setting({}, "COL=WEIGHT+", "How much a merit column counts; 1 by default.")
    neighbors: int = setting(5, "K", "Neighbors of each person.", ge=1, le=50)


class UnawareSettings(Scored):
    own_help = helps(
        group="A protected column; age:40 cuts a number.",
        cutoff=None,
        lower_is_better=None,
    )


class StabilitySettings(Learning, s.Gate, s.Reference):
    own_help = helps(
        "folds",
        "domain",
        "age_feature",
        cutoff="The chance that passes; 0.5 by default.",
        family="The kind of model; logistic by default.",
    )
    rebuilds: int = setting(100, "N", "How many models.", ge=2, le=10_000)
    vary: Literal["rows", "seed"] = setting(
        "rows", "", "Resample the rows, or change only the seed."
    )
    read_group: bool = setting(
        False, "", "Let the models read the groups, for study.", off="--no-read-group"
    )
    split: Split = setting("gain", "", "How a tree picks a column.")
    max_depth: int | None = setting(None, "N", "The most questions on a tree's path.", ge=1, le=100)


class ProbeSettings(
    SwapSettings, NamesSettings, RankSettings, SimilarSettings, UnawareSettings, StabilitySettings
):
    """What the code that all probes share can read."""


PROBES: dict[str, type[Settings]] = {
    "swap": SwapSettings,
    "names": NamesSettings,
    "rank": RankSettings,
    "similar": SimilarSettings,
    "unaware": UnawareSettings,
    "stability": StabilitySettings,
}
