"""Write commands.md from the command line's own help. Run it after changing a flag."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from evenhand.cli import app
from evenhand.cli.command import help_sections

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """\
# Command reference

`docs/render_commands.py` writes this page from the same text as `--help`.

Exit status is 0 when done, 1 when a `--fail-on` condition holds, 2 for bad input or usage, 3 for a
fault in Evenhand, and 130 when interrupted. Progress and warnings go to standard error. In a spec,
a setting has its flag's name, with underscores for dashes. Outputs, `--scorer` and files of data,
such as `--join`, are given with each run instead."""
SHARED_BY = 6


def commands(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


def table(rows: list[tuple[str, str]]) -> str:
    cells = [(f"`{name}`", meaning) for name, meaning in rows if meaning]
    lines = [" | ".join(cell.replace("|", r"\|") for cell in pair) for pair in cells]
    return "\n".join(f"| {line} |" for line in ["Name | Meaning", "--- | ---", *lines])


def page() -> str:
    found = dict(commands("evenhand", typer.main.get_command(app)))
    rows = {
        name: [row for section in help_sections(command.params).values() for row in section]
        for name, command in found.items()
    }
    every = [one for own in rows.values() for one in own if one[0].startswith("--")]
    shared = [one for one in dict.fromkeys(every) if every.count(one) >= SHARED_BY]
    blocks = [INTRODUCTION, "## Shared flags", table(shared)]
    for name, command in found.items():
        arguments = [usage for usage, _ in rows[name] if not usage.startswith("--")]
        blocks += [f"## {' '.join([name, *arguments])}", command.help]
        if own := [one for one in rows[name] if one not in shared and one[1]]:
            blocks.append(table(own))
        if also := [f"`{one[0].split()[0].rstrip(',')}`" for one in shared if one in rows[name]]:
            blocks.append(f"Shared flags: {', '.join(also)}.")
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
