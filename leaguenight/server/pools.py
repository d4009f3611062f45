"""Each kind of request has threads of its own, so that a queue of one kind holds up no other."""

import asyncio
import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.conf import settings

from league.web.responses import is_download

T = TypeVar("T")
THREADS = 4
READS = ("GET", "HEAD", "OPTIONS")
BACKUP = re.compile(r"(^/organize/backup/|\.backup/\w+/)$")


class QueueTimeout(Exception):
    """The work's turn did not come in time. It was not begun, and never will be."""


class Pool:
    def __init__(self, threads: int, queue_timeout: float | None = None) -> None:
        self.queue_timeout = queue_timeout
        self._pool = ThreadPoolExecutor(threads)

    async def run(self, work: Callable[[], T]) -> T:
        job = self._pool.submit(work)
        result = asyncio.wrap_future(job)
        if self.queue_timeout:
            await asyncio.wait([result], timeout=self.queue_timeout)
            if job.cancel():  # Work that has begun cannot be cancelled, and runs to its end.
                raise QueueTimeout
        return await result


PAGES = Pool(threads=THREADS)
# Each is one player's own, and threads that draw together only slow each other down.
PHONES_PAGES = Pool(threads=1)
# These are drawn anew each time, and may write to their session.
SIGNED_IN = Pool(threads=2)
FORMS = Pool(threads=THREADS, queue_timeout=settings.THREAD_WAIT_SECONDS)
# A room that reports at once holds up no organizer, and waits for none but at the write lock.
# Its queue is long, and each turn in it short.
PHONES_FORMS = Pool(threads=2, queue_timeout=16)
DOWNLOADS = Pool(threads=1, queue_timeout=120)


def pool_for(environ: Mapping[str, Any]) -> Pool:
    if environ["PATH_INFO"].startswith(settings.PHONES_PATH):
        return PHONES_PAGES if environ["REQUEST_METHOD"] in READS else PHONES_FORMS
    if environ["REQUEST_METHOD"] not in READS:
        return FORMS
    if is_download(environ["PATH_INFO"]) or BACKUP.search(environ["PATH_INFO"]):
        return DOWNLOADS
    if f"{settings.SESSION_COOKIE_NAME}=" in environ.get("HTTP_COOKIE", ""):
        return SIGNED_IN
    return PAGES
