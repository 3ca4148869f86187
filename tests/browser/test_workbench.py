import random

import pytest
import regex
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.browsing import choose_password, join
from benchmarks.site import wait_for
from tests.browser.conftest import decide, marked, press, word
from tests.comments import csv_of

TEXT = "😀 Hello there,\r\nyou are an idiot and so on <script>alert(1)</script>"
WORST, CALM, THREAT = "You stupid idiot.", "Thanks for the summary.", "I will kill you."


@pytest.fixture
def page(moderator):
    return moderator


def drag(page, source, target):
    word(page, source).drag_to(word(page, target))


def state(site, comment, wanted):
    def probe():
        reply = site.call("GET", f"comments/{comment}/")
        return reply["state"] == wanted and reply

    return wait_for(probe, 30)


class TestEditing:
    def test_clicks_and_drags(self, page, start):
        start(TEXT)
        word(page, "Hello").click()
        word(page, "an").tap()
        assert marked(page) == ["Hello", "an idiot"]
        word(page, "idiot").click()
        page.get_by_label("Delete this highlight").click()
        assert marked(page) == []

        drag(page, "you", "Hello")
        word(page, "idiot").click()
        drag(page, "idiot", "on")
        drag(page, "Hello", "there")
        assert marked(page) == ["there,\r\nyou", "idiot and so on"]
        drag(page, "on", "and")
        assert marked(page) == ["there,\r\nyou", "idiot and"]

    def test_a_finger_drags_a_phrase(self, page, start):
        start(TEXT)
        touch = page.context.new_cdp_session(page)
        for kind, at in (("touchStart", "so"), ("touchMove", "on"), ("touchMove", "script")):
            box = word(page, at).bounding_box()
            points = [{"x": box["x"] + 5, "y": box["y"] + 10}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page.locator(".chips bdi")).to_have_text(["idiot", "so on <script"])

    def test_the_keyboard_alone(self, site, page, start):
        [comment] = start(TEXT)
        assert page.locator(".text .model").all_text_contents() == ["idiot"]
        press(page, "c", *["ArrowRight"] * 4, "Space", "Shift+ArrowRight", "Shift+ArrowRight")
        assert marked(page) == ["you are an"]
        press(page, "ArrowLeft", "Space")
        assert marked(page) == ["you", "an"]
        press(page, *"zzzzz")
        assert marked(page) == ["idiot"]
        press(page, "y", "z", "n", "l", "Space", "ArrowRight", "2", "?")
        expect(page.get_by_role("dialog")).to_contain_text("Keys and gestures")
        decide(page, "Escape", "w", "2")
        review = state(site, comment, "removed")["review"]
        start_at = TEXT.index("diot")
        assert review["spans"] == [{"start": start_at, "end": start_at + 4, "kind": "threat"}]
        assert review["reason"] == "Threat"

    @pytest.mark.parametrize("seed", range(8))
    def test_offsets_are_exact(self, site, page, start, seed):
        """Each drag's ends are found by the browser's own layout, not by the editor's."""
        chooser = random.Random(seed)
        words = [
            "👩🏽‍🚀",
            "😀",
            "cafe\u0301",
            "İİ",
            "𝒳𝒴",
            "שלום",
            "مرحبا",
            "amp",
            "b",
            "plain",
            "🇳🇴",
        ]
        gaps = [" ", "   ", "\r\n", " <b>", " &amp; ", ",\t", "\n"]
        text, places = "A calm sentence.\r\n" * 1_100 if seed == 0 else "", []
        for each in chooser.choices(words, k=12):
            places.append((len(text), len(text) + len(each)))
            text += each + chooser.choice(gaps)
        [comment] = start(text)
        assert page.locator(".text").text_content() == text
        press(page, "c")

        by_letter = seed % 2
        if by_letter:
            page.keyboard.down("Alt")
            letters = [found.span() for found in regex.finditer(r"\X", text)]
            places = [(a, b) for a, b in letters if any(s <= a < e for s, e in places)]
        # The second drag starts outside the first span and swallows it.
        outer_start, inner_start, inner_end, outer_end = sorted(chooser.sample(places, 4))
        for ends in ([inner_start, inner_end], [outer_start, outer_end]):
            chooser.shuffle(ends)
            for (first, last), button in zip(ends, (page.mouse.down, page.mouse.up), strict=True):
                units = [len(text[:at].encode("utf-16-le")) // 2 for at in (first, last)]
                page.mouse.move(*page.evaluate(MIDDLE_OF, units))
                button()
        page.keyboard.up("Alt")
        decide(page, "r")
        [span] = state(site, comment, "removed")["review"]["spans"]
        assert (span["start"], span["end"]) == (outer_start[0], outer_end[1])


MIDDLE_OF = """([first, last]) => {
  const walker = document.createTreeWalker(document.querySelector(".text"), NodeFilter.SHOW_TEXT);
  let at = 0;
  while (at + walker.nextNode().length <= first) at += walker.currentNode.length;
  const node = walker.currentNode, range = new Range();
  node.parentNode.scrollIntoView({block: "nearest"});
  range.setStart(node, first - at);
  range.setEnd(node, Math.min(last - at, node.length));
  const box = range.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""


class TestFlow:
    def test_a_double_press_decides_once_and_a_sent_review_is_undone_and_redone(
        self, site, page, start
    ):
        worst, calm = start(WORST, CALM)
        page.evaluate("for (const _ of 'ab') document.querySelector('#actions .remove').click()")
        expect(page.locator(".text")).to_have_text(CALM)
        state(site, worst, "removed")
        press(page, "u")
        expect(page.locator(".text")).to_have_text(WORST)
        state(site, worst, "waiting")
        press(page, "y")
        state(site, worst, "removed")
        decide(page, "s")
        page.get_by_role("button", name="Bring back 1 skipped").click()
        expect(page.locator(".text")).to_have_text(CALM)
        decide(page, "a")
        state(site, calm, "kept")

    def test_a_dropped_connection_and_a_reload_lose_nothing(self, site, page, start):
        worst, _ = start(WORST, CALM)
        page.context.set_offline(True)
        press(page, "r")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        word(page, "summary").click()
        page.context.set_offline(False)
        state(site, worst, "removed")
        page.reload()
        expect(page.locator(".chips bdi")).to_have_text(["summary"])

    def test_an_expired_sign_in_loses_nothing(self, site, page, start):
        [comment] = start(CALM)
        word(page, "Thanks").click()
        page.context.clear_cookies(name="sessionid")
        press(page, "r")
        page.get_by_role("link", name="sign in again").click()
        page.get_by_label("Username").fill("moderator")
        choose_password(page)
        assert state(site, comment, "removed")["review"]["spans"][0]["end"] == 6

    def test_a_decision_made_meanwhile_is_not_overwritten(self, site, page, start):
        [comment] = start(WORST)
        page.request.post(f"{site.url}/api/v1/comments/{comment}/skip/", headers=csrf(page))
        site.call("POST", "reviews/", json={"comment": comment, "spans": [], "decision": "keep"})
        press(page, "r")
        expect(page.get_by_role("alert")).to_contain_text("robot has already decided")
        assert state(site, comment, "kept")

    def test_copies_and_an_escalation(self, site, page, start):
        *copies, calm = start(WORST, WORST, WORST, CALM)
        press(page, "i", "r")
        expect(page.locator(".text")).to_have_text(CALM)
        assert all(state(site, comment, "removed") for comment in copies)
        decide(page, "e", *"ask", "Enter")
        state(site, calm, "escalated")
        assert (
            site.call("GET", f"comments/{calm}/history/")["results"][0]["event"]["details"]["note"]
            == "ask"
        )

    def test_warning_blur_and_break_reminder(self, site, page, start):
        def prefer(**fields):
            page.request.patch(f"{site.url}/api/v1/me/", data=fields, headers=csrf(page))

        def blur():
            return page.locator(".marked").first.evaluate("node => getComputedStyle(node).filter")

        prefer(blur=True, warn=True, break_minutes=1)
        start(THREAT)
        prefer(blur=False, warn=False, break_minutes=0)
        press(page, "k")
        expect(page.locator(".veil")).to_contain_text("threat")
        expect(page.locator(".text")).to_be_hidden()
        press(page, "v")
        assert blur().startswith("blur")
        press(page, "v")
        assert blur() == "none"
        page.evaluate("() => { const now = Date.now(); Date.now = () => now + 61_000 }")
        press(page, "n")
        expect(page.get_by_text("Time for a break?")).to_be_visible()


def csrf(page):
    [token] = [
        cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken"
    ]
    return {"X-CSRFToken": token}


def test_every_page_meets_wcag_and_needs_no_other_host(site, browser, start):
    *_, comment = start(TEXT, WORST, THREAT, CALM)
    site.call("POST", "reviews/", json={"comment": comment, "spans": [], "decision": "keep"})
    site.call("POST", "rules/", json={})
    webhook = site.call("POST", "webhooks/", json={"url": "https://a.invalid/", "enabled": False})
    page, requested = join(site, browser, "checker", "admin"), []
    page.on("request", lambda request: requested.append(request.url))
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
    violations = []

    def check(name):
        for scheme, rules in (("light", tags), ("dark", ["cat.color"])):
            page.emulate_media(color_scheme=scheme)
            options = {"runOnly": rules, "rules": {"color-contrast-enhanced": {"enabled": False}}}
            for found in Axe().run(page, options=options).response["violations"]:
                violations.append((name, scheme, found["id"], found["nodes"][0]["html"]))

    pages = (
        "uploads uploads/1 uploads/1/delete disputes dashboard models models/settings team rules"
    )
    pages += f" people tokens webhooks webhooks/{webhook['id']} audit preferences status"
    pages += f" comments/{comment}/erase two-factor password"
    for path in [*pages.split(), "comments", f"comments/{comment}", "review"]:
        page.goto(f"{site.url}/{path}/", wait_until="load")
        check(path)
    expect(page.locator(".text")).to_be_visible()
    press(page, "ArrowRight", "Space")
    check("card")
    for key in "?gew":
        press(page, key)
        check(key)
        press(page, "Escape")
    assert violations == []

    page.goto(f"{site.url}/api/docs/")
    expect(page.get_by_text("/api/v1/predict/")).to_be_visible()
    assert all(url.startswith((site.url, "data:")) for url in requested)


def test_a_lead_acts_on_all_that_match_past_the_first_page(site, browser):
    upload = site.upload(csv_of([f"Cheap watches, offer {number}" for number in range(60)]))
    site.ended(f"uploads/{upload}/")
    page = join(site, browser, "sweeper", "lead")
    page.goto(f"{site.url}/comments/?upload={upload}")
    page.get_by_label("Select all 60 that match").check()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Removed 60 comments.")).to_be_visible()
