"""The one way to write, and the way to read without seeing half of a write."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import (
    DatabaseError,
    InterfaceError,
    InternalError,
    OperationalError,
    connection,
    models,
    transaction,
)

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


def is_storage_fault(error: Exception) -> bool:
    """Whether the database or its disk has failed us, and not our own code."""
    # A damaged SQLite file raises the base class, and a read-only PostgreSQL an InternalError.
    return type(error) in (DatabaseError, OperationalError, InterfaceError, InternalError)
