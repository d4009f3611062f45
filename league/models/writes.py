"""The one way to write, and the way to read without seeing half of a write."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import (
    InterfaceError,
    InternalError,
    OperationalError,
    connection,
    models,
    transaction,
)

# The database or its disk has failed us. A read-only PostgreSQL raises the last.
STORAGE_FAULTS = (OperationalError, InterfaceError, InternalError)

_pending: ContextVar[dict[int, Any] | None] = ContextVar("pending", default=None)


class Revision(models.Model):
    """One row. Updating it is the league's write lock, and its stamp is every page's ETag.

    The stamp is random, because a counter would repeat itself after a restore.
    """

    stamp = models.CharField(max_length=16)

    @classmethod
    def current(cls) -> str:
        # Every poll runs this, and building it with the ORM takes longer than running it.
        with connection.cursor() as cursor:
            cursor.execute("SELECT stamp FROM league_revision")
            return "".join(cursor.fetchone() or ())

    @classmethod
    def advance(cls) -> None:
        stamp = secrets.token_hex(8)
        if not cls.objects.update(stamp=stamp):
            cls.objects.update_or_create(pk=1, defaults={"stamp": stamp})


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that holds the write lock, and replays each touched season once, at its end."""
    with transaction.atomic():
        if _pending.get() is not None:
            yield
            return
        Revision.advance()
        replays: dict[int, Callable[[], None]] = {}
        token = _pending.set(replays)
        try:
            yield
            if not transaction.get_rollback():
                for replay in replays.values():
                    replay()
        finally:
            _pending.reset(token)


def pending_replays() -> dict[int, Any]:
    """What the open write will call as it ends, by season."""
    replays = _pending.get()
    if replays is None:
        raise RuntimeError("League data may only change inside writing().")
    return replays


@contextmanager
def reading() -> Iterator[None]:
    """A transaction whose queries all see one revision, and that holds up no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Not atomic(), which we have set to take SQLite's write lock as it begins.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.connection.rollback()
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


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


class StoredQuerySet(models.QuerySet):
    def delete(self) -> tuple[int, dict[str, int]]:
        with writing():
            return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]


class Stored(models.Model):
    """League data. Saving or deleting it is a write, in the shell as anywhere else."""

    objects = StoredQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        with writing():
            super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with writing():
            return super().delete(*args, **kwargs)

    def describe(self) -> str:
        """Its facts in plain words, for the history's before and after."""
        return str(self)
