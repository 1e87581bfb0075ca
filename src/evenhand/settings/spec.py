"""The union of every command's settings, as a spec file holds it and keywords override it."""

import os
import tomllib
import warnings
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import ValidationError

from evenhand._atomic import write_bytes
from evenhand.decoding import encoding_of
from evenhand.errors import RUN_ARGUMENTS, SpecError, did_you_mean, flag_of, listing, quoted
from evenhand.settings.audit import AuditSettings
from evenhand.settings.base import Settings
from evenhand.settings.compare import TrainSettings
from evenhand.settings.cutoffs import CutoffsSettings
from evenhand.settings.explain import ExplainSettings
from evenhand.settings.gap import GapSettings
from evenhand.settings.models import PredictSettings
from evenhand.settings.probe import ProbeSettings
from evenhand.settings.reasons import ReasonsSettings
from evenhand.settings.resumes import FeaturesSettings, ScreenerSettings, ScreenSettings

Own = TypeVar("Own", bound=Settings)

SPEC_FORMAT = 1
MAX_SPEC_BYTES = 5_000_000

# Naming one of these by flag or keyword replaces the spec file's choice of the other.
_RIVALS = {
    "decision": ("score", "cutoff", "lower_is_better", "amount", "log"),
    "score": ("decision", "favorable", "unfavorable", "amount", "log"),
    "amount": ("decision", "favorable", "unfavorable", "score", "cutoff"),
    "group": ("probability",),
    "probability": ("group",),
    "top": ("cutoff",),
    "cutoff": ("top",),
    "track": ("alternative",),
    "alternative": ("track",),
    "approval_rate": ("cost_ratio",),
    "cost_ratio": ("approval_rate",),
}


class Spec(
    GapSettings,
    AuditSettings,
    CutoffsSettings,
    ExplainSettings,
    TrainSettings,
    PredictSettings,
    ReasonsSettings,
    ProbeSettings,
    FeaturesSettings,
    ScreenerSettings,
    ScreenSettings,
):
    """Every setting, under the name of its flag. One spec can serve every command."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a TOML spec file."""
        try:
            with Path(path).open("rb") as file:
                content = file.read(MAX_SPEC_BYTES + 1)
            if len(content) > MAX_SPEC_BYTES:
                raise SpecError(f"{path} is over {MAX_SPEC_BYTES:,} bytes, too large for a spec.")
            written = tomllib.loads(content.decode(encoding_of(BytesIO(content))))
        except OSError as error:
            raise SpecError(f"Cannot read the spec {path}: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise SpecError(f"The spec {path} is not text. Save it as UTF-8.") from error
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

    @classmethod
    def _checked(cls, settings: Mapping[str, Any], place: str = "") -> Self:
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            problem = error.errors()[0]
            key = ".".join(part for part in problem["loc"] if isinstance(part, str))
            if key in (*RUN_ARGUMENTS, "out", "json", "save_model", "save_tree"):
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
            named = quoted(key) if place or "." in key else flag_of(key)
            raise SpecError(
                f"{place}{named} cannot be {quoted(problem['input'])}: "
                f"{reason[0].lower()}{reason[1:]}."
            ) from None


SpecLike = Spec | str | os.PathLike[str] | None


def given_in(settings: Settings) -> dict[str, Any]:
    """The settings that someone gave, even those equal to their defaults."""
    return settings.model_dump(exclude_unset=True)


def resolve_spec(spec: SpecLike, overrides: Mapping[str, Any]) -> Spec:
    """Lay flags or keywords over a spec. An override of None means that none was given."""
    base = spec if isinstance(spec, Spec) else Spec() if spec is None else Spec.load(spec)
    given = {key: value for key, value in overrides.items() if value is not None}
    replaced = {rival for key in given for rival in _RIVALS.get(key, ())}
    kept = {key: value for key, value in given_in(base).items() if key not in replaced}
    resolved = Spec._checked(kept | given)
    if resolved.probability and resolved.standard:
        raise SpecError(
            "New York City's rules allow no inferred race or sex, so --probability cannot go with "
            "--standard. Use what people said of themselves, with --group."
        )
    return resolved


def settings_for(own: type[Own], spec: SpecLike, keywords: Mapping[str, Any]) -> Own:
    """One command's settings. A spec may hold other commands' too, but a keyword should not."""
    unused = {
        key: value
        for key, value in keywords.items()
        if value is not None and {"from": "from_"}.get(key, key) not in own.model_fields
    }
    if unused:
        Spec._checked(unused)
        text = f"These keywords belong to other commands, and have no effect: {listing(unused)}."
        warnings.warn(text, UserWarning, stacklevel=3)
    return own.of(resolve_spec(spec, {k: v for k, v in keywords.items() if k not in unused}))
