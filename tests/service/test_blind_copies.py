"""From an upload of resumes to their blind copies, as a browser goes."""

import csv
import html
import io
import re
import zipfile

import pytest

import evenhand
from evenhand.web.blinding import redacting
from evenhand.web.blinding.batches import READING, Batch
from evenhand.web.blinding.unpacking import Received

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)

WORK = "Experience\nI worked with the team in the office, and led 12 of the drivers.\n"
NAMED = f"Maria Okafor\nmaria.okafor@example.com\n\n{WORK}Fixed the billing.\n"
NAMELESS = f"{WORK}The depot was run by Tendai Mutasa. <b>Mutasa</b> wrote the manual.\n"


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def unzipped(answer):
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        assert {member.external_attr >> 16 & 0o777 for member in archive.infolist()} <= {0o644}
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def browser(sign_in, monkeypatch):
    monkeypatch.setattr("evenhand.web.analysis.jobs.PATIENCE_SECONDS", 120)
    browser = sign_in("review")
    browser.submit = lambda at, files=None, **form: browser.post(
        at, data={"csrf": browser.csrf, **form}, files=files
    )
    return browser


def test_a_person_corrects_the_doubtful_resume_and_saves_the_copies(browser, sign_in, tmp_path):
    files = {"a/O'Kafor é.txt": NAMED, "../=b.txt": NAMELESS, "c.pdf": "%PDF-", "d/": ""}
    litter = {"__MACOSX/a/._x.txt": "x", "a/.DS_Store": "x"}
    at = browser.submit("/resumes", {"file": ("all.ZIP", zipped(files | litter))}).headers[
        "location"
    ]
    listing = browser.get(at).text
    assert re.findall(r"<b>(\d+)</b>", listing) == ["1", "1", "1"]
    assert "It is damaged" in listing
    (folder,) = tmp_path.glob("kept-*")
    assert {path.suffix for path in folder.rglob("*")} == {"", ".json"}

    # Until it is checked, the copy that still holds a name is given only when asked for.
    ready = unzipped(browser.get(f"{at}/blind-copies.zip"))
    (tmp_path / "one.txt").write_text(NAMED)
    evenhand.redact_resumes(tmp_path / "one.txt", tmp_path / "blind")
    assert ready == {path.name: path.read_text() for path in (tmp_path / "blind").iterdir()}
    assert "Mutasa" in str(unzipped(browser.get(f"{at}/blind-copies.zip?unchecked=true")))

    doubtful = re.search(r'href="(\S+)">Start checking', listing)[1]
    page = browser.get(doubtful).text
    assert "<b>Mutasa" not in page
    assert "changed nothing" in browser.submit(doubtful, mark="Mutaza").text
    number = re.search(r'value="(\d+)"[^>]*><del>12<', page)[1]
    browser.submit(doubtful, toggle=number)
    assert "<ins>12</ins>" in browser.get(doubtful).text
    browser.submit(doubtful, mark="depot")
    browser.submit(doubtful, unmark="depot")
    done = browser.submit(doubtful, mark=" Tendai  Mutasa", status="checked")
    assert done.headers["location"] == at

    copies = unzipped(browser.get(f"{at}/blind-copies.zip"))
    rows = csv.DictReader(browser.get(f"{at}/key.csv").content.decode("utf-8-sig").splitlines())
    key = {row["file"]: copies.get(row["blind_file"]) for row in rows}
    assert list(key) == ["../=b.txt", "a/O'Kafor é.txt", "c.pdf"]
    assert "led 12 of the drivers.\nThe depot was run by [REMOVED]." in key["../=b.txt"]
    assert not re.search("Tendai|Mutasa|Okafor", str(copies))
    assert ("billing" in key["a/O'Kafor é.txt"], key["c.pdf"]) == (True, None)

    browser.submit(doubtful, toggle=number, status="left_out")
    assert "<del>12</del>" in browser.get(doubtful).text
    assert unzipped(browser.get(f"{at}/blind-copies.zip?unchecked=true")) == ready

    admin = sign_in("admin")
    for address in (at, doubtful, f"{at}/key.csv", f"{at}/blind-copies.zip"):
        assert admin.get(address).status_code == 404
    assert browser.get(f"{at}/copies/3").status_code == 404
    browser.submit(f"{at}/delete")
    assert not folder.exists()


def encrypted():
    content = bytearray(zipped({"a.txt": NAMED}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


def claiming(size):
    content = bytearray(zipped({"a.txt": NAMED}))
    at = content.index(b"PK\x01\x02") + 24
    content[at : at + 4] = size.to_bytes(4, "little")
    return bytes(content)


def test_a_bad_zip_file_is_refused_and_nothing_is_kept(browser, tmp_path):
    for content, message in [
        (b"PK\x03\x04", "'all.zip' is damaged"),
        (zipped({".DS_Store": ""}), "holds no resumes"),
        (zipped({f"{at}.txt": "" for at in range(2001)}), "limit is 2,000 resumes"),
        (claiming(501 * 10**6), "500 MB once unzipped"),
        (claiming(10), "is damaged"),
        (encrypted(), "has a password"),
    ]:
        answer = browser.submit("/resumes", {"file": ("all.zip", content)})
        assert (answer.status_code, message in html.unescape(answer.text)) == (422, True), message
    assert not list(tmp_path.glob("kept-*"))


def test_what_was_read_when_time_runs_out_is_kept(location, tmp_path, monkeypatch):
    monkeypatch.setattr(redacting, "_MOST_SECONDS", 0)
    batch = Batch("key", tmp_path)
    for folder in (batch.received, tmp_path / READING):
        folder.mkdir()
    (path := batch.received / "0.zip").write_bytes(zipped({"a.txt": NAMED, "b.txt": NAMED}))
    redacting.read(batch, [Received("all.zip", path)])
    first, second = batch.copies()
    assert (first.status, second.status) == ("ready", "unreadable")
    assert "Upload it again" in second.reasons[0]
