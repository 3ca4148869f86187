"""Insert many rows at once. `bulk_create` spends ten times as long on each in Python."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

# SQLite's limit on a statement's parameters.
MOST_VALUES = 32_766


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[Any]], **same: Any
) -> list[int]:
    """Returns the keys that the database gave them. `rows` hold values as it takes them.

    Any other field has one value in all rows: the one in `same`, or else its default.
    """
    fields = {field.attname: field for field in model._meta.concrete_fields}
    others = [f for name, f in fields.items() if name not in names and not f.primary_key]
    shared = [f.get_db_prep_save(same.get(f.attname, f.get_default()), connection) for f in others]
    step = (MOST_VALUES - len(shared)) // len(names)
    keys: list[int] = []
    with connection.cursor() as cursor:
        for first in range(0, len(rows), step):
            part = rows[first : first + step]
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
