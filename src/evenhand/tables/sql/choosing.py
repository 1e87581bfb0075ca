"""The SQL that sets rows beside each other: those of one id or cluster, or those in order."""

from collections.abc import Mapping, Sequence

from evenhand.tables.row_kinds import DATA
from evenhand.tables.sql import is_number
from evenhand.tables.sql.counts import Scan, id_sql, is_weight
from evenhand.tables.table import Choice, Formula

_PLACE_BITS = 36
_BIGINT_BITS = 62


def _data(scan: Scan) -> str:
    return f"FROM {scan.relation} WHERE {scan.row_kind} = {DATA} AND {scan.condition}"


def _place(scan: Scan) -> str:
    return f"(place + {scan.part << _PLACE_BITS})"


def _person(scan: Scan, choice: Choice) -> str:
    """A row with no id is a person of its own."""
    return f"coalesce({id_sql(scan, choice.ids)}, -1 - {_place(scan)})"


def places_query(scans: Sequence[Scan]) -> str:
    return " UNION ALL ".join(f"SELECT {_place(scan)} AS place {_data(scan)}" for scan in scans)


def winners_query(scans: Sequence[Scan], choice: Choice, spans: Mapping[str, str]) -> str:
    """For each id, the `winner` among its places, and the ends of each span (name to SQL name).

    The ranks and the place are packed into one number, so every aggregate is of a fixed size and
    the engine can spill it to disk.
    """
    bits = _PLACE_BITS + len(scans).bit_length()
    is_long = bits + sum(rank.bits for rank in choice.ranks) > _BIGINT_BITS
    mask, pieces = 2**bits - 1, []
    for scan in scans:
        order = f"CAST(0 AS {'HUGEINT' if is_long else 'BIGINT'})"
        for rank in choice.ranks:
            order = f"({order} * {2**rank.bits} + {rank.value(scan)})"
        place = f"({mask} - {_place(scan)})" if choice.earliest else _place(scan)
        values = [f"{choice.spans[name](scan)} AS {sql}" for name, sql in spans.items()]
        values += [f"{_person(scan, choice)} AS person"]
        values += [f"{order} * {2**bits} + {place} AS standing"]
        pieces.append(f"SELECT {', '.join(values)} {_data(scan)}")
    winner = f"CAST(max(standing) & {mask} AS BIGINT)"
    ends = [f"{end}({sql}) AS {sql}_{end}" for sql in spans.values() for end in ("min", "max")]
    shown = [f"{f'{mask} - {winner}' if choice.earliest else winner} AS winner", *ends]
    return f"SELECT {', '.join(shown)} FROM ({' UNION ALL '.join(pieces)}) GROUP BY person"


def joined_to_winners(scan: Scan, winners: str) -> str:
    return f"(SELECT * FROM {scan.relation} JOIN {winners} ON winner = {_place(scan)})"


def winners_in_place(scan: Scan, choice: Choice, spans: Mapping[str, str]) -> str:
    """The same rows in one reading, for an engine whose rows may not keep their places."""
    window = f"PARTITION BY {_person(scan, choice)}"
    order = [f"{rank.value(scan)} DESC" for rank in choice.ranks]
    order.append("place" if choice.earliest else "place DESC")
    values = [f"row_number() OVER ({window} ORDER BY {', '.join(order)}) AS standing"]
    values += [
        f"{end}({choice.spans[name](scan)}) OVER ({window}) AS {sql}_{end}"
        for name, sql in spans.items()
        for end in ("min", "max")
    ]
    return f"(SELECT * FROM (SELECT *, {', '.join(values)} {_data(scan)}) WHERE standing = 1)"


def cut_points_query(
    scans: Sequence[Scan],
    column: str,
    within: str,
    weight: str | None,
    rank: int | None,
    descending: bool,
) -> str:
    """The fields of a `CutPoint`, after the number in `within`."""
    pieces = []
    for scan in scans:
        people = "1"
        if weight:
            people = f"CASE WHEN {is_weight(scan.number(weight))} THEN {scan.number(weight)} END"
        pieces.append(
            f"SELECT {scan.number(within)} AS pool, {scan.number(column)} AS x, {people} AS people "
            f"{_data(scan)}"
        )
    levels = (
        f"SELECT pool, x, sum(people) AS tied FROM ({' UNION ALL '.join(pieces)}) "
        f"WHERE {is_number('x')} AND people > 0 GROUP BY pool, x"
    )
    order = f"ORDER BY x {'DESC' if descending else 'ASC'} ROWS UNBOUNDED PRECEDING"
    target = "everyone / 2" if rank is None else f"least({rank}, everyone)"
    return (
        "SELECT pool, x, tied, reached, everyone FROM (SELECT *, "
        f"sum(tied) OVER (PARTITION BY pool {order}) AS reached, "
        f"sum(tied) OVER (PARTITION BY pool) AS everyone FROM ({levels})) "
        f"WHERE reached >= {target} AND reached - tied < {target}"
    )


def powers_query(
    scans: Sequence[Scan], formulas: Sequence[Formula], unit: str | None, weight: str | None
) -> str:
    """The fields of `Powers` for each formula in turn."""
    names = [f"x{at}" for at in range(len(formulas))]
    pieces = []
    for scan in scans:
        values = [
            f"{formula(scan)} AS {name}" for formula, name in zip(formulas, names, strict=True)
        ]
        values.append(f"{scan.number(weight) if weight else 1} AS times")
        values += [f"{scan.field(unit).sql} AS unit"] if unit else []
        pieces.append(f"SELECT {', '.join(values)} {_data(scan)}")
    rows = " UNION ALL ".join(pieces)
    if unit:
        totals = ", ".join(f"sum(times * {name}) AS {name}" for name in names)
        rows = (
            f"SELECT {totals}, 1 AS times FROM ({rows}) WHERE unit IS NOT NULL GROUP BY unit "
            f"UNION ALL SELECT {', '.join(names)}, times FROM ({rows}) WHERE unit IS NULL"
        )
    # The brackets let an engine work out each square once.
    times = "times * " if weight else ""
    sums = (
        f"sum({times}{x}), sum({times}({x} * {x})), sum({times}({x} * {x}) * ({x} * {x})), "
        f"max({x} * {x})"
        for x in names
    )
    return f"SELECT {', '.join(sums)} FROM ({rows})"
