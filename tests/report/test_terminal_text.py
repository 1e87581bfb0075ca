import io
import sys

import pytest
from rich.cells import cell_len

import evenhand
from evenhand.report.document import Column, Document, Section, Table
from evenhand.report.terminal import show, to_text
from evenhand.results import Estimate

LONG_NAME = "Native Hawaiian or Other Pacific Islander, Female"


def table_text(columns, *rows, width=80):
    return to_text(Document("Title", "", (Section("", (Table("", columns, rows),)),)), width)


def test_six_columns_fit_in_one_piece():
    styles = ("text", "count", "percent", "ratio", "p_value", "verdict")
    rate, ratio = Estimate(1, 0.342, 1), Estimate(2.4, 0.81, 412.5)
    text = table_text(
        tuple(Column(style, style) for style in styles),
        (LONG_NAME, 1234567, rate, ratio, 1e-9, "not_assessable"),
    )
    assert text.count("Native") == 1
    figures = ["1,234,567", "100.0%", "34.2%", "2.40", "0.81", "412.50", "<0.0001", "assessable"]
    assert {*figures, *LONG_NAME.split()} <= set(text.split())
    assert all(len(line) <= 80 and line == line.rstrip() for line in text.splitlines())


@pytest.mark.parametrize("width", [40, 80, 120])
def test_a_wide_table_continues_below_and_loses_no_figure(width):
    counts = range(1_000_000, 1_000_020)
    columns = (Column("Group"), *(Column("People", "count") for _ in counts))
    text = table_text(columns, ("日本語" * 12, *counts), width=width)
    assert {f"{count:,}" for count in counts} <= set(text.split())
    assert max(map(cell_len, text.splitlines())) <= width


def test_cells_undefined_for_one_reason_share_a_footnote():
    nobody = Estimate.undefined("Nobody applied.")
    text = table_text((Column("Group"), Column("Rate", "percent")), ("A", nobody), ("B", nobody))
    assert text.count("n/a [1]") == 2
    assert text.count("[1] Nobody applied.") == 1


def test_an_interval_with_no_upper_limit_keeps_its_lower_one():
    assert "1.50 or more" in table_text((Column("Ratio", "ratio"),), (Estimate(3, 1.5, None),))


def test_findings_name_their_level_and_charts_are_skipped(example):
    text = to_text(example()._report())
    assert "Adverse  Zoë" in text
    assert "Pictures" not in text


@pytest.mark.parametrize("name", ["[red]x[/red]", "[/]", ":smile:", "<b>x</b>", "=1+1"])
def test_text_is_shown_as_typed(example, capsys, name):
    show(example(name)._summary())
    assert capsys.readouterr().out == str(example(name)) + "\n"
    assert str(example(name)).count(name) == str(example()).count("Zoë")


def test_control_characters_are_spelled_out(example):
    text = str(example("\x1b[2J\u202e"))
    assert r"\x1b[2J\u202e" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(("encoding", "start"), [("ascii", r"\xe9\u65e5"), ("cp1252", r"é\u65e5")])
def test_a_legacy_encoding_spells_out_what_it_lacks(example, monkeypatch, encoding, start):
    stdout = io.TextIOWrapper(io.BytesIO(), encoding=encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", stdout)
    show(example("é日")._summary())
    assert stdout.buffer.getvalue().decode(encoding).startswith(start)


def test_a_crowded_table_breaks_labels_between_words():
    columns = (Column("Group"), *[Column("Rate", "percent")] * 4)
    text = table_text(columns, ("African-American, Female", *[Estimate(0.5, 0.4, 0.6)] * 4))
    assert "African-American," in text.split()


def test_a_vast_label_is_cut_in_every_format(write, tmp_path):
    labels = ["x" * 1_900_000, "some words " * 9_000, "Male"]
    rows = [f"{label},{result}" for label in labels[1:] for result in "yyyyn" * 3]
    path = write("group,hired", f"{labels[0]},n", *rows)
    result = evenhand.audit(path, group="group", decision="hired", favorable="y")
    result.save(tmp_path / "report.md")
    result.save(tmp_path / "report.pdf")
    for shown in (str(result), (tmp_path / "report.md").read_text("utf-8")):
        assert "1,899,940" in shown
        assert len(shown) < 60_000
    assert [labels[0]] in [group["group"] for group in result.to_dict()["tables"][0]["groups"]]
