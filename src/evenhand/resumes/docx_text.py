"""The visible text of a Word document: headers, body, tables, text boxes and footers."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby, pairwise
from typing import Any
from zipfile import ZipFile

from evenhand._extras import require
from evenhand.resumes.docx_sizes import Element, Sizes, W
from evenhand.resumes.reading_order import across, side_by_side
from evenhand.resumes.resume import Resume, TextLine
from evenhand.resumes.unreadable import UnreadableResume

MAX_UNPACKED_MEGABYTES = 100

_MARKS = {
    f"{W}tab": "\t",
    f"{W}ptab": "\t",
    f"{W}br": "\n",
    f"{W}cr": "\n",
    f"{W}noBreakHyphen": "-",
    f"{W}sym": "•",
}
# Word stores each text box twice, the second time as a fallback for old versions.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {_FALLBACK, f"{W}del", f"{W}moveFrom", f"{W}pPr"}
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_UNITS_IN_A_POINT = 12_700
_OLD_STYLE_PLACE = re.compile(r"margin-(left|top):(-?\d+(?:\.\d+)?)pt")
_COLUMNS_APART = 90


def docx_text(content: bytes) -> Resume:
    require("docx", "resumes")
    import docx

    try:
        _check_size(content)
        document = docx.Document(BytesIO(content))
        body = document.element.body
        sizes = Sizes(document.styles.element)
        headers, footers = (_margins(document, kind, sizes) for kind in ("header", "footer"))
        resume = Resume.of([*headers, *_lines(body, sizes), *footers], "docx")
    except UnreadableResume:
        raise
    # A damaged file can fail anywhere in the parser, with any kind of error.
    except Exception as error:
        raise UnreadableResume(
            "It is damaged, or is not a Word document. Ask for another copy."
        ) from error
    if body.find(f".//{W}altChunk") is not None:
        raise UnreadableResume("It embeds another document. Open it in Word and save it again.")
    if not resume.strip() and body.find(f".//{W}drawing") is not None:
        raise UnreadableResume("It holds only a picture or a scan. Ask for the original.")
    return resume


def _check_size(content: bytes) -> None:
    with ZipFile(BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > MAX_UNPACKED_MEGABYTES * 2**20:
        raise UnreadableResume(
            f"It is too large: the limit is {MAX_UNPACKED_MEGABYTES} MB unpacked. "
            "Ask for a smaller copy."
        )


def _margins(document: Any, kind: str, sizes: Sizes) -> list[TextLine]:
    """The lines of every header or footer, once each, with the first page's first."""
    references = sorted(
        document.element.iter(f"{W}{kind}Reference"),
        key=lambda reference: reference.get(f"{W}type") != "first",
    )
    parts = [document.part.related_parts[reference.rId] for reference in references]
    lines = (line for part in parts for line in _lines(part.element, sizes) if line.text)
    return list(dict.fromkeys(lines))


def _lines(element: Element, sizes: Sizes) -> Iterator[TextLine]:
    """Text boxes come before the first text that follows their anchors."""
    boxes: list[Element] = []
    for child in element:
        if child.tag == f"{W}p":
            lines = _paragraph(child, sizes, boxes)
        elif child.tag == f"{W}tr":
            lines = _row(child, sizes)
        else:
            lines = [] if child.tag in _UNSEEN else list(_lines(child, sizes))
        if boxes and any(line.text.strip() for line in lines):
            yield from _boxed(boxes, sizes)
            boxes.clear()
        yield from lines
    yield from _boxed(boxes, sizes)


def _row(row: Element, sizes: Sizes) -> list[TextLine]:
    """Short cells share a line, as a label and its value do. Long ones are columns of the page."""
    cells = [[line for line in _lines(cell, sizes) if line.text.strip()] for cell in row]
    if all(len(cell) <= 1 for cell in cells):
        return across([cell[0] for cell in cells if cell])
    return side_by_side(cells)


def _paragraph(paragraph: Element, sizes: Sizes, boxes: list[Element]) -> list[TextLine]:
    """A paragraph's own text. The text boxes anchored in it are added to `boxes`."""
    lines: list[list[TextLine]] = [[]]
    for text, size in _texts(paragraph, sizes, sizes.of_paragraph(paragraph), boxes):
        if text == "\n":
            lines.append([])
        elif lines[-1] and not (lines[-1][-1].text[-1:].isspace() or text[:1].isspace()):
            # The size of a word is that of its largest letter.
            last = lines[-1][-1]
            size = max(last.size, size) if any(map(str.isalnum, last.text)) else size
            lines[-1][-1] = TextLine(last.text + text, size)
        else:
            lines[-1].append(TextLine(text, size))
    return [line for pieces in lines for line in across(pieces, "") or [TextLine("")]]


def _texts(
    element: Element, sizes: Sizes, size: float, boxes: list[Element]
) -> Iterator[tuple[str, float]]:
    for child in element:
        if child.tag == f"{W}t" or child.tag in _MARKS:
            yield _MARKS.get(child.tag) or child.text or "", size
        elif child.tag == f"{W}txbxContent":
            boxes.append(child)
        elif child.tag not in _UNSEEN and not _is_hidden(child):
            stated = sizes.of_run(child) if child.tag == f"{W}r" else None
            yield from _texts(child, sizes, stated or size, boxes)


def _boxed(boxes: list[Element], sizes: Sizes) -> list[TextLine]:
    """Word keeps boxes in the order in which they were drawn, not that in which they are read."""
    places = {box: _place(box) for box in boxes}
    lefts = sorted(left for left, _ in places.values())
    edges = [b for a, b in pairwise(lefts) if b - a > _COLUMNS_APART]

    def column_of(box: Element) -> int:
        return sum(places[box][0] >= edge for edge in edges)

    ordered = sorted(boxes, key=lambda box: (column_of(box), places[box][1]))
    return side_by_side(
        [
            [
                line._replace(left=places[box][0], top=places[box][1])
                for box in column
                for line in _lines(box, sizes)
            ]
            for _, column in groupby(ordered, column_of)
        ]
    )


def _place(box: Element) -> tuple[float, float]:
    for shape in box.iterancestors():
        if shape.tag == f"{_DRAWING}anchor":
            left, top = (
                shape.findtext(f"{_DRAWING}position{axis}/{_DRAWING}posOffset") or 0
                for axis in "HV"
            )
            return float(left) / _UNITS_IN_A_POINT, float(top) / _UNITS_IN_A_POINT
        if margins := dict(_OLD_STYLE_PLACE.findall(shape.get("style", ""))):
            return float(margins.get("left", 0)), float(margins.get("top", 0))
    return 0.0, 0.0


def _is_hidden(run: Element) -> bool:
    vanish = run.find(f"{W}rPr/{W}vanish") if run.tag == f"{W}r" else None
    return vanish is not None and vanish.get(f"{W}val") not in ("0", "false", "off")
