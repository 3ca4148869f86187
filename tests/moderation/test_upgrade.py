import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from moderation.models import QueueEntry, Token, Upload
from moderation.reviews.gold import gold_reviews
from moderation.reviews.wholesale import copies_of
from tests.comments import imported


@pytest.mark.django_db(transaction=True)
def test_a_site_from_before_sources_opens_whole():
    def migrate(target=None):
        executor = MigrationExecutor(connection)
        executor.migrate([target] if target else executor.loader.graph.leaf_nodes())
        return executor.loader.project_state([target, knox]).apps if target else None

    knox = ("knox", "0009_extend_authtoken_field")
    apps = migrate(("moderation", "0003_learning_loop"))

    def create(model, /, **fields):
        return apps.get_model("moderation", model).objects.create(**fields)

    try:
        user, version = create("User", username="old"), create("ModelVersion", recipe={})
        apps.get_model("knox", "AuthToken").objects.create(digest="d", token_key="k", user=user)
        counts = dict.fromkeys(("rows", "imported", "scored"), 2)
        upload = create("Upload", uploaded_by=user, text_column="body", state="done", **counts)
        for line in (2, 3):
            comment = create("Comment", upload=upload, line=line, text="die", columns={"a": "b"})
            spans = [{"start": 0, "end": 3, "kind": "threat"}]
            found = create("Prediction", comment=comment, model=version, score=0.9, spans=spans)
            entry = create(
                "QueueEntry",
                comment=comment,
                prediction=found,
                priority=0.9,
                scored_by=version,
                characters=3,
            )
        entry.review = create("Review", comment=comment, moderator=user, spans=spans)
        entry.save()
    finally:
        migrate()

    assert Upload.objects.get().text_column == "body"
    assert Token.objects.get().secret.user.username == "old"
    assert gold_reviews().get().spans == spans
    [undecided] = copies_of(QueueEntry.objects.get(pk=comment.pk))
    assert undecided.threat_since
    assert imported("a,body\nb,die\nb,die\n").matched == 2
