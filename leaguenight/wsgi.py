import multiprocessing
import os
import threading
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

# A command waits longer, but a form must have its answer before it gives up.
LOCK_WAIT_SECONDS = 12

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaguenight.settings")
application = get_wsgi_application()


@receiver(connection_created)
def _wait_briefly(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    milliseconds = LOCK_WAIT_SECONDS * 1000
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA busy_timeout = {milliseconds}")
    else:
        # A writer waits twice, with this limit each time: to be next, and then for the row.
        connection.connection.execute(f"SET lock_timeout = {milliseconds // 2}")


def _exit_with(server: multiprocessing.process.BaseProcess) -> None:
    server.join()
    os._exit(1)


# A worker that outlived a killed server would hold the port against the next start.
if parent := multiprocessing.parent_process():
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
