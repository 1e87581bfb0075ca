"""List what a program can depend on. Run with a release's source, it writes that release's list."""

import dataclasses
import inspect
import tempfile
import typing
from pathlib import Path

import typer

import evenhand
from evenhand.cli import build_app
from evenhand.web.app import create_app
from evenhand.web.service import Config

FOLDER = Path(__file__).parent


def flags(name, command):
    yield f"command {name}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", inner)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield from (f"argument {name} {at}" for at in range(len(arguments)))
    for each in (each for each in command.params if each not in arguments):
        for flag in (*each.opts, *each.secondary_opts):
            yield f"{'switch' if each.is_flag else 'flag'} {name} {flag}"
            yield from [f"repeatable {name} {flag}"] * each.multiple


def python(name, thing):
    yield f"name {name}"
    if inspect.isclass(thing):
        ours = [base for base in thing.__mro__ if base.__module__.startswith("evenhand")]
        for member in {m for base in ours for m in vars(base) if not m.startswith(("_", "model_"))}:
            yield from python(f"{name}.{member}", getattr(thing, member))
    elif inspect.isroutine(thing):
        for at, each in enumerate(inspect.signature(thing).parameters.values()):
            yield f"keyword {name} {each.name}"
            yield from [f"position {name} {at} {each.name}"] * (each.kind < each.KEYWORD_ONLY)


def json_keys(place, hint, above=()):
    if dataclasses.is_dataclass(hint) and hint not in above:
        for field in dataclasses.fields(hint):
            if not field.name.startswith("_"):
                yield f"key {place}.{field.name}"
                inner = typing.get_type_hints(hint)[field.name]
                yield from json_keys(f"{place}.{field.name}", inner, (*above, hint))
    for inner in typing.get_args(hint):
        yield from json_keys(place, inner, above)


def api_keys(place, schema, named, above=()):
    """By their place in a request or a reply, since a shape's own name is no promise."""
    if isinstance(schema, list):
        for inner in schema:
            yield from api_keys(place, inner, named, above)
    elif isinstance(schema, dict):
        if (name := schema.get("$ref")) and name not in above:
            yield from api_keys(place, named[name.rpartition("/")[2]], named, (*above, name))
        for key, inner in schema.items():
            if key != "properties":
                yield from api_keys(place, inner, named, above)
        for key, inner in schema.get("properties", {}).items():
            yield f"{place}.{key}"
            # A whole audit is listed once, as a result.
            yield from api_keys(f"{place}.{key}", inner, named, above) if key != "tables" else ()


def routes():
    with tempfile.TemporaryDirectory() as folder:
        service = create_app(Config(database=f"{folder}/db", uploads=folder, models=[]))
        described = service.openapi()
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            yield (route := f"route {method} {path}")
            yield from (f"{route} ?{each['name']}" for each in operation.get("parameters", ()))
            for part in ("requestBody", "responses"):
                shapes = described["components"]["schemas"]
                yield from api_keys(f"{route} {part}", operation.get(part), shapes)


def surface():
    found = {*flags("evenhand", typer.main.get_command(build_app())), *routes()}
    found |= {
        f"setting {field.alias or name}" for name, field in evenhand.Spec.model_fields.items()
    }
    for name in evenhand.__all__:
        found |= set(python(name, getattr(evenhand, name)))
    for path in FOLDER.glob("format-*/result-*.json"):
        result = evenhand.load_result(path)
        # Each step and second look holds the same tables again.
        keys = json_keys(result.kind, type(result))
        found |= {
            key
            for key in keys
            if "with_larger_reference." not in key and "stages.tables." not in key
        }
    return found


if __name__ == "__main__":
    (FOLDER / "released.txt").write_text("\n".join(sorted(surface())) + "\n", encoding="utf-8")
