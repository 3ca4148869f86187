import pytest

from moderation.comments import listing
from tests.comments import csv_of, imported


@pytest.fixture(params=[1, 100], ids=["far apart", "nearby"])
def texts(request, db, monkeypatch):
    monkeypatch.setattr(listing, "NEARBY_PER_ROW", request.param)
    monkeypatch.setattr(listing.InFileOrder, "page_size", 7)
    texts = [f"{'odd' if number % 3 else 'third'} {number}" for number in range(360)]
    imported(csv_of(texts))
    return texts[::3]


def test_the_api_pages_through_matches_both_ways(api, texts):
    def walk(link, direction):
        pages = []
        while link:
            pages.append(page := api("lead").get(link).json())
            link = page[direction]
        return pages

    forward = walk("/api/v1/comments/?q=third", "next")
    assert [each["text"] for page in forward for each in page["results"]] == texts
    back = walk(forward[-1]["previous"], "previous")
    assert [page["results"] for page in back] == [page["results"] for page in forward[-2::-1]]


def test_the_list_pages_through_matches_and_counts_them(client, person, texts):
    client.force_login(person("lead"))
    found, older = [], ""
    while older is not None:
        context = client.get("/comments/", {"q": "third", "before": older}).context
        found, older = found + [each.text for each in context["rows"]], context["older"]
    assert found == texts[::-1]
    counted = client.get("/comments/count/?q=third", headers={"HX-Request": "true"}).text
    assert "120 comments" in counted
    assert "Select all 120 that match" in counted
