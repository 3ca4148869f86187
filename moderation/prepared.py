"""Queries that are compiled once. Half of a review's time would go into building the same SQL."""

from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.query import get_related_populators

M = TypeVar("M", bound=Model)


class Slot(Expression):
    """Stands in a filter for a number, text or time that is given with each use."""

    def __init__(self, name: str) -> None:
        super().__init__(Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class Prepared(Generic[M]):
    """Of whole models. It follows `select_related` and `select_for_update`."""

    def __init__(self, rows: QuerySet[M]) -> None:
        self._rows = rows

    def all(self, **values: object) -> list[M]:
        compiler, sql, parameters, converters, populators = self._compiled
        given = [_adapted(values[p.name]) if isinstance(p, Slot) else p for p in parameters]
        with connection.cursor() as cursor:
            cursor.execute(sql, given)
            rows = cursor.fetchall()
        model, found = self._rows.model, []
        names = [field.attname for field in model._meta.concrete_fields]
        for row in compiler.apply_converters(rows, converters):
            found.append(model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)]))
            for populator in populators:
                populator.populate(row, found[-1])
        return found

    def first(self, **values: object) -> M | None:
        return next(iter(self.all(**values)), None)

    @cached_property
    def _compiled(self) -> tuple[Any, ...]:
        # The steps of Django's `ModelIterable` that are the same each time.
        compiler: Any = self._rows.query.clone().get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        populators = get_related_populators(  # type: ignore[call-arg]  # The stubs are Django 6's.
            compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
        )
        return compiler, sql, parameters, converters, populators


def _adapted(value: object) -> Any:
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
