"""A command's flags, made from its settings; and the few that every command has."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.cli.running import Run
from evenhand.settings.base import READING, RUNNING, Declared, Settings
from evenhand.settings.spec import resolve_spec

Function = Callable[..., None]


def option(takes: str, text: str, *names: str, heading: str | None = None) -> Any:
    """With nothing that it `takes`, a switch."""
    return typer.Option(
        *names, metavar=takes or None, help=text, show_default=False, rich_help_panel=heading
    )


def argument(name: str, text: str) -> Any:
    return typer.Argument(metavar=name, help=text, readable=False)


Files = Annotated[
    list[Path],
    argument("FILE", "CSV, Excel, SPSS, Stata, Parquet or JSON. Several must share their columns."),
]
Join = Annotated[
    list[Path] | None,
    option("FILE", "Another file, such as demographics, to join. Repeatable.", heading=READING),
]
Json = Annotated[bool, option("", "Print only the result, as JSON.", "--json", heading=RUNNING)]
Out = Annotated[
    list[Path] | None,
    option("PATH", "Save the result; the extension picks the format. Repeatable."),
]
Seed = Annotated[int, option("N", "The seed of anything random.")]
_SPEC = option("FILE.toml", "Read settings from a file; flags override it.", heading=RUNNING)
_SAVE_SPEC = option("FILE.toml", "Write these settings to a file.", heading=RUNNING)


def with_settings(settings: type[Settings], out: Any = Out) -> Callable[[Function], Function]:
    """Give a command a flag for each setting. It receives them, and its outputs, as `run`."""

    def decorate(function: Function) -> Function:
        declared = {f"{each.key}_": each for each in settings.declared()}

        @wraps(function)
        def command(
            out: list[Path] | None,
            json: bool,
            spec: Path | None,
            save_spec: Path | None,
            **flags: Any,
        ) -> None:
            given = {each.key: flags.pop(name) for name, each in declared.items()}
            resolved = resolve_spec(spec, {key: v for key, v in given.items() if v not in ((), [])})
            function(Run(resolved, out or [], json, save_spec), **flags)

        _, *own = inspect.signature(function).parameters.values()
        parameters = [
            *(_parameter(name, _flag(each)) for name, each in declared.items()),
            *(each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in own),
            _parameter("out", out),
            _parameter("json", Json, default=False),
            _parameter("spec", Annotated[Path | None, _SPEC]),
            _parameter("save_spec", Annotated[Path | None, _SAVE_SPEC]),
        ]
        vars(command)["__signature__"] = inspect.Signature(parameters)
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return decorate


def _flag(setting: Declared) -> Any:
    """Values stay text here, since the setting checks them."""
    kind = {"switch": bool | None, "one": str | None, "several": list[str] | None}[setting.kind]
    names = "/".join(filter(None, (setting.flag, setting.off)))
    flag = option(setting.takes, setting.help, names, heading=setting.heading)
    flag.hidden = not setting.is_listed
    return Annotated[kind, flag]


def _parameter(name: str, annotation: Any, default: Any = None) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )
