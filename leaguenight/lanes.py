"""Each kind of request has threads of its own, so that a queue of one kind holds up no other."""

import asyncio
import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.conf import settings

from league.views.responses import is_download

T = TypeVar("T")
THREADS = 4
READS = ("GET", "HEAD", "OPTIONS")
BACKUP = re.compile(r"(^/organize/backup/|\.backup/\w+/)$")


class Crowded(Exception):
    """The work's turn did not come in time. It was not begun, and never will be."""


class Lane:
    def __init__(self, threads: int, patience: float | None = None) -> None:
        self.patience = patience
        self._pool = ThreadPoolExecutor(threads)

    async def run(self, work: Callable[[], T]) -> T:
        job = self._pool.submit(work)
        result = asyncio.wrap_future(job)
        if self.patience:
            await asyncio.wait([result], timeout=self.patience)
            if job.cancel():  # Work that has begun cannot be cancelled, and runs to its end.
                raise Crowded
        return await result


PAGES = Lane(threads=THREADS)
# Each is one player's own, and threads that draw together only slow each other down.
PHONES_PAGES = Lane(threads=1)
# These are drawn anew each time, and may write to their session.
SIGNED_IN = Lane(threads=2)
FORMS = Lane(threads=THREADS, patience=settings.THREAD_WAIT_SECONDS)
# A room that reports at once holds up no organizer, and waits for none but at the write lock.
# Its queue is long, and each turn in it short.
PHONES_FORMS = Lane(threads=2, patience=16)
DOWNLOADS = Lane(threads=1, patience=120)


def lane_for(environ: Mapping[str, Any]) -> Lane:
    if environ["PATH_INFO"].startswith(settings.PHONES_PATH):
        return PHONES_PAGES if environ["REQUEST_METHOD"] in READS else PHONES_FORMS
    if environ["REQUEST_METHOD"] not in READS:
        return FORMS
    if is_download(environ["PATH_INFO"]) or BACKUP.search(environ["PATH_INFO"]):
        return DOWNLOADS
    if f"{settings.SESSION_COOKIE_NAME}=" in environ.get("HTTP_COOKIE", ""):
        return SIGNED_IN
    return PAGES
