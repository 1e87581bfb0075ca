"""Take the manual's pictures again, by following the tutorial in Chromium."""

import re
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from PIL import Image
from playwright.sync_api import Page, sync_playwright

IMAGES = Path(__file__).with_name("images")
EVENHAND = [sys.executable, "-m", "evenhand"]
WIDTH = 900


def picture(page: Page, name: str, height: int) -> None:
    """Save the top of the page, in few colors so that the file is small."""
    page.set_viewport_size({"width": WIDTH, "height": height})
    page.evaluate("scrollTo(0, 0)")
    image = Image.open(BytesIO(page.screenshot())).convert("RGB")
    image.quantize(64, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


def audit(page: Page, demo: Path) -> None:
    page.get_by_role("link", name="Compare selection rates").click()
    page.get_by_label("Your export").set_input_files(demo / "simulated-applicants.csv")
    picture(page, "step-file", 700)
    page.get_by_role("button", name="Next").click()
    picture(page, "step-columns", 900)
    page.get_by_role("button", name="Next").click()
    page.get_by_label("Advanced").select_option("favorable")
    page.get_by_label("Rejected").select_option("unfavorable")
    page.get_by_label("(blank)").first.select_option("neither")
    picture(page, "step-values", 550)
    page.get_by_role("button", name="Show the report").click()
    page.get_by_role("link", name="Change the settings").wait_for()
    picture(page, "step-report", 490)


def review(page: Page) -> None:
    page.get_by_role("link", name="simulated data").first.click()
    page.get_by_role("link", name="SIM-").first.click()
    page.get_by_label("Note").wait_for()
    picture(page, "review", 880)


def main(folder: Path) -> None:
    subprocess.run([*EVENHAND, "demo"], cwd=folder, check=True, capture_output=True)
    serve = [*EVENHAND, "serve", "--demo", "--port", "0"]
    with (
        subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            password = server.stdout.readline().split()[-1]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": WIDTH, "height": 600})
            page.set_default_timeout(60_000)
            page.goto((folder / "evenhand-demo" / "report.html").as_uri())
            picture(page, "report", 1000)
            wait_for(address)
            page.goto(address)
            page.get_by_label("Name").fill("admin")
            page.get_by_label("Password").fill(password)
            page.get_by_role("button", name="Sign in").click()
            audit(page, folder / "evenhand-demo")
            page.goto(address)
            review(page)
        finally:
            server.terminate()


def wait_for(address: str) -> None:
    with httpx.Client(transport=httpx.HTTPTransport(retries=8), trust_env=False) as client:
        client.get(f"{address}/health", timeout=60)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
