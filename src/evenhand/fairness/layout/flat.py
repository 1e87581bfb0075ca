"""An audit as one flat table, with a row for each group, stratum, step, period and subgroup."""

from collections.abc import Iterator
from typing import Any

from evenhand.fairness.figures import AuditFigures
from evenhand.fairness.layout.groups import UNKNOWN_GROUP
from evenhand.fairness.parts import Period
from evenhand.fairness.records import AuditTable, GroupResult, Step
from evenhand.people.counts.totals import SUPPRESSED
from evenhand.results import to_plain

Row = dict[str, Any]

# Present in every audit, so that a script can count on the columns.
_ALWAYS = {"shortfall": {"pooled": None, "parity": None}, "people_needed": None}


def records(result: AuditFigures) -> dict[str, list[Any]]:
    rows = list(_of_tables(result))
    for step in result.stages or ():
        rows += [{**row, "step": step.name} for row in _of_tables(step)]
    for period in result.periods or ():
        rows += [{**row, "period": period.period} for row in _of_tables(period)]
    for hidden in result.suppressed or ():
        rows.append({"table": "(suppressed)", "group": hidden.name, "reason": SUPPRESSED})
    for found in result.subgroups or ():
        rows.append({"table": "(scan)", "group": found.name, **_flat(to_plain(found), "where")})
    names = list(dict.fromkeys(name for row in rows for name in row))
    names.sort(key=lambda name: name not in ("table", "step", "period", "stratum"))
    return {name: [row.get(name) for row in rows] for name in names}


def _of_tables(part: AuditFigures | Step | Period) -> Iterator[Row]:
    for table in part.tables:
        yield from _rows(table)
    for table in part.with_larger_reference or ():
        yield from ({**row, "table": f"{table.name} (larger reference)"} for row in _rows(table))


def _rows(table: AuditTable) -> Iterator[Row]:
    def start(group: tuple[str, ...], reference: tuple[str, ...] | None) -> Row:
        names = {"group": ", ".join(group), "reference": ", ".join(reference or ()) or None}
        return {"table": table.name, **names}

    gaps = [
        (d.name, {gap.group: gap for gap in d.gaps}) for d in table.definitions if d.uses_outcome
    ]
    for group in table.groups:
        row = start(group.group, table.reference) | _figures(group)
        for name, of_group in gaps:
            if gap := of_group.get(group.group):
                row |= _flat({name: to_plain(gap.estimate) | {"verdict": gap.verdict}})
        yield row
    if table.unknown:
        counts = {"n": table.unknown, "selected": table.unknown_selected}
        rate = _flat({"selection_rate": to_plain(table.unknown_rate)})
        yield start((UNKNOWN_GROUP,), None) | counts | rate
    for stratum in table.strata.listed if table.strata else ():
        for member in stratum.groups:
            place = {"stratum": ", ".join(stratum.stratum)}
            yield start(member.group, stratum.reference) | _flat(to_plain(member), "group") | place


def _figures(group: GroupResult) -> Row:
    fields = to_plain(group)
    reasons = "; ".join(dict.fromkeys(_reasons(fields))) or None
    fields |= {key: empty for key, empty in _ALWAYS.items() if fields.get(key) is None}
    first = {"n": group.n, "selected": group.selected, **fields.pop("rates")}
    return _flat(first | fields, "group") | {"reason": reasons}


def _flat(fields: Row, skipped: str = "", prefix: str = "") -> Row:
    """Nested keys joined by underscores. An estimate's value takes the estimate's own name."""
    flat: Row = {}
    for key, value in fields.items():
        if key in (skipped, "reason") or isinstance(value, list):
            continue
        if isinstance(value, dict):
            flat |= _flat(value, prefix=f"{prefix}{key}_")
        else:
            flat[prefix[:-1] if key == "value" else prefix + key] = value
    return flat


def _reasons(fields: Row) -> Iterator[str]:
    for key, value in fields.items():
        if key == "reason":
            yield value
        elif isinstance(value, dict):
            yield from _reasons(value)
