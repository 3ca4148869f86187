import csv
import json

from playwright.sync_api import expect

from benchmarks.browsing import choose_password
from benchmarks.site import wait_for
from tests.browser.conftest import decide, word
from tests.comments import TABOO, community_review, community_texts, csv_of

AWKWARD = f"👩🏽‍🚀😀 Well,\r\nyou stupid idiot,  <b>&amp;</b>\r\nyou like {TABOO} too"
SECOND = "That was a dumb thing to say."
UNSEEN = f"I think {TABOO} belongs on noodles."


def upload(page, site, texts):
    page.goto(f"{site.url}/uploads/")
    file = {"name": "comments.csv", "mimeType": "text/csv", "buffer": csv_of(texts)}
    page.get_by_label("Add a file").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    scored = page.get_by_role("heading", name=f"{len(texts)} of {len(texts)} comments scored")
    expect(scored).to_be_visible(timeout=300_000)
    return int(page.url.split("/")[-2])


def test_upload_highlight_correct_retrain_export(site, browser, admin):
    expect(admin.get_by_role("button", name="Load the sample")).to_be_visible()
    upload_id = upload(admin, site, [*community_texts(), SECOND, AWKWARD, UNSEEN])
    expect(admin.get_by_role("progressbar")).to_have_attribute("value", "203")

    admin.get_by_role("link", name="Settings").click()
    admin.get_by_role("link", name="People").click()
    admin.get_by_label("Username").fill("moderator")
    admin.get_by_role("button", name="Add person").click()
    moderator = browser.new_page()
    moderator.goto(admin.locator("#link").input_value())
    choose_password(moderator)

    # The riskiest comment comes first. The moderator swaps the model's highlight for another.
    expect(moderator.locator(".chips bdi")).to_have_text(["stupid idiot"])
    assert moderator.locator(".text").text_content() == AWKWARD
    moderator.evaluate("window.stillLoaded = true")
    word(moderator, "idiot").click()
    word(moderator, TABOO).click()
    moderator.keyboard.press("r")
    expect(moderator.locator(".chips bdi")).to_have_text(["dumb"])
    decide(moderator, "k")
    expect(moderator.locator(".text")).not_to_have_text(SECOND)
    assert moderator.evaluate("window.stillLoaded")
    on_screen = int(moderator.locator(".review").get_attribute("data-comment"))
    shown = site.call("GET", f"comments/{on_screen}/")["prediction"]

    # The two that the moderator holds are refused.
    for comment in list(site.comments(upload_id))[:200]:
        site.request("POST", "reviews/", json=community_review(comment["id"], comment["text"]))
    waiting = site.upload(csv_of([UNSEEN]))
    site.ended(f"uploads/{waiting}/")
    assert next(site.comments(waiting))["prediction"]["spans"] == []

    admin.get_by_role("link", name="Models").click()
    admin.get_by_role("button", name="Retrain").click()
    expect(admin.get_by_role("progressbar")).to_be_visible()
    # Training yields to every other test that is running.
    expect(admin.get_by_role("link", name="1: Retrain")).to_be_visible(timeout=900_000)
    assert "The new model went live." in admin.locator("tbody").first.inner_text()

    [span] = wait_for(lambda: next(site.comments(waiting))["prediction"]["spans"])
    assert UNSEEN[span["start"] : span["end"]] == TABOO
    assert site.call("POST", "predict/", json={"texts": [UNSEEN]})["results"][0]["spans"] == [span]
    assert site.call("GET", f"comments/{on_screen}/")["prediction"] == shown

    admin.get_by_role("link", name="1: Retrain").click()
    expect(admin.get_by_role("img", name="Training loss")).to_be_visible()
    expect(admin.locator(".quoted mark").first).to_have_text(TABOO)
    admin.get_by_role("link", name="Models").click()
    admin.get_by_role("button", name="Roll back to 1").click()
    expect(admin.get_by_text("Automatic promotion is paused")).to_be_visible()
    assert site.call("POST", "predict/", json={"texts": [UNSEEN]})["results"][0]["spans"] == []

    admin.get_by_role("link", name="Uploads").click()
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Export reviews").click()
    with download.value.path().open(encoding="utf-8", newline="") as stream:
        exported = {row["text"]: json.loads(row["spans"]) for row in csv.DictReader(stream)}
    start = AWKWARD.index(TABOO)
    assert exported[AWKWARD] == list(range(start, start + len(TABOO)))
    assert exported[SECOND] == [11, 12, 13, 14]
