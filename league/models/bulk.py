"""Many rows at once, without model instances or signals."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.apps import apps
from django.db import connection, connections, models

from league.models import versions
from league.models.writes import invalidate


def _table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _quoted(columns: Sequence[str]) -> list[str]:
    return [connection.ops.quote_name(column) for column in columns]


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Any],
    invalidates: Iterable[str] = (versions.SITE,),
) -> None:
    """bulk_create for plain values, about ten times as fast. It sends no signals."""
    invalidate(invalidates)
    if not rows:
        return
    names = ", ".join(_quoted(columns))
    blanks = ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {_table(model)} ({names}) VALUES ({blanks})"
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)  # type: ignore[arg-type]


def insert(rows: Sequence[models.Model]) -> None:
    """New rows of one model, in one statement. They get no ids, and the caller invalidates."""
    if rows:
        fields = [field for field in rows[0]._meta.concrete_fields if not field.primary_key]
        database = connections[connection.alias]  # Each use of the proxy is a lookup.
        values = [
            [f.get_db_prep_save(f.pre_save(row, True), database) for f in fields] for row in rows
        ]
        insert_rows(type(rows[0]), [str(f.column) for f in fields], values, invalidates=())


def update_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Sequence[Any],
    invalidates: Iterable[str] = (versions.SITE,),
) -> None:
    """bulk_update for plain values, about a hundred times as fast. Each row ends with its id."""
    invalidate(invalidates)
    if not rows:
        return
    settings = ", ".join(f"{name} = %s" for name in _quoted(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {_table(model)} SET {settings} WHERE id = %s", rows)


def analyze(*changed: type[models.Model]) -> None:
    """After a bulk load, PostgreSQL would plan for empty tables, and take minutes to join."""
    if connection.vendor == "postgresql":
        tables = ", ".join(_table(model) for model in changed)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {tables}")


MOST_BY_ID = 900  # Under SQLite's least limit on a query's values.


def behind() -> dict[str, int]:
    """Each sequence that would give an id that is taken, with its table's highest."""
    if connection.vendor != "postgresql":
        return {}
    found = {}
    with connection.cursor() as cursor:
        for model in apps.get_models(include_auto_created=True):
            if not isinstance(key := model._meta.pk, models.AutoField):
                continue
            highest = model._base_manager.aggregate(id=models.Max("pk"))["id"] or 0
            table = connection.ops.quote_name(model._meta.db_table)
            cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", [table, key.column])
            [sequence] = cursor.fetchone()
            cursor.execute(f"SELECT last_value + is_called::int FROM {sequence}")
            [next_id] = cursor.fetchone()
            if next_id <= highest:
                found[sequence] = highest
    return found


def catch_up() -> None:
    """It never lowers one, since a rollback brings the rows back and not the sequence."""
    with connection.cursor() as cursor:
        for sequence, highest in behind().items():
            cursor.execute("SELECT setval(%s, %s)", [sequence, highest])
