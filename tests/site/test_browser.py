"""The site in headless Chromium, against a real `acres serve`."""

import csv
import shutil

import pytest
from site_helpers import QUESTION, SCRIPT, running

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
PAGES = (
    *("/", "/search?q=eczema", "/rank?all=1", "/trial/1", "/trial/10", "/trial/1/correct", "/questions", "/question/1"),
    *("/evidence", "/evidence/comparisons", "/evidence/rank_by_nnt", "/evidence/articles/10"),
)

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def address(sample, tmp_path_factory):
    db = shutil.copy(sample, tmp_path_factory.mktemp("browser"))
    with running("-m", "acres_db", "serve", "--port", 0, "--db", db) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS.split())


@pytest.fixture
def page(browser, address):
    with browser.new_context(base_url=address) as context:
        yield context.new_page()


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab never reached {target}")


def test_search_trial_correction_question_download(page):
    page.goto("/")
    page.get_by_role("searchbox").fill("bisoprolol heart failure")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="Trial 1 of bisoprolol").click()
    death = page.locator(".result", has_text="one fewer died")
    expect(death.locator(".needed")).to_have_text("NNT 19")
    death.get_by_role("link", name="Show in the abstract").click()
    expect(page.locator(":target")).to_contain_text("156/1327")

    death.get_by_role("link", name="Correct").click()
    page.get_by_role("group", name="Treatment group").get_by_label("With the outcome").fill("100")
    page.get_by_label("Your name").fill("Dr Bell")
    page.get_by_role("button", name="Save").click()
    expect(death.locator(".needed")).to_have_text("NNT 11")
    expect(death).to_contain_text("Corrected by Dr Bell")

    page.get_by_role("link", name=QUESTION).click()
    expect(page.locator(".answer")).to_contain_text("NNT 11")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        assert any({"100", "1327", "11"} <= set(row) for row in csv.reader(file))


def test_ranking_confirming_and_asking_by_keyboard_alone(page):
    page.goto("/rank")
    tab_to(page, page.get_by_label("Treatment", exact=True))
    page.keyboard.type("warfarin")
    page.keyboard.press("Enter")
    for role, name in (("link", "Show them"), ("link", "Warfarin versus placebo"), ("button", "Confirm")):
        target = page.get_by_role(role, name=name)
        target.wait_for()
        tab_to(page, target)
        page.keyboard.press("Enter")
    expect(page.locator(".result")).to_contain_text("Confirmed by")
    page.goto("/questions")
    tab_to(page, page.get_by_label("Ask a question"))
    page.keyboard.type("Does warfarin prevent stroke in angina?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Does warfarin prevent stroke in angina?")


def test_pages_fit_a_phone_label_their_controls_and_load_nothing_from_elsewhere(page, address):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size({"width": 375, "height": 700})
    unlabelled = """[...document.querySelectorAll('input:not([type=hidden]), select, textarea')]
        .filter(control => !control.labels.length && !control.ariaLabel).length"""
    for path in PAGES:
        assert page.goto(path).ok, path
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
        assert page.evaluate(unlabelled) == 0, path
        assert page.evaluate("window.broken") is None, path
    assert all(url.startswith(address) for url in requested)


def test_an_abstract_with_a_script_stays_text(page):
    page.goto("/trial/10")
    expect(page.locator(".prose")).to_contain_text(SCRIPT)
    assert page.evaluate("document.scripts.length") == 0
