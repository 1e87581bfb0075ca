"""A document as a PDF. The Typst template is fixed and gets the text as data, never as markup."""

import json
from importlib.resources import files
from typing import Any

import typst

from evenhand.report import palette, pdf_fonts
from evenhand.report.cells import level_word, printable
from evenhand.report.charts import svg_files
from evenhand.report.document import Block, Bullets, Document, Facts, Findings, Paragraph, Table
from evenhand.report.pdf_tables import SIZES, table_data

# In points. A chart cannot break across pages, so a tall one would leave a wide gap before it.
_TALLEST_PANEL = 330
_NO_FONT = (
    "Some characters appear as boxes, because the computer that made this PDF has no font for "
    "them. Install one and save it again, or read the HTML report or the workbook."
)


def to_pdf(document: Document) -> bytes:
    report = _printable(
        {
            "title": document.title,
            "subtitle": document.subtitle,
            "sections": [
                {
                    "title": section.title,
                    "blocks": [_block(block) for block in section.blocks],
                    "ends-page": section.ends_page,
                }
                for section in document.sections
                if section.blocks
            ],
        }
    )
    text = json.dumps(report, ensure_ascii=False)
    inputs = {
        "report": text,
        "look": json.dumps(_look()),
        "warning": _NO_FONT if pdf_fonts.undrawable(text) else "",
    }
    template = files("evenhand.report").joinpath("templates", "report.typ").read_bytes()
    pdf = typst.Compiler(template, font_paths=pdf_fonts.available(), sys_inputs=inputs).compile()
    assert isinstance(pdf, bytes)
    return pdf


def _block(block: Block) -> dict[str, Any]:
    match block:
        case Paragraph():
            return {"kind": "paragraph", "text": block.text}
        case Bullets():
            return {"kind": "bullets", "items": block.items}
        case Findings():
            return {"kind": "findings", "items": [(it.level, it.text) for it in block.items]}
        case Facts():
            return {"kind": "facts", "items": block.items}
        case Table():
            return {"kind": "table", **table_data(block)}
        case _:
            panels = list(svg_files(block, "pdf", _TALLEST_PANEL))
            return {"kind": "chart", "caption": block.caption, "panels": panels}


def _look() -> dict[str, Any]:
    levels = {
        level: {
            "word": level_word(level),
            "tone": tone,
            "tint": palette.TINTS.get(level, palette.PLAIN_TINT),
        }
        for level, tone in palette.TONES.items()
    }
    inks = {"ink": palette.INK, "muted": palette.MUTED, "rule": palette.RULE}
    return {"sizes": SIZES, "levels": levels, **inks}


def _printable(data: Any) -> Any:
    match data:
        case str():
            return printable(data)
        case dict():
            # A chart's labels were seen to as it was drawn, and its SVG must not be cut.
            return {key: own if key == "panels" else _printable(own) for key, own in data.items()}
        case list() | tuple():
            return [_printable(item) for item in data]
        case _:
            return data
