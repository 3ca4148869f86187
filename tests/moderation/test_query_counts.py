"""A count that grows is a slower page. One that grows with the rows is a much slower one."""

import pytest

from moderation.reviews.submitting import submit_review
from tests.comments import set_policy, waiting


@pytest.fixture
def ids(person, version):
    set_policy(random_percent=0, second_review_percent=0)
    ids = list(waiting(version, {f"text {n}": n / 100 for n in range(30)}).values())
    for comment in ids[:10]:
        submit_review(person("lead"), comment, [], "keep")
    return ids


def test_next_and_submit(api, ids, django_assert_max_num_queries):
    client = api("moderator")
    client.get("/api/v1/me/")
    with django_assert_max_num_queries(23):
        comment = client.post("/api/v1/queue/next/").json()["id"]
        client.post("/api/v1/reviews/", {"comment": comment, "spans": [], "decision": "keep"})


@pytest.mark.parametrize(
    ("path", "most"),
    [("comments/", 13), ("api/v1/comments/", 6), ("audit/", 3), ("dashboard/", 12)],
)
def test_lists(client, person, ids, django_assert_max_num_queries, path, most):
    client.force_login(person("admin"))
    with django_assert_max_num_queries(most):
        assert client.get(f"/{path}").status_code == 200
