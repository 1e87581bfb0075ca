"""What every command checks in its arguments, and how it lays out its help."""

import re
from collections import Counter
from glob import glob
from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperOption

from evenhand.cli.running import tell
from evenhand.errors import quoted
from evenhand.settings.base import EVERYDAY, HEADINGS

_FILE_PATTERN = re.compile(r"[*?].*\.\w+$|[\\/].*[*?]")


def with_files_matched(arguments: list[str]) -> list[str]:
    """Windows' shells leave a pattern such as *.csv to the program. No file there has * or ?."""
    words = []
    for given in arguments:
        word = str(Path.home() / given[2:]) if given.startswith(("~/", "~\\")) else given
        pattern = word.replace("[", "[[]") if _FILE_PATTERN.search(word) else ""
        words += sorted(glob(pattern, recursive=True)) or [word]  # noqa: PTH207 (can be absolute)
    return words


class Command(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        for heading, rows in help_sections(self.get_params(ctx)).items():
            with formatter.section(heading):
                formatter.write_dl(rows)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Warn of a flag that takes one value and was given several, of which the last is used."""
        values, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter(given).items():
            if times == 1 or not isinstance(flag, TyperOption) or flag.multiple:
                continue
            value = values[flag.name or ""]
            if not flag.is_flag:
                used = quoted(value)
            elif flag.secondary_opts:
                used = (flag.opts if value else flag.secondary_opts)[0]
            else:
                continue
            tell(
                f"Warning: {'/'.join([*flag.opts, *flag.secondary_opts])} takes one value and was "
                f"given {times} times. Only the last, {used}, is used."
            )
        return super().parse_args(ctx, args)


def help_sections(parameters: list[Any]) -> dict[str, list[tuple[str, str]]]:
    """Each parameter's usage and meaning, under its heading. The reference page has the same."""
    sections: dict[str, list[tuple[str, str]]] = {name: [] for name in ("Arguments", *HEADINGS)}
    for each in parameters:
        if each.hidden:
            continue
        meaning = each.help or ""
        if each.param_type_name == "argument":
            sections["Arguments"].append((each.metavar, meaning))
            continue
        if each.default not in (None, False, 0) and "default" not in meaning:
            meaning += f" The default is {each.default}."
        usage = f"{', '.join([*each.opts, *each.secondary_opts])} {each.metavar or ''}"
        sections[getattr(each, "rich_help_panel", None) or EVERYDAY].append(
            (usage.strip(), meaning)
        )
    return {heading: rows for heading, rows in sections.items() if rows}
