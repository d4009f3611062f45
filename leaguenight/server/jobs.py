"""Periodic background jobs.

Every worker of `serve` runs every job, and so does the `chores` command. So a job must itself
see whether it is due, and keep two processes from both doing it.
"""

import logging
import threading
from typing import NamedTuple

from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import import_string

from league.db_errors import is_storage_fault, storage_fault

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    function: str  # A dotted path. It takes no arguments.
    seconds: float = 0  # The rest before each run.

    def do(self) -> None:
        import_string(self.function)()


JOBS = [
    Job("leaguenight.backups.daily.back_up_if_due", seconds=settings.BACKUP_CHECK_SECONDS),
    Job("leaguenight.chat.sending.send_what_is_due", seconds=1),
]
# Done once as the server stops, since it may not run again for a week.
AT_CLOSING = [
    Job("leaguenight.backups.daily.back_up_at_shutdown"),
    Job("leaguenight.chat.sending.send_at_closing"),
]


def repeat(job: Job, stop: threading.Event) -> None:
    """A failure ends no job, and is logged once until it changes or clears."""
    last_failure = ""
    while not stop.wait(job.seconds):
        try:
            close_old_connections()
            job.do()
        except Exception as error:
            if repr(error) != last_failure:
                _report(job, error)
            last_failure = repr(error)
        else:
            last_failure = ""


def _report(job: Job, error: Exception) -> None:
    if is_storage_fault(error):
        logger.error("%s: %s", job.function, storage_fault(error))
    else:
        logger.exception("%s failed.", job.function)


def start() -> threading.Event:
    """A thread each, so that a slow job holds up no other. Set the event to stop them."""
    stop = threading.Event()
    for job in JOBS:
        threading.Thread(target=repeat, args=[job, stop], daemon=True).start()
    return stop


def close() -> None:
    for job in AT_CLOSING:
        try:
            job.do()
        except Exception as error:
            _report(job, error)
