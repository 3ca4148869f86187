"""Full-text search: FTS5 on SQLite, and PostgreSQL's own."""

import re

from django.db import connection, transaction
from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.lookups import GreaterThanOrEqual

from moderation.comments.models import BEYOND_ASCII, Comment, ExtraBytes

CHUNK_COMMENTS = 500
MERGED_PAGES = 200
MOST_WORDS = 20
_TERM = re.compile(r'"([^"]+)"|(\S+)')
_WORD = re.compile(r"[^\W_]")
_LAST_INDEXED = "SELECT coalesce(max(id), 0) FROM comment_search_docsize"


def containing(query: str) -> Q:
    """Comments with every word, and every phrase in quotes. Nothing else in it is syntax."""
    terms = [phrase or word for phrase, word in _TERM.findall(query)][:MOST_WORDS]
    # Emoji, punctuation and scripts without spaces are not words to either index.
    words = [term for term in terms if _WORD.search(term) and max(term) < "\u0e00"]
    found = Q(*(_verbatim(term) for term in terms if term not in words))
    if not words:
        return found
    if connection.vendor == "postgresql":
        sql = "to_tsvector('simple', moderation_comment.text) @@ phraseto_tsquery('simple', %s)"
        return Q(found, *(RawSQL(sql, [word], output_field=BooleanField()) for word in words))
    phrases = " ".join('"{}"'.format(word.replace('"', " ")) for word in words)
    recent = Comment.objects.filter(*(Q(text__icontains=word) for word in words)) & _unindexed()
    recent_sql, values = recent.values("pk").query.sql_with_params()
    # One list of ids: with an OR, SQLite would read every comment.
    sql = f"SELECT rowid FROM comment_search WHERE comment_search MATCH %s UNION ALL {recent_sql}"
    return found & Q(pk__in=RawSQL(sql, [phrases, *values]))


def _verbatim(term: str) -> Q:
    found = Q(text__contains=term)
    if term.isascii():
        return found
    # It changes no result, but an index then rules out most texts unread.
    extra = len(term.encode()) - len(term)
    return Q(BEYOND_ASCII, GreaterThanOrEqual(ExtraBytes("text"), extra), found)


def index_more() -> bool:
    """SQLite's index follows behind imports, which it would halve in speed. False once level."""
    if connection.vendor != "sqlite":
        return False
    if not _unindexed().exists():
        return False
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO comment_search (rowid, text) SELECT id, text FROM moderation_comment "
            f"WHERE id > ({_LAST_INDEXED}) ORDER BY id LIMIT {CHUNK_COMMENTS}"
        )
    return True


def forget_deleted() -> None:
    """SQLite's index only marks a deleted comment's words, until it is merged."""
    # As FTS5's `optimize` in short steps: a negative size starts the merge, a positive continues.
    pages, is_merging = -MERGED_PAGES, connection.vendor == "sqlite"
    while is_merging:
        with transaction.atomic(), connection.cursor() as cursor:
            before = connection.connection.total_changes
            cursor.execute(
                "INSERT INTO comment_search (comment_search, rank) VALUES ('merge', %s)", [pages]
            )
            pages, is_merging = MERGED_PAGES, connection.connection.total_changes - before > 1


def _unindexed() -> QuerySet[Comment]:
    return Comment.objects.filter(pk__gt=RawSQL(_LAST_INDEXED, []))
