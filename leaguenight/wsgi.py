import multiprocessing
import os
import sqlite3
import threading
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

ONE_TRY_MILLISECONDS = 20
CACHE_KILOBYTES = 500
LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaguenight.settings")
application = get_wsgi_application()


def _keep_trying(execute: Callable[..., Any], *statement: Any) -> Any:
    """SQLite alone asks for its lock ever less often, so newcomers would pass an old waiter."""
    deadline = time.monotonic() + settings.LOCK_WAIT_SECONDS
    while True:
        try:
            return execute(*statement)
        except OperationalError as error:
            is_locked = getattr(error.__cause__, "sqlite_errorcode", 0) in LOCKED
            if not is_locked or time.monotonic() > deadline:
                raise


@receiver(connection_created)
def _set_up_for_serving(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA busy_timeout = {ONE_TRY_MILLISECONDS}")
        # Every thread has a cache of its own, which any other's write empties.
        connection.connection.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
        if _keep_trying not in connection.execute_wrappers:
            connection.execute_wrappers.insert(0, _keep_trying)
    else:
        # A writer waits twice, with this limit each time: to be next, and then for the row.
        connection.connection.execute(f"SET lock_timeout = '{settings.LOCK_WAIT_SECONDS // 2}s'")


def _exit_with(server: multiprocessing.process.BaseProcess) -> None:
    server.join()
    os._exit(1)


# A worker that outlived a killed server would hold the port against the next start.
if parent := multiprocessing.parent_process():
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
