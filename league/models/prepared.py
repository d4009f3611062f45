"""Queries that are built once. The ORM takes ten times as long to build one as to run it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection
from django.db.models import BigIntegerField, Model, QuerySet, Value
from django.db.models.query import ModelIterable, get_related_populators  # type: ignore[attr-defined]

P = ParamSpec("P")
T = TypeVar("T")
M = TypeVar("M", bound=Model)
LARGEST_ID = BigIntegerField.MAX_BIGINT


class _Argument(Value):
    """Stands in a query for one of the values that it is run with."""

    def __init__(self, index: int, example: Any) -> None:
        super().__init__(example)
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Statement:
    def __init__(self, rows: QuerySet) -> None:
        self.compiler = rows.query.get_compiler(rows.db)
        self.sql, self.params = self.compiler.as_sql()
        columns = [column for column, _sql, _alias in self.compiler.select]
        self.converters = self.compiler.get_converters(columns)
        self.model = rows.model if rows._iterable_class is ModelIterable else None
        if self.model:
            self.width = len(self.model._meta.concrete_fields)
            self.related = get_related_populators(
                self.compiler.klass_info, self.compiler.select, rows.db
            )

    def _instance(self, row: tuple[Any, ...]) -> Any:
        instance = self.model.from_db(connection.alias, [], row[: self.width])  # type: ignore[union-attr]
        for related in self.related:
            related.populate(row, instance)
        return instance

    def run(self, values: tuple[Any, ...]) -> list[Any]:
        if any(isinstance(value, int) and abs(value) > LARGEST_ID for value in values):
            return []  # An address can hold any number, and SQLite would refuse it.
        params = [
            param.output_field.get_db_prep_value(values[param.index], connection)
            if isinstance(param, _Argument)
            else param
            for param in self.params
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, params)
            rows: list[Any] = cursor.fetchall()
        if self.converters:
            rows = list(map(tuple, self.compiler.apply_converters(rows, self.converters)))
        return list(map(self._instance, rows)) if self.model else rows


def prepared(build: Callable[P, QuerySet]) -> Callable[P, list[Any]]:
    """Gives the rows of `build`'s query, as tuples or as models.

    `build` runs only once, so it may do nothing with its arguments but pass them to lookups. They
    are single values, such as an id or a date, and never None. A model's class is passed as it is.
    With `*ids`, it is built once for each number of them, so there should be few, and at least one.
    """
    statements: dict[tuple[type, ...], _Statement] = {}

    @wraps(build)
    def run(*values: Any) -> list[Any]:
        kinds = tuple(value if isinstance(value, type) else type(value) for value in values)
        if kinds not in statements:
            arguments = [
                value if isinstance(value, type) else _Argument(index, value)
                for index, value in enumerate(values)
            ]
            statements[kinds] = _Statement(build(*arguments))  # type: ignore[arg-type, call-arg]
        return statements[kinds].run(values)

    return run  # type: ignore[return-value]


@prepared
def _with_id(model: Any, pk: int) -> QuerySet:
    return model._default_manager.filter(pk=pk).order_by()  # type: ignore[no-any-return]


def by_id(model: type[M], pk: int | None) -> M | None:
    return None if pk is None else next(iter(_with_id(model, pk)), None)


def first_value(rows: list[tuple[T]]) -> T | None:
    return rows[0][0] if rows else None
