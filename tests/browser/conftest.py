import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PASSWORD = "a long enough phrase"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(new_site):
    with new_site() as site, site:
        yield site


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture(scope="module")
def admin(site, browser):
    """A page on which the site's first admin has just been created."""
    page = browser.new_page()
    page.goto(site.printed(r"one-time link: (\S+)"))
    page.get_by_label("Username").fill("admin")
    choose_password(page)
    expect(page.get_by_role("heading", name="Uploads")).to_be_visible()
    return page


def choose_password(page):
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")


def word(page, text):
    return page.locator(".text").get_by_text(text, exact=True).first
