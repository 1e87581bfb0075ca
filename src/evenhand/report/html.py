"""A document as HTML that needs no script, no network and no other file."""

from functools import cache
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evenhand.report import cells
from evenhand.report.document import Chart, Document, Table

# What fits across a printed page, in the rough characters that `_printed_parts` counts.
_PAGE_WIDTH = 112
_LABEL_WIDTH = 16


def to_page(document: Document) -> str:
    return _render("page.html", document)


def to_fragment(document: Document) -> str:
    """The report for embedding in a notebook: every style rule is scoped to its own element."""
    return _render("fragment.html", document)


def to_body(document: Document) -> str:
    """Only the sections, for a page that has the report's style rules already."""
    return _render("body.html", document)


def _render(template: str, document: Document) -> str:
    numbers = count(1)

    def panels(chart: Chart, phone: bool = False) -> list[Markup]:
        from evenhand.report.charts import phone_svg, svg_panels

        draw = phone_svg if phone else svg_panels
        return [Markup(svg) for svg in draw(chart, salt=str(next(numbers)))]

    sections = [section for section in document.sections if section.blocks]
    page = _environment().get_template(template)
    return page.render(document=document, sections=sections, panels=panels)


def _printed_parts(table: Table, shown: cells.ShownTable) -> list[list[int]]:
    """Paper cannot scroll, so a table too wide for it continues in a second one."""
    widths = []
    for place, column in enumerate(table.columns):
        needs = [len(word) for word in column.title.split()]
        for row in shown.rows:
            needs += [min(len(row[place].text), _LABEL_WIDTH), len(row[place].interval) * 4 // 5]
        widths.append(max(needs, default=0) + (5 if column.style == "verdict" else 2))
    return cells.column_sets(table, widths, _PAGE_WIDTH)


def _printable(value: object) -> object:
    return value if isinstance(value, Markup) else cells.printable(str(value))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("evenhand.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        kind=lambda block: type(block).__name__,
        shown=cells.shown,
        is_figure=cells.is_figure,
        label_count=cells.label_count,
        level_word=cells.level_word,
        printed_parts=_printed_parts,
    )
    return environment
