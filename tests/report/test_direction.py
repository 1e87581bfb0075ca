"""A label cannot reorder the sentence around it, in any format."""

import io
import zipfile

import pytest

from evenhand.report import document as d
from evenhand.report.direction import in_order
from evenhand.report.saving import DOCUMENT_WRITERS


@pytest.mark.parametrize("kind", [".html", ".md", ".xlsx"])
def test_controls_of_direction_are_spelled_out(kind):
    controls = "\u202e\u202b\u2067\u2068\u200f\u061c"
    table = d.Table(controls, (d.Column(controls),), ((controls,),), controls)
    section = d.Section(controls, (d.Paragraph(f"Team {controls} passed 12 of 30."), table))
    written = DOCUMENT_WRITERS[kind](d.Document(controls, controls, (section,)))
    if kind == ".xlsx":
        written = zipfile.ZipFile(io.BytesIO(written)).read("xl/sharedStrings.xml")
    assert "u202e" in written.decode()
    assert set(controls).isdisjoint(written.decode())


def test_a_figure_stays_to_the_right_of_a_hebrew_label():
    assert in_order("נשים (12 of 30)") == "נשים\u200e (12 of 30)"
    for text in ("נשים\u200e (12 of 30)", "שלום עולם, and 3 more", "Née 3"):
        assert in_order(text) == text
