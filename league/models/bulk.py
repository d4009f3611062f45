"""Many rows at once, without model instances or signals."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models

from league import stamps
from league.models.writes import move


def _table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _quoted(columns: Sequence[str]) -> list[str]:
    return [connection.ops.quote_name(column) for column in columns]


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Any],
    moves: Iterable[str] = (stamps.EVERYTHING,),
) -> None:
    """bulk_create for plain values, about ten times as fast. It sends no signals."""
    move(moves)
    names = ", ".join(_quoted(columns))
    blanks = ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {_table(model)} ({names}) VALUES ({blanks})"
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)  # type: ignore[arg-type]


def update_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Sequence[Any],
    moves: Iterable[str] = (stamps.EVERYTHING,),
) -> None:
    """bulk_update for plain values, about a hundred times as fast. Each row ends with its id."""
    move(moves)
    settings = ", ".join(f"{name} = %s" for name in _quoted(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {_table(model)} SET {settings} WHERE id = %s", rows)


def analyze(*changed: type[models.Model]) -> None:
    """After a bulk load, PostgreSQL would plan for empty tables, and take minutes to join."""
    if connection.vendor == "postgresql":
        tables = ", ".join(_table(model) for model in changed)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {tables}")
