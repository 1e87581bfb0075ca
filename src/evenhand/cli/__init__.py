"""The command line: arguments and exit statuses. The work is done by the library."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Annotated

import typer

from evenhand._version import __version__
from evenhand.cli.running import exit_statuses

# Each command's module, in the order of help. A group of commands is its module's `app`.
_HOMES = {
    **{name: name for name in ("audit", "gap", "cutoffs", "explain")},
    **dict.fromkeys(("compare", "train", "predict", "reasons"), "models"),
    **{name: name for name in ("serve", "simulate", "demo", "probe", "resumes", "admin")},
}


def build_app(asked: str = "") -> typer.Typer:
    """With only the command `asked` for, since loading them all takes longer than a small file."""
    from evenhand.cli.command import Command

    app = typer.Typer(
        help="Audit automated decisions about people. Start with: evenhand audit FILE",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    groups = [app]
    for name in [asked] if asked in _HOMES else _HOMES:
        module = import_module(f"evenhand.cli.{_HOMES[name]}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
            groups.append(module.app)
        else:
            app.command()(getattr(module, name))
    for group in groups:
        for command in group.registered_commands:
            # In a list of commands, Typer would cut each summary off at the end of the line.
            command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
            command.cls = Command
    return app


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"evenhand {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass


def main() -> None:
    # At the default of 700, collecting garbage during imports takes a tenth of a small audit.
    gc.set_threshold(300_000)
    # So does the last collection, of memory that the system is about to take back anyway.
    atexit.register(gc.freeze)
    with exit_statuses():
        from evenhand.cli.command import with_files_matched

        # Typer would also rewrite values such as 50%% or ~A, and open a1.csv for a[1].csv.
        given = with_files_matched(sys.argv[1:]) if sys.platform == "win32" else None
        app = build_app("".join(sys.argv[1:2]))
        app(given, prog_name="evenhand", windows_expand_args=False)
