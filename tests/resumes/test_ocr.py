"""Scans are drawn here from known text. Each is a strip, since a whole page takes seconds."""

import socket
from io import BytesIO

import numpy as np
import pytest
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

import evenhand
from evenhand.resumes import batch, ocr
from evenhand.resumes.ocr import pictures, recognition
from evenhand.resumes.reading import UnreadableResume, resume_text

LINES = ["Tendai Mutasa", "Experience", "Led the team that fixed the billing of the depot."]
BLANK = Image.new("1", (600, 20), 1)


def scan():
    page, font = Image.new("L", (1100, 230), 235), font_manager.findfont("DejaVu Sans")
    for text, size, top in zip(LINES, (44, 20, 20), (30, 110, 150), strict=True):
        ImageDraw.Draw(page).text((50, top), text, 30, ImageFont.truetype(font, size))
    return page.rotate(1.5, Image.Resampling.BICUBIC, fillcolor=235)


def saved(picture, kind="PNG", **options):
    picture.save(content := BytesIO(), kind, **options)
    return content.getvalue()


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("OCR tried to use the network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


@pytest.mark.parametrize("turn", [180, 270])
def test_a_scan_is_read_whichever_way_up_with_the_size_of_its_type(turn):
    content = saved(scan().rotate(turn, expand=True), "JPEG", quality=60)
    resume = resume_text(content, "misnamed.pdf")
    assert (resume.split("\n"), resume.source) == (LINES, "ocr")
    assert resume.doubts == (ocr.READ_BY_OCR,)
    name, heading, body = (line.size for line in resume.lines)
    assert name > 1.5 * body
    assert heading == body


def test_a_scanned_pdf_is_redacted_and_marked_and_a_coarse_one_goes_to_a_person(tmp_path):
    (folder := tmp_path / "past" / "1").mkdir(parents=True)
    scan().save(folder / "sharp.pdf")
    scan().resize((290, 61), Image.Resampling.NEAREST).save(folder / "coarse.png")
    result = evenhand.import_resumes(folder.parent, tmp_path / "r.db")
    assert [each.note for each in result.noted] == [ocr.READ_BY_OCR]
    assert [(each.file, "low confidence" in each.cause) for each in result.unreadable] == [
        ("1/coarse.png", True)
    ]
    stored = (tmp_path / "r.db").read_bytes()
    assert (b"fixed the billing" in stored, b"Mutasa" in stored) == (True, False)


def test_dust_on_a_blank_page_is_a_doubt_and_no_reason_to_refuse(monkeypatch):
    box = (np.array([0, 900, 900 + 40j, 40j]),)
    pages = iter(
        [recognition.Page((2 * LINES[2],), (0.99,), box), recognition.Page(("1:",), (0.3,), box)]
    )
    monkeypatch.setattr(recognition, "read_page", lambda _: next(pages))
    resume = resume_text(saved(BLANK, "TIFF", save_all=True, append_images=[BLANK]), "a.tif")
    assert (resume, "unclear" in resume.doubts[-1]) == (2 * LINES[2], True)


def test_pictures_are_read_as_a_viewer_shows_them():
    def seen(picture, kind, **options):
        (page,) = pictures.picture_pages(saved(picture, kind, **options))
        return np.asarray(
            page.convert("L").resize((110, 23), Image.Resampling.BOX), float
        ), page.size

    gray = np.asarray(page := scan())
    expected, size = seen(page, "PNG")
    (turned := Image.Exif())[0x0112] = 6
    ink = Image.merge("LA", [Image.new("L", page.size), Image.fromarray(255 - gray)])
    for found, found_size in (
        seen(page.rotate(90, expand=True), "JPEG", exif=turned, quality=95),
        seen(ink, "PNG"),
        seen(Image.fromarray(gray.astype(np.uint16) * 257), "TIFF"),
        seen(page.resize((1100, 115)), "TIFF", dpi=(200, 100)),
    ):
        assert found_size == size
        assert np.abs(found - expected).max() < 12


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: saved(Image.new("1", (9000, 8000))), "limit is 70 megapixels"),
        (lambda: saved(BLANK, "TIFF", save_all=True, append_images=[BLANK] * 10), "10 pages"),
        (lambda: saved(BLANK, "PDF", save_all=True, append_images=[BLANK] * 10), "10 pages"),
        (lambda: saved(BLANK), "found few words"),
        (lambda: saved(Image.linear_gradient("L").rotate(90).resize((9000, 1))), "found few words"),
        (lambda: saved(scan())[:2000], "damaged picture"),
        (lambda: saved(scan(), "EPS"), "Save it as JPEG"),
    ],
)
def test_a_picture_that_cannot_be_read_is_refused_with_the_cause(content, message):
    with pytest.raises(UnreadableResume, match=message):
        resume_text(content(), "a.png")


def test_without_the_extra_or_its_models_a_scan_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(recognition, "files", lambda _: tmp_path)
    with pytest.raises(evenhand.EvenhandError, match="lacks its models"):
        recognition._engine.__wrapped__()
    monkeypatch.setattr(ocr, "find_spec", lambda _: None)
    with pytest.raises(UnreadableResume, match=r"pip install .*\[ocr\]"):
        resume_text(saved(BLANK), "a.png")


def test_each_scanned_page_gets_the_time_limit_afresh(tmp_path, monkeypatch):
    (tmp_path / "slow_ocr.py").write_text(
        "import time\nfrom evenhand.resumes.ocr import recognition\n"
        "recognition.read_page = lambda _: time.sleep(0.3) or recognition.Page()\n"
        "def read(text): return text"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(recognition, "read_page", recognition.read_page)
    monkeypatch.setattr(batch, "SECONDS_PER_FILE", 2.5)
    BLANK.save(tmp_path / "a.tiff", save_all=True, append_images=[BLANK] * 9)
    (done,) = batch.process_resumes([tmp_path / "a.tiff"], __import__("slow_ocr").read)
    assert "found few words" in done.problem
