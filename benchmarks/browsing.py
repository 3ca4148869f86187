"""Chromium, signed in to a `Site`. The benchmarks and the tests both use it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.site import Site

PASSWORD = "a long enough phrase"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# The page takes a decision that comes sooner after the last for a double press.
READING_MS = 320


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)


def join(site: Site, browser: Browser, name: str, role: str = "moderator", **options: Any) -> Page:
    """Add a person, who follows their link and chooses a password."""
    person = site.call("POST", "people/", json={"username": name, "role": role})
    page = browser.new_page(**options)
    page.goto(site.call("POST", f"people/{person['id']}/link/")["link"])
    with page.expect_navigation():
        choose_password(page)
    return page


def choose_password(page: Page) -> None:
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
