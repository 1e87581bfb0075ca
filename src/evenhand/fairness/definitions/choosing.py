"""The definitions of fairness that a user names, for `--fail-on` to count."""

import re
from collections.abc import Sequence

from evenhand.errors import SpecError, did_you_mean, listing, quoted
from evenhand.fairness.definitions.catalog import DEFINITIONS
from evenhand.fairness.records import AuditTable, Definition

# What the literature also calls some of them.
_OTHER_NAMES = {
    "predictive_parity": "ppv_parity",
    "predictive_equality": "false_positive_rate_parity",
}


def definition_name(typed: str) -> str:
    """A definition's own name, whatever the case, dashes and spaces."""
    names = [row.name for row in DEFINITIONS]
    known = {_squeezed(name): name for name in names}
    known |= {_squeezed(row.title): row.name for row in DEFINITIONS}
    known |= {_squeezed(other): name for other, name in _OTHER_NAMES.items()}
    if _squeezed(typed) not in known:
        raise SpecError(
            f"--definition cannot be {quoted(typed)}.{did_you_mean(typed, names)} Choose from "
            f"{listing(names, most=len(names))}."
        )
    return known[_squeezed(typed)]


def chosen_definitions(
    tables: Sequence[AuditTable], typed: Sequence[str]
) -> list[tuple[AuditTable, Definition]]:
    names = set(map(definition_name, typed))
    chosen = [(table, d) for table in tables for d in table.definitions if d.name in names]
    for table, definition in chosen:
        if definition.lacks:
            usable = [d.name for d in table.definitions if not d.lacks]
            raise SpecError(
                f"--definition {definition.name} needs "
                f"{' and '.join(f'--{role}' for role in definition.lacks)}. Add that, or choose "
                f"from {listing(usable, most=len(usable))}."
            )
    return chosen


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
