"""Write reference/commands.md from the command line's own help. Run it after changing a flag."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from evenhand.cli import build_app
from evenhand.cli.command import help_sections

PAGE = Path(__file__).parent / "reference" / "commands.md"
INTRODUCTION = """\
# Commands

This page describes each flag once. To see just the flags of one command, add `--help` to it, as in
`evenhand audit --help`. A flag marked + can be given several times."""
SHARED_BY = 5


def commands(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


def bullets(rows: list[tuple[str, str]]) -> str:
    return "\n".join(
        f"- `{usage}`{'+' * meaning.endswith(' Repeatable.')} "
        + meaning.removesuffix(" Repeatable.")
        for usage, meaning in rows
    )


def page() -> str:
    found = dict(commands("evenhand", typer.main.get_command(build_app())))
    rows = {
        name: [row for section in help_sections(command.params).values() for row in section]
        for name, command in found.items()
    }
    every = [one for own in rows.values() for one in own if one[0].startswith("--")]
    shared = [one for one in dict.fromkeys(every) if every.count(one) >= SHARED_BY]
    blocks = [INTRODUCTION, "## Flags that many commands share", bullets(shared)]
    described = set(shared)
    for name, command in found.items():
        arguments = [usage for usage, _ in rows[name] if not usage.startswith("--")]
        blocks += [f"## {' '.join([name, *arguments])}", command.help]
        if new := [one for one in rows[name] if one not in described and one[1]]:
            blocks.append(bullets(new))
        earlier = [one for one in rows[name] if one in described and one in every]
        if also := [f"`{one[0].split()[0].rstrip(',')}`" for one in earlier if one not in shared]:
            blocks.append(f"As above: {', '.join(also)}.")
        described.update(new)
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
