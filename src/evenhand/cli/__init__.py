"""The command line: arguments and exit statuses. The work is done by the library."""

import atexit
import gc
import sys
from copy import copy
from typing import Annotated

import typer

from evenhand._version import __version__
from evenhand.cli import (
    admin,
    audit,
    cutoffs,
    demo,
    explain,
    gap,
    models,
    probe,
    resumes,
    serve,
    simulate,
)
from evenhand.cli.command import Command, with_files_matched
from evenhand.cli.running import exit_statuses

app = typer.Typer(
    help="Audit automated decisions about people. Start with: evenhand audit FILE",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(audit.audit)
app.command()(gap.gap)
app.command()(cutoffs.cutoffs)
app.command()(explain.explain)
app.command()(models.compare)
app.command()(models.train)
app.command()(models.predict)
app.command()(models.reasons)
app.command()(serve.serve)
app.command()(simulate.simulate)
app.command()(demo.demo)
app.add_typer(probe.app, name="probe")
app.add_typer(resumes.app, name="resumes")
app.add_typer(admin.app, name="admin")
for group in (app, probe.app, resumes.app, admin.app):
    for command in group.registered_commands:
        # In a list of commands, Typer would cut each summary off at the end of the line.
        command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
        command.cls = Command


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"evenhand {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass


def _narrowed_to(name: str) -> typer.Typer:
    """Typer builds the flags of every command that it has, which takes longer than a small file."""
    narrowed = copy(app)
    commands = [c for c in app.registered_commands if c.callback and c.callback.__name__ == name]
    if commands:
        narrowed.registered_commands, narrowed.registered_groups = commands, []
    return narrowed


def main() -> None:
    # At the default of 700, collecting garbage during imports takes a tenth of a small audit.
    gc.set_threshold(100_000)
    # So does the last collection, of memory that the system is about to take back anyway.
    atexit.register(gc.freeze)
    with exit_statuses():
        # Typer would also rewrite values such as 50%% or ~A, and open a1.csv for a[1].csv.
        given = with_files_matched(sys.argv[1:]) if sys.platform == "win32" else None
        named = _narrowed_to("".join(sys.argv[1:2]))
        named(given, prog_name="evenhand", windows_expand_args=False)
