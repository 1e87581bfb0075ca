"""What the columns mean: the settings shared by flags, Python keywords and spec files."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from evenhand._atomic import write_bytes
from evenhand.errors import SpecError, did_you_mean, listing, quoted
from evenhand.spec.modeling import ModelingSettings
from evenhand.spec.probing import ProbingSettings
from evenhand.spec.resumes import ResumeSettings
from evenhand.spec.screening import ScreeningSettings
from evenhand.spec.values import Conditions, Day, Pairs, Text, Texts

SPEC_FORMAT = 1
MAX_SPEC_BYTES = 5_000_000

FailOn = Literal["adverse", "significant", "inconclusive"]

# Naming one of these by flag or keyword replaces the spec file's choice of the other.
_RIVALS = {
    "decision": ("score", "cutoff", "lower_is_better"),
    "score": ("decision", "favorable", "unfavorable"),
    "top": ("cutoff",),
    "cutoff": ("top",),
    "approval_rate": ("cost_ratio",),
    "cost_ratio": ("approval_rate",),
}
# Flags that belong to one run: its other files, its outputs, and the code or address that it calls.
_NOT_KEPT = (
    *("join", "using", "apply_to", "scores", "database", "key", "scorer", "cache"),
    *("out", "json", "save_model", "save_tree", "write_variants"),
)


def _one_or_several(given: str | tuple[str, ...] | None) -> str | tuple[str, ...] | None:
    """A single value stays a text, however it was given."""
    return next(iter(given), None) if isinstance(given, tuple) and len(given) < 2 else given


class Wording(BaseModel):
    """How to speak of one feature. In `phrase`, `{value}` stands for the person's own value."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str | None = None
    phrase: str | None = None
    values: dict[Text, str] = {}


class Spec(ModelingSettings, ProbingSettings, ResumeSettings, ScreeningSettings, BaseModel):
    """Every setting, under the name of its flag. One spec can serve every command."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # Reading the file
    sheet: Text | None = None
    header_row: int | None = None
    columns: Texts = ()
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    join_on: Annotated[Text | Texts | None, AfterValidator(_one_or_several)] = None
    join_sheet: Text | None = None

    # Cleaning labels
    recode: dict[str, dict[Text, Text]] = {}
    builtin_recodes: bool = True

    # Roles
    group: Texts = ()
    decision: Text | None = None
    favorable: Texts = ()
    unfavorable: Texts = ()
    score: Text | None = None
    cutoff: FiniteFloat | None = None
    lower_is_better: bool = False
    outcome: Text | None = None
    good_outcome: Texts = ()
    bad_outcome: Texts = ()
    stage: Text | None = None
    stage_order: Texts = ()
    count: Text | None = None
    total: Text | None = None
    selected: Text | None = None

    # From rows to people
    where: Conditions = {}
    one_per: Texts = ()
    repeats: Literal["first", "last", "best"] | None = None
    undecided: Pairs = {}
    date: Text | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    since: Day | None = None
    until: Day | None = None

    # The audit
    reference: Pairs = {}
    by: Texts = ()
    scan: Texts = ()
    focus: Literal["favorable", "unfavorable"] = "favorable"
    period: Literal["month", "quarter", "year"] | None = None
    cluster: Text | None = None
    ratio_band: tuple[Annotated[float, Field(gt=0, lt=1)], Annotated[FiniteFloat, Field(gt=1)]] = (
        0.8,
        1.25,
    )
    difference_band: tuple[
        Annotated[float, Field(gt=-1, lt=0)], Annotated[float, Field(gt=0, lt=1)]
    ] = (-0.1, 0.1)
    fail_on: FailOn | None = None
    definition: Texts = ()
    title: str | None = None

    # Explaining
    merit: Texts = ()
    proxy: Texts = ()
    preset: Literal["hiring"] | None = None
    categorical: Texts = ()
    id: Text | None = None
    model: Literal["auto", "linear", "trees"] = "auto"
    watch_above: Annotated[float, Field(ge=0, le=1)] = 0.15
    flag_above: Annotated[float, Field(ge=0, le=1)] = 0.30
    wording: dict[str, Wording] = {}
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0

    # New York City's published summary
    standard: Literal["ll144"] | None = None
    exclude_under_2_percent: bool = False
    exclusion_justification: str | None = None
    audit_date: Day | None = None
    distribution_date: Day | None = None
    data_source: str | None = None
    data_explanation: str | None = None
    auditor: str | None = None

    @property
    def join_ids(self) -> tuple[str, ...]:
        """Each `join_on` that was given: none, one for all joined files, or one for each."""
        return (self.join_on,) if isinstance(self.join_on, str) else self.join_on or ()

    @property
    def first_join_on(self) -> str:
        return next(iter(self.join_ids), "")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a TOML spec file."""
        try:
            with Path(path).open("rb") as file:
                content = file.read(MAX_SPEC_BYTES + 1)
            if len(content) > MAX_SPEC_BYTES:
                raise SpecError(f"{path} is over {MAX_SPEC_BYTES:,} bytes, too large for a spec.")
            written = tomllib.loads(content.decode("utf-8-sig"))
        except OSError as error:
            raise SpecError(f"Cannot read the spec {path}: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise SpecError(f"The spec {path} is not UTF-8 text. Save it as UTF-8.") from error
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise SpecError(f"The spec {path} is not valid TOML: {error}.") from error
        settings = {key.replace("-", "_").lower(): value for key, value in written.items()}
        if str(version := settings.pop("format", SPEC_FORMAT)) != str(SPEC_FORMAT):
            raise SpecError(
                f"The spec {path} has format {quoted(version)}, and this version of Evenhand "
                f"reads format {SPEC_FORMAT}. Upgrade Evenhand."
            )
        return cls._checked(settings, f"In the spec {path}: ")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the settings that differ from their defaults as a TOML file."""
        import tomli_w

        write_bytes(Path(path), tomli_w.dumps({"format": SPEC_FORMAT, **self.to_dict()}).encode())

    def to_dict(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @classmethod
    def _checked(cls, settings: Mapping[str, Any], place: str = "") -> Self:
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            problem = error.errors()[0]
            key = ".".join(part for part in problem["loc"] if isinstance(part, str))
            if key in _NOT_KEPT:
                raise SpecError(
                    f"{place}{quoted(key)} is not a setting. Give it with each run, to a command "
                    f"that takes --{key.replace('_', '-')}."
                ) from None
            if problem["type"] == "extra_forbidden":
                hint = did_you_mean(key, cls.model_fields) or (
                    f" The settings are {listing(cls.model_fields, most=100)}."
                )
                raise SpecError(f"{place}{quoted(key)} is not a setting.{hint}") from None
            reason = problem["msg"].removeprefix("Value error, ")
            raise SpecError(
                f"{place}{quoted(key)} cannot be {quoted(problem['input'])}: "
                f"{reason[0].lower()}{reason[1:]}."
            ) from None


SpecLike = Spec | str | os.PathLike[str] | None


def given_in(spec: Spec) -> dict[str, Any]:
    """The settings that someone gave, even those equal to their defaults."""
    return spec.model_dump(exclude_unset=True)


def resolve_spec(spec: SpecLike, overrides: Mapping[str, Any]) -> Spec:
    """Lay flags or keywords over a spec. An override of None means that none was given."""
    base = spec if isinstance(spec, Spec) else Spec() if spec is None else Spec.load(spec)
    given = {key: value for key, value in overrides.items() if value is not None}
    replaced = {rival for key in given for rival in _RIVALS.get(key, ())}
    kept = {key: value for key, value in given_in(base).items() if key not in replaced}
    return Spec._checked(kept | given)


def for_chances(spec: Spec) -> Spec:
    """The settings for a model whose score is its chance of the good result.

    A spec that serves many commands may describe a recorded `score` on quite another scale.
    """
    is_off_scale = spec.cutoff is not None and not 0 <= spec.cutoff <= 1
    if spec.score is not None:
        cutoff = None if is_off_scale else spec.cutoff
        return spec.model_copy(update={"cutoff": cutoff, "lower_is_better": False})
    if is_off_scale:
        raise SpecError(f"Scores run from 0 to 1, so --cutoff cannot be {spec.cutoff:g}.")
    return spec
