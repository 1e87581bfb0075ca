import io
import sys

import pytest
import typst
from pypdf import PdfReader

from evenhand.errors import EvenhandError
from evenhand.report import pdf_fonts
from evenhand.report.document import (
    Bullets,
    Column,
    Document,
    Facts,
    Findings,
    Lines,
    Paragraph,
    Section,
    Series,
    Table,
)
from evenhand.report.pdf import to_pdf
from evenhand.report.saving import check_output
from evenhand.results import Estimate

SHARE = Estimate(0.5, 0.4, 0.6)


def pages(*blocks):
    return PdfReader(io.BytesIO(to_pdf(Document("Title", "", (Section("S", blocks),))))).pages


def text(*blocks):
    return "\n".join(page.extract_text() for page in pages(*blocks))


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", '#read("x")', "$a$", "*a*--b", "Иван"])
def test_a_users_text_appears_as_typed_everywhere(example, tmp_path, name):
    def printed(name):
        example(name).save(tmp_path / "r.pdf")
        return "".join(page.extract_text() for page in PdfReader(tmp_path / "r.pdf").pages)

    assert printed(name).count(name) == printed("Zoe").count("Zoe") > 15


def test_a_long_table_repeats_its_header_on_numbered_letter_pages():
    rows = tuple((f"Site {n}", SHARE) for n in range(80))
    found = pages(Table("Sites", (Column("Place"), Column("Rate", "percent")), rows))
    assert len(found) > 1
    for number, page in enumerate(found, 1):
        assert (page.mediabox.width, page.mediabox.height) == (612, 792)
        assert "Place" in page.extract_text()
        assert f"{number} of {len(found)}" in page.extract_text()


def test_a_wide_table_continues_with_its_labels():
    columns = (Column("Group"), *(Column(f"Rate {n}", "percent") for n in range(10)))
    found = text(Table("Wide", columns, (("Women", *[SHARE] * 10),)))
    assert found.count("Women") == 2
    assert "Wide (continued)" in found
    assert found.count("40.0% to 60.0%") == 10


def test_a_long_word_wraps():
    lines = text(Paragraph("x" * 300)).splitlines()
    assert 50 < max(line.count("x") for line in lines) < 110
    assert sum(line.count("x") for line in lines) == 300


def test_a_cell_taller_than_a_page_continues_on_the_next():
    found = pages(Table("Tall", (Column("Note"),) * 7, (("A", *["WWWW " * 200] * 6),)))
    assert sum(page.extract_text().count("WWWW") for page in found) == 1200
    assert len(found) > 1


def test_a_chart_is_drawn_with_real_text():
    (page,) = pages(Lines("Funnel", "Stage", "Share", (Series("Women", ((0, SHARE),)),)))
    assert "Women" in page.extract_text()
    assert not page.images


def test_empty_blocks_are_harmless():
    blocks = (Bullets(()), Findings(()), Facts(()), Table("None", (Column("Group"),), ()))
    assert "Group" in text(*blocks)


def test_control_characters_are_spelled_out():
    assert r"a\x00b\udce9" in text(Paragraph("a\x00b\udce9"))


def test_the_pdf_says_when_a_character_has_no_font(monkeypatch):
    only_bundled = typst.Fonts(include_system_fonts=False, font_paths=[str(pdf_fonts._BUNDLED)])
    monkeypatch.setattr(pdf_fonts, "available", lambda: only_bundled)
    assert "appear as boxes" in text(Paragraph("日本語"))
    assert "appear as boxes" not in text(Paragraph("Иван"))


def test_the_same_report_gives_the_same_bytes(example):
    assert to_pdf(example()._report()) == to_pdf(example()._report())


def test_a_missing_extra_is_named_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(EvenhandError, match=r'^This needs typst.*pip install "\.\[pdf\]"$'):
        check_output(tmp_path / "r.PDF")
