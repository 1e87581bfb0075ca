"""What every command checks in its arguments."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption

from evenhand.cli.running import tell
from evenhand.errors import quoted


class Command(TyperCommand):
    """Warns of a flag that takes one value and was given several, of which the last is used."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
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
