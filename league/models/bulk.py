"""Many rows at once, without model instances or signals."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models


def _quoted(model: type[models.Model], fields: Sequence[str]) -> tuple[str, list[str]]:
    quote = connection.ops.quote_name
    return quote(model._meta.db_table), [quote(field) for field in fields]


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Any]) -> None:
    """bulk_create for plain values, about ten times as fast. It sends no signals."""
    table, names = _quoted(model, columns)
    blanks = ", ".join(["%s"] * len(names))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {table} ({', '.join(names)}) VALUES ({blanks})", rows)  # type: ignore[arg-type]


def update_rows(model: type[models.Model], columns: Sequence[str], rows: Sequence[Any]) -> None:
    """bulk_update for plain values, about a hundred times as fast. Each row ends with its id."""
    table, names = _quoted(model, columns)
    settings = ", ".join(f"{name} = %s" for name in names)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {settings} WHERE id = %s", rows)


def analyze(*changed: type[models.Model]) -> None:
    """After a bulk load, PostgreSQL would plan for empty tables, and take minutes to join."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(_quoted(model, [])[0] for model in changed)}")
