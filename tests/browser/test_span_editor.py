import json

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import word
from tests.comments import csv_of

TEXT = "😀 Hello there,\r\nyou are an idiot and so on <script>alert(1)</script>"


@pytest.fixture(scope="module")
def upload(site):
    upload = site.upload(csv_of([TEXT]))
    site.ended(f"uploads/{upload}/")
    return upload


@pytest.fixture
def page(site, admin, upload):
    admin.goto(f"{site.url}/review/")
    expect(admin.locator(".chips bdi")).to_have_text(["idiot"])
    return admin


def marked(page):
    spans = json.loads(page.locator("[name=spans]").input_value())
    return [TEXT[span["start"] : span["end"]] for span in spans]


def drag(page, source, target):
    word(page, source).drag_to(word(page, target))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_clicks_add_join_and_delete(page):
    word(page, "Hello").click()
    word(page, "an").click()
    assert marked(page) == ["Hello", "an idiot"]
    word(page, "idiot").click()
    assert marked(page) == ["Hello"]
    page.locator(".chips button").click()
    assert marked(page) == []


def test_drags_add_a_phrase_and_move_either_edge(page):
    drag(page, "you", "Hello")
    assert marked(page) == ["Hello there,\r\nyou", "idiot"]
    drag(page, "idiot", "on")
    drag(page, "Hello", "there")
    assert marked(page) == ["there,\r\nyou", "idiot and so on"]
    drag(page, "on", "and")
    assert marked(page) == ["there,\r\nyou", "idiot and"]


def test_the_keyboard_alone_edits_and_undoes(page):
    press(page, "c", *["ArrowRight"] * 4, "Space", "ArrowRight", "Space", "ArrowRight", "Space")
    assert marked(page) == ["you are an"]
    press(page, "ArrowLeft", "Space")
    assert marked(page) == ["you", "an"]
    press(page, *"zzzzzz")
    assert marked(page) == ["idiot"]


def test_a_dropped_connection_keeps_the_edit(page):
    word(page, "Hello").click()
    page.context.set_offline(True)
    press(page, "r")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    assert marked(page) == ["Hello", "idiot"]
