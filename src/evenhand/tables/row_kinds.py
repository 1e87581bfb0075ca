"""Tell rows of data from the empty rows, totals, notes and repeated headers among them."""

import re
from collections import Counter
from collections.abc import Sequence

from evenhand.tables.numerals import looks_numeric
from evenhand.tables.source import Field, Row, Source
from evenhand.tables.spellings import RACES, standard_name
from evenhand.tables.sql import SPACE, is_number, literal, matches, one_of, removed

DATA, EMPTY, TOTAL, NOTE, HEADING, BLANK_WEIGHT, BAD_WEIGHT = range(7)
REASONS = {
    TOTAL: "total row",
    NOTE: "note row",
    HEADING: "repeated header",
    BLANK_WEIGHT: "blank count",
}

# The patterns read a whole row, whose cells are trimmed and each end in this character.
_END = "\x1f"
_ANY = f"[^{_END}]"
_TOTAL = (
    r"(?:(?:grand|sub|overall)[ _-]?)?totals?|totale|totaal|total g[eé]n[eé]ral|sous-total"
    r"|gesamt(?:summe|ergebnis)?|(?:zwischen)?summe"
)
_STATISTIC = "sum|average|avg|mean|median|count|overall"
_COUNTED = "for|of|all|applica[a-z]+|candidates|employees|people|hires|rows|records|count|number"
_LABEL = (
    f"[*= ]*(?:(?:{_TOTAL})[*:= ]*|{_ANY}* (?:sub-?)?total:?"
    f"|(?:{_TOTAL})(?: ?[-:(=]| [0-9]| (?:{_COUNTED})\\b){_ANY}*)"
)
# Ignoring case over so many letters would make the pattern slow to compile.
_NO_LETTERS = f"(?-i:[^A-Za-z\u00b5\u00c0-\u1fff\u3040-\ud7ff{_END}]*)"
_FIGURE = f"(?:{_NO_LETTERS}|all|n/?a|{_TOTAL}|=[a-z]+\\({_ANY}*|[0-9][0-9,. ]* [a-z]+){_END}"
_TOTAL_ROW = (
    f"(?i)(?:{_END}*{_LABEL}{_END}(?:{_FIGURE})*"
    # "Average" can be a rating and "Sum" a surname, but then the row has no holes.
    f"|{_END}*(?:{_STATISTIC}):?{_END}(?:{_FIGURE})*{_END}(?:{_FIGURE})*"
    # A subtotal follows the name of what it adds up, and leaves the next cell empty.
    f"|(?:{_ANY}*{_END}){{1,2}}(?:{_TOTAL}):?{_END}{_END}(?:{_FIGURE})*"
    f"|{_END}*(?:{_TOTAL}) {_ANY}*{_END}{_END}{_END}(?:{_FIGURE})*)"
)
# A table of counts has margins, such as "Female, Total, 557".
_MARGIN_ROW = f"(?i)(?:{_ANY}*{_END})*(?:{_TOTAL}):?{_END}(?:{_ANY}*{_END})*"
_ALL = (
    r"(?i) *\(?(?:overall|all(?: (?:applicants|candidates|employees|people|groups|categories|races"
    r"|ethnicities|genders|sexes|ages|jobs|departments|locations|sites))?)\)? *"
)
_NOTE_WORDS = (
    "generated|exported|printed|created|prepared|downloaded|run (?:on|by|date)|confidential"
    "|copyright|end of|page [0-9]|source|notes?|report|filters?|internal use"
)
_NOTE = (
    f"(?:[#*©`\x1a]{_ANY}*|[-=_]{{3}}[-=_ ]*|{_ANY}*(?:\\b(?:{_NOTE_WORDS})\\b|: ){_ANY}*"
    f"|\\(?[0-9][0-9,.]* (?:rows?|records?|results?)\\b{_ANY}*|(?:[^ {_END}]+ +){{7}}{_ANY}*)"
)
_NOTE_ROW = (
    f"(?i)(?:{_END}*{_NOTE}{_END}{_END}+|{_END}*{_ANY}*[a-z]:{_END}{_ANY}*{_END}{_END}+"
    f"|(?:{_NOTE_WORDS})(?: [a-z]+)?:? {_ANY}*[0-9]{_ANY}*{_END}{_ANY}*{_END}{_END}{_END}+)"
)
# Compiling these takes a while, so `re` does it on first use.
_ASIDE = f"{_TOTAL_ROW}|{_NOTE_ROW[4:]}"
_TOTAL_LABEL = (
    f"(?i){_LABEL}|{_ALL[4:]}|{_ANY}* totals|sum|everyone|everybody|combined|aggregate"
    "|(?:company|organization|firm|agency)[ -]?wide"
)
_COMMON_VALUES = 24
_LONGEST_LABEL = 300


def is_aside(row: Row) -> bool:
    """Whether a row, padded to the table's width, is a total or a note."""
    cells = [(cell or "").strip()[:_LONGEST_LABEL] for cell in row]
    return bool(re.fullmatch(_ASIDE, _END.join(cells) + _END))


def is_total_label(text: str | None) -> bool:
    """Whether a label in a table of counts names a total, as `Overall_totals` or `All` does."""
    return bool(re.fullmatch(_TOTAL_LABEL, (text or "")[:_LONGEST_LABEL].replace("_", " ").strip()))


def row_kind_sql(source: Source, sample: Sequence[Row], *, weighted: bool) -> str:
    """SQL for the kind of each row: DATA, EMPTY, TOTAL, NOTE or HEADING."""
    if not source.may_have_totals:
        return str(DATA)
    cells = ", ".join(f"{field.text}, chr(31)" for field in source.fields)
    gap = r"[\s\pZ\x{200b}\x{feff}]*"
    row = f"regexp_replace(concat({cells}), '{gap}(^|\\x1f){gap}', '\\1', 'g')"
    # Files joined end to end keep their byte-order marks, which hide the quotes after them.
    squeezed = removed(f"concat({cells})", f'[{SPACE}"]')
    headings = {re.sub(r'[\s"]', "", "".join(filter(None, above))) for above in source.headings}
    repeated = one_of(squeezed, sorted(headings - {""}))
    margins = [matches(row, _MARGIN_ROW), *_margins_called_all(source, sample)]
    margin = f"WHEN {' OR '.join(margins)} THEN {TOTAL}" if weighted else ""
    return (
        f"CASE {margin} WHEN {_plainly_data(source, sample)} THEN {DATA} "
        f"WHEN {squeezed} = '' THEN {EMPTY} "
        f"WHEN {repeated} THEN {HEADING} "
        f"WHEN {matches(row, _TOTAL_ROW)} THEN {TOTAL} "
        f"{_groups_like_notes(source, sample)}"
        f"WHEN {matches(row, _NOTE_ROW)} THEN {NOTE} ELSE {DATA} END"
    )


def _groups_like_notes(source: Source, sample: Sequence[Row]) -> str:
    """A race with a long name and no figures beside it is a row of data, not a footnote."""
    cells = {(at, cell) for row in filter(is_aside, sample) for at, cell in enumerate(row) if cell}
    return "".join(
        f"WHEN {source.fields[at].text} = {literal(cell)} THEN {DATA} "
        for at, cell in sorted(cells)
        if standard_name(cell) in RACES
    )


def _margins_called_all(source: Source, sample: Sequence[Row]) -> list[str]:
    """Pivot tables call a margin "All". A column that says nothing else only names a filter."""
    return [
        matches(field.text, _ALL)
        for at, field in enumerate(source.fields)
        if any(row[at] and not re.fullmatch(_ALL, row[at] or "") for row in sample)
    ]


def _plainly_data(source: Source, sample: Sequence[Row]) -> str:
    """A cheap test that spares nearly every row the patterns.

    An aside has nothing like "Female" to the right of its label, nor an ordinary value in both
    of its first two cells.
    """
    rows = [row for row in sample if not is_aside(row)]
    titles = {(cell or "").strip() for heading in source.headings for cell in heading}
    filled = [index for index in range(len(source.fields)) if any(row[index] for row in rows)][:40]
    common = {index: _common_labels([row[index] for row in rows], titles) for index in filled}
    witnesses = sorted(filled[1:], key=lambda index: (-common[index].total(), len(common[index])))
    tests = [
        _is_any(source.fields[index], common[index]) for index in witnesses[:2] if common[index]
    ]
    leading = [
        _is_any(source.fields[index], common[index])
        if common[index].total() * 2 > len(rows)
        else _is_figure(source.fields[index])
        for index in filled[:2]
    ]
    # Nested, because the engine evaluates a CASE in order and an OR as it sees fit.
    branches = [f"WHEN {test} THEN TRUE" for test in [*tests, " AND ".join(leading) or "FALSE"]]
    return f"(CASE {' '.join(branches)} ELSE FALSE END)"


def _common_labels(values: Sequence[str | None], titles: set[str]) -> Counter[str]:
    labels = Counter(
        {
            value: times
            for value, times in Counter(values).items()
            if value
            and times > 1
            and value.strip() not in titles
            and not looks_numeric(value)
            and not is_aside(["Total", value])
        }
    )
    return Counter(dict(labels.most_common(_COMMON_VALUES)))


def _is_any(field: Field, labels: Counter[str]) -> str:
    return f"({' OR '.join(f'{field.text} = {literal(label)}' for label in labels)})"


def _is_figure(field: Field) -> str:
    if field.is_numeric:
        return is_number(f"CAST({field.sql} AS DOUBLE)")
    return f"TRY_CAST({field.text} AS DOUBLE) IS NOT NULL"
