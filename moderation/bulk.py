"""Change many rows: in short transactions, and inserting them quickly."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

from django.db import connection, models

# SQLite's limit on a statement's parameters.
MOST_VALUES = 32_766
# One transaction's worth. On SQLite it holds up every review.
CHUNK_COMMENTS = 200
T = TypeVar("T")


def in_chunks(items: Sequence[T], size: int = CHUNK_COMMENTS) -> Iterator[Sequence[T]]:
    return (items[first : first + size] for first in range(0, len(items), size))


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[Any]], **same: Any
) -> list[int]:
    """As `bulk_create`, which spends ten times as long on each row in Python. Returns their keys.

    `rows` hold values as the database takes them.
    Any other field has one value in all rows: the one in `same`, or else its default.
    """
    fields = {field.attname: field for field in model._meta.concrete_fields}
    others = [f for name, f in fields.items() if name not in names and not f.primary_key]
    shared = [f.get_db_prep_save(same.get(f.attname, f.get_default()), connection) for f in others]
    keys: list[int] = []
    with connection.cursor() as cursor:
        for part in in_chunks(rows, (MOST_VALUES - len(shared)) // len(names)):
            statement = _statement(model, [fields[name] for name in names], others, len(part))
            cursor.execute(statement, [*shared, *chain.from_iterable(part)])
            if connection.vendor == "sqlite":  # It has one writer, so the keys have no gaps.
                keys += range(cursor.lastrowid - len(part) + 1, cursor.lastrowid + 1)
            else:
                keys += sorted(key for (key,) in cursor.fetchall())
    return keys


def _statement(
    model: type[models.Model], own: list[models.Field], shared: list[models.Field], rows: int
) -> str:
    quoted, is_sqlite = connection.ops.quote_name, connection.vendor == "sqlite"
    # SQLite's own mark spares Django a search of the whole statement.
    mark = "?" if is_sqlite else "%s"
    # PostgreSQL takes a quoted value in a list for text.
    casts = ["" if is_sqlite else f"::{field.cast_db_type(connection)}" for field in own]
    selected = [f"column{number}{cast}" for number, cast in enumerate(casts, start=1)]
    values = ", ".join([f"({', '.join([mark] * len(own))})"] * rows)
    return (
        f"INSERT INTO {quoted(model._meta.db_table)} "
        f"({', '.join(quoted(str(field.column)) for field in [*own, *shared])}) "
        f"SELECT {', '.join([*selected, *[mark] * len(shared)])} FROM (VALUES {values}) AS new"
    ) + ("" if is_sqlite else f" RETURNING {quoted(str(model._meta.pk.column))}")
