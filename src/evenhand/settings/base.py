"""How a setting is declared, and how a front end reads the declarations."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, ClassVar, Literal, Self, cast, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field

from evenhand import errors

# The headings of help, in order.
HEADINGS = (
    EVERYDAY := "Everyday options",
    OTHER_RESULTS := "Other kinds of result",
    COMPARING := "Comparing",
    PEOPLE := "From rows to people",
    SEARCH := "The search for a model",
    CALLING := "Calling a scorer",
    NYC := "New York City's summary",
    RUNNING := "Reports and pipelines",
    READING := "Reading the file",
)
UNLISTED = "(unlisted)"
"""In place of help, for a flag that a command takes only to say why it cannot be used."""
_places = count()


def setting(
    default: Any, takes: str, help: str, *, alias: str | None = None, off: str = "", **limits: Any
) -> Any:
    """`takes` stands for the value in help, as COL does, and ends in + if it can be repeated. Left
    empty, it lists the choices. `off` is the flag that undoes a switch.

    A field that is declared without this has no flag, and is set by spec or keyword only.
    """
    extra: dict[str, Any] = {"takes": takes, "off": off, "place": next(_places)}
    return Field(default, description=help, alias=alias, json_schema_extra=extra, **limits)


def helps(*without_flag: str, **texts: str | None) -> Mapping[str, str | None]:
    """A command's own words for settings that it inherits, and those it reads only from a spec."""
    return dict.fromkeys(without_flag) | texts


@dataclass(frozen=True)
class Declared:
    """One setting as one command offers it."""

    key: str
    takes: str
    help: str
    is_listed: bool
    heading: str
    kind: Literal["switch", "one", "several"]
    choices: tuple[str, ...]
    off: str
    place: int

    @property
    def flag(self) -> str:
        return errors.flag_of(self.key)

    @property
    def label(self) -> str:
        return errors.label_of(self.key)


class Settings(BaseModel):
    """A few settings that belong together. A command's settings inherit from several."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", serialize_by_alias=True, defer_build=True
    )

    heading: ClassVar[str] = EVERYDAY
    """Where the settings that this very class declares stand in help."""
    own_help: ClassVar[Mapping[str, str | None]] = {}

    @classmethod
    def __pydantic_init_subclass__(cls, **keywords: Any) -> None:
        for name, field in cls.model_fields.items():
            errors.SETTINGS[field.alias or name] = _choices(field.annotation)

    @classmethod
    def of(cls, other: "Settings", **changes: Any) -> Self:
        """The settings that both have. The rest are at their defaults."""
        shared = other.model_fields_set & cls.model_fields.keys()
        return cls.model_construct(**{name: getattr(other, name) for name in shared} | changes)

    @classmethod
    def declared(cls) -> list[Declared]:
        """Those with a flag, in the order of their declarations."""
        return sorted(cls._declared(), key=lambda declared: declared.place)

    @classmethod
    def _declared(cls) -> Iterator[Declared]:
        parts = [base for base in cls.__mro__ if issubclass(base, Settings)]
        homes = {name: part for part in parts for name in inspect.get_annotations(part)}
        helps = {name: text for part in parts[::-1] for name, text in part.own_help.items()}
        for name, field in cls.model_fields.items():
            extra = field.json_schema_extra
            if not (isinstance(extra, dict) and (text := helps.get(name, field.description))):
                continue
            if field.default not in (None, False, (), {}) and "default" not in text:
                text += f" The default is {field.default}."
            choices, takes = _choices(field.annotation), str(extra["takes"])
            several = takes.endswith("+")
            yield Declared(
                key=field.alias or name,
                takes=takes.removesuffix("+") or "|".join(choices),
                help=text + " Repeatable." * several,
                is_listed=text != UNLISTED,
                heading=vars(homes[name]).get("heading", EVERYDAY),
                kind="switch" if field.annotation is bool else "several" if several else "one",
                choices=choices,
                off=str(extra["off"]),
                place=cast("int", extra["place"]),
            )

    def to_dict(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)


def _choices(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(choice for inner in get_args(annotation) for choice in _choices(inner))
