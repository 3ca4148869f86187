import hashlib
from typing import Any

import msgspec
from django.db import migrations
from django.utils import timezone

from moderation.queue.keys import head_start, key_of, kind_bits

SEARCH = {
    "sqlite": [
        "CREATE VIRTUAL TABLE comment_search USING fts5"
        "(text, content=moderation_comment, content_rowid=id)",
        # Django drops a trigger when it rebuilds the table: a later migration must make it again.
        "CREATE TRIGGER comment_search_delete AFTER DELETE ON moderation_comment "
        "WHEN EXISTS (SELECT 1 FROM comment_search_docsize WHERE id = old.id) BEGIN "
        "INSERT INTO comment_search (comment_search, rowid, text) "
        "VALUES ('delete', old.id, old.text); END",
    ],
    "postgresql": [
        "CREATE INDEX comment_search ON moderation_comment USING gin (to_tsvector('simple', text))"
    ],
}


def add_search(apps: Any, editor: Any) -> None:
    for statement in SEARCH[editor.connection.vendor]:
        editor.execute(statement)


def drop_search(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "sqlite":
        editor.execute("DROP TRIGGER comment_search_delete")
        editor.execute("DROP TABLE comment_search")
    else:
        editor.execute("DROP INDEX comment_search")


def fill(apps: Any, editor: Any) -> None:
    Comment, Entry, Token, Upload = (
        apps.get_model("moderation", name) for name in ("Comment", "QueueEntry", "Token", "Upload")
    )
    Token.objects.bulk_create(
        Token(secret=secret) for secret in apps.get_model("knox", "AuthToken").objects.all()
    )
    for upload in list(Upload.objects.all()):
        comments = Comment.objects.filter(upload=upload)
        comments.update(received_at=upload.created_at)
        entries = Entry.objects.filter(comment__upload=upload)
        entries.update(upload_key=upload.pk, head_start=head_start(upload.created_at))
        fingerprint = _fill_comments(comments, editor.connection)
        if upload.imported == upload.rows > 0:
            upload.fingerprint = fingerprint
        if upload.text_column:
            upload.wanted = upload.mapping = {"text": upload.text_column}
        upload.save()
    threats = Entry.objects.filter(kinds__in=[n for n in range(32) if n & kind_bits(["threat"])])
    threats.filter(priority__gte=0.7).update(threat_since=timezone.now())


def _fill_comments(comments: Any, connection: Any) -> str:
    digest, number, last = hashlib.sha256(), 0, 0
    rows = comments.order_by("pk").values_list("pk", "text", "columns", "entry__prediction__spans")
    while chunk := list(rows.filter(pk__gt=last)[:2_000]):
        last = chunk[-1][0]
        for _, text, columns, _ in chunk:
            digest.update(msgspec.msgpack.encode((text, sorted(columns.values()))))
        with connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE moderation_comment SET number = %s WHERE id = %s",
                [(number + index, row[0]) for index, row in enumerate(chunk)],
            )
            cursor.executemany(
                "UPDATE moderation_queueentry SET text_key = %s, kinds = %s WHERE comment_id = %s",
                [
                    (key_of(text), kind_bits(span["kind"] for span in spans or []), pk)
                    for pk, text, _, spans in chunk
                ],
            )
        number += len(chunk)
    return digest.hexdigest()


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0004_workbench_and_files"),
        ("knox", "0009_extend_authtoken_field"),
    ]
    operations = [
        migrations.RunPython(add_search, drop_search),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
