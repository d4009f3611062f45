"""The one way to write, and the way to read without seeing half of a write."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection, models, transaction
from django.utils.translation import gettext as _

from league.errors import Refused
from league.models import versions
from league.models.versions import Stamp

P = ParamSpec("P")
T = TypeVar("T")

_pending: ContextVar[dict[int, Any] | None] = ContextVar("pending", default=None)
_moved: ContextVar[set[str]] = ContextVar("moved")
_reading = ContextVar("reading", default=False)
_kept: ContextVar[dict[object, Any]] = ContextVar("kept")
_era: ContextVar[str | None] = ContextVar("era", default=None)


class Revision(models.Model):
    """One row. Updating it is the league's write lock."""

    stamp = models.CharField(max_length=16)
    # A restore begins a new era, in which the same ids may be other people's.
    era = models.CharField(max_length=16, default="")

    @classmethod
    def current_era(cls) -> str:
        return "".join(cls.objects.values_list("era", flat=True))

    @classmethod
    def begin_era(cls) -> None:
        cls.objects.update(era=secrets.token_hex(8))

    @classmethod
    def take_lock(cls) -> None:
        stamp = secrets.token_hex(8)
        if not cls.objects.update(stamp=stamp):
            cls.objects.update_or_create(pk=1, defaults={"stamp": stamp})

    @classmethod
    def advance(cls) -> None:
        """Has every page drawn again."""
        with transaction.atomic():
            cls.take_lock()
            Stamp.renew([versions.EVERYTHING])


@contextmanager
def one_era() -> Iterator[None]:
    """For a job that reads and then writes. If the league is restored meanwhile, it is refused."""
    token = _era.set(Revision.current_era())
    try:
        yield
    finally:
        _era.reset(token)


def _era_begun_in() -> str:
    era = _era.get()
    return Revision.current_era() if era is None else era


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
        Revision.take_lock()
        if Revision.current_era() != era:
            raise Refused(
                _("The league was restored from a backup just now, so this was not saved.")
            )
        token, moved = _pending.set({}), _moved.set(set())
        try:
            yield
            if not transaction.get_rollback():
                settle()
                _renew_stamps(_moved.get())
        finally:
            _pending.reset(token)
            _moved.reset(moved)


def move(names: Iterable[str]) -> None:
    """Names what the open write changes. A write that names nothing has every page drawn again."""
    if is_writing():
        _moved.get().update(names)


def _renew_stamps(moved: set[str]) -> None:
    if not moved or versions.EVERYTHING in moved:
        moved = {versions.EVERYTHING}
    Stamp.renew(moved | {versions.ANY_WRITE})


def is_writing() -> bool:
    return _pending.get() is not None


def settle() -> None:
    """Applies the open write's points now, so that it can go on to read them."""
    replays = pending_replays()
    for replay in replays.values():
        replay()
    replays.clear()


def pending_replays() -> dict[int, Any]:
    """What the open write will call as it ends, by season."""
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
        kept = _kept.set(_kept.get() if _reading.get() else {})
        token = _reading.set(True)
        try:
            yield
        finally:
            _reading.reset(token)
            _kept.reset(kept)


def kept_while_reading(most: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keeps a function's `most` latest answers until `reading()` ends: till then nothing changes.

    Publishing draws every page in one `reading()`, so what pages share is worked out once.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def keeping(*args: P.args, **kwargs: P.kwargs) -> T:
            if not _reading.get():
                return function(*args, **kwargs)
            kept = _kept.get()
            if function not in kept:
                kept[function] = lru_cache(most)(function)
            answer: T = kept[function](*args, **kwargs)
            return answer

        return keeping

    return decorate
