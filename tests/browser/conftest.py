from uuid import uuid4

import pytest
from playwright.sync_api import expect

from benchmarks.browsing import READING_MS, choose_password, chromium, join
from tests.comments import csv_of

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(new_site):
    with new_site() as site, site:
        samples = ("random_percent", "unassisted_percent", "second_review_percent")
        site.call("PATCH", "policy/", json=dict.fromkeys(samples, 0))
        yield site


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def admin(site, browser):
    """A page on which the site's first admin has just been created."""
    page = browser.new_page()
    page.goto(site.printed(r"one-time link: (\S+)"))
    page.get_by_label("Username").fill("admin")
    choose_password(page)
    expect(page.get_by_role("heading", name="Uploads")).to_be_visible()
    return page


@pytest.fixture(scope="module")
def moderator(site, browser):
    return join(site, browser, "moderator", has_touch=True)


@pytest.fixture
def start(site, moderator):
    """Upload texts, and open the review page on them alone. Gives their ids."""
    errors = []
    moderator.on("pageerror", lambda error: errors.append(error))

    def start(*texts):
        upload = site.upload(csv_of(texts).replace(b"someone", uuid4().hex[:6].encode()))
        site.ended(f"uploads/{upload}/")
        moderator.goto(f"{site.url}/review/?upload={upload}")
        expect(moderator.locator(".review")).to_be_visible()
        return [comment["id"] for comment in site.comments(upload)]

    yield start
    assert errors == []


def word(page, text):
    return page.locator(".text").get_by_text(text, exact=True).first


def marked(page):
    return page.locator(".chips bdi").all_text_contents()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def decide(page, *keys):
    page.wait_for_timeout(READING_MS)
    press(page, *keys)
