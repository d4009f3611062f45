"""The one way to write, and the way to read without seeing half of a write."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connection, models, transaction
from django.utils.translation import gettext as _

from league.errors import Refused
from league.models import versions
from league.models.prepared import prepared

_pending: ContextVar[dict[int, Any] | None] = ContextVar("pending", default=None)
_invalidated: ContextVar[set[str]] = ContextVar("invalidated")
_reading = ContextVar("reading", default=False)
_era: ContextVar[str | None] = ContextVar("era", default=None)


class WriteLock(models.Model):
    """One row. Updating it takes the league's write lock."""

    token = models.CharField(max_length=16)
    # A restore begins a new era, in which the same ids may be other people's.
    era = models.CharField(max_length=16, default="")

    @classmethod
    def current_era(cls) -> str:
        return "".join(era for (era,) in _eras())

    @classmethod
    def begin_era(cls) -> None:
        cls.objects.update(era=secrets.token_hex(8))

    @classmethod
    def take_lock(cls) -> None:
        token = secrets.token_hex(8)
        if not cls.objects.update(token=token):
            cls.objects.update_or_create(pk=1, defaults={"token": token})


@prepared
def _eras() -> models.QuerySet:
    return WriteLock.objects.values_list("era")


@contextmanager
def one_era() -> Iterator[None]:
    """For a job that reads and then writes. If the league is restored meanwhile, it is refused."""
    token = _era.set(WriteLock.current_era())
    try:
        yield
    finally:
        _era.reset(token)


def _era_begun_in() -> str:
    era = _era.get()
    return WriteLock.current_era() if era is None else era


@contextmanager
def writing(era: str | None = None) -> Iterator[None]:
    """A transaction that holds the write lock, and replays each touched season once, at its end.

    `era` is the one in which the caller began to read what it is about to change.
    """
    if _reading.get():
        raise RuntimeError("Nothing can be written inside reading().")
    if is_writing():
        with transaction.atomic():
            yield
        return
    if era is None:
        era = _era_begun_in()
    with transaction.atomic():
        WriteLock.take_lock()
        if WriteLock.current_era() != era:
            raise Refused(
                _("The league was restored from a backup just now, so this was not saved.")
            )
        token, invalidated = _pending.set({}), _invalidated.set(set())
        try:
            yield
            if not transaction.get_rollback():
                apply_points()
                versions.renew({versions.ANY_WRITE, *(_invalidated.get() or [versions.SITE])})
        finally:
            _pending.reset(token)
            _invalidated.reset(invalidated)


def invalidate(keys: Iterable[str]) -> None:
    """Names the cache versions of what the open write changes. Naming none invalidates all."""
    if is_writing():
        _invalidated.get().update(keys)


def is_writing() -> bool:
    return _pending.get() is not None


def apply_points() -> None:
    """Applies the open write's points now, so that it can go on to read them."""
    replays = pending_replays()
    for replay in replays.values():
        replay.store()
    replays.clear()


def pending_replays() -> dict[int, Any]:
    """The replays that the open write will store as it ends, by season."""
    replays = _pending.get()
    if replays is None:
        raise RuntimeError("League data may only change inside writing().")
    return replays


def _only_read(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
    """SQLite would take the write, and then lose it. A bulk write starts with BEGIN."""
    if sql.lstrip().upper().startswith(("INSERT", "UPDATE", "DELETE", "BEGIN")):
        raise RuntimeError("Nothing can be written inside reading().")
    return execute(sql, *rest)


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.in_atomic_block or _reading.get():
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


@contextmanager
def reading() -> Iterator[None]:
    """A transaction whose queries all see one revision, and that holds up no writer."""
    with _snapshot(), connection.execute_wrapper(_only_read):
        token = _reading.set(True)
        try:
            yield
        finally:
            _reading.reset(token)
