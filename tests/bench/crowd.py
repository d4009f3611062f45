"""Phones that keep a page fresh as static/js/live.js does, however slow the server is.

A fetch's time is counted from its event, or from when its poll was due, so a queue counts too.
"""

import asyncio
import gzip
import math
import re
import resource
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode

EVERY, SLOW_POLL, LONGEST_REST = 5, (45, 75), 3  # Seconds, as the pages have them.
PATIENCE, WARM_UP_PATIENCE = 15, 120
HEADER = re.compile(r"\r\n([^:]+): *([^\r]*)")
COOKIE = re.compile(r"\r\nset-cookie: *([^=]+)=([^;]*)", re.IGNORECASE)
LOST = (OSError, EOFError)  # A timeout is an OSError.


class Timed(NamedTuple):
    what: str
    status: int  # 0 if no answer came in time.
    seconds: float


class Answer(NamedTuple):
    status: int
    headers: dict
    text: str


def p95(timings):
    seconds = sorted(timed.seconds for timed in timings)
    return seconds[math.ceil(0.95 * len(seconds)) - 1]


def failures(timings):
    return sum(timed.status not in (200, 302, 304) for timed in timings)


async def _chunks(reader):
    while size := int(await reader.readuntil(b"\n"), 16):
        yield (await reader.readexactly(size + 2))[:-2]
    await reader.readline()


class Phone:
    """It has one connection for its requests and, if it `listens`, another for its stream."""

    def __init__(self, path, cookies=None, *, listens=False, every=EVERY, part=""):
        self.path, self.cookies = path, dict(cookies or {})
        self.listens, self.every = listens, every
        self.refresh = {"HX-Request": "true"} | ({"HX-Trigger": part} if part else {})
        self.port = self.kept = self.news_at = self.due = None
        self.has_news, self.is_ready = asyncio.Event(), False

    def on_page(self, text):
        """For a phone that reads what it is sent."""

    def hang_up(self):
        if self.kept:
            self.kept[1].close()
        self.kept = None

    async def _begin(self, connection, path, headers, form=None):
        reader, writer = connection
        body = urlencode(form or {})
        headers = {"Accept-Encoding": "gzip", "Accept-Language": "en-GB,en;q=0.9", **headers}
        if self.cookies:
            headers["Cookie"] = "; ".join(map("=".join, self.cookies.items()))
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["Content-Length"] = len(body)
        lines = [f"{'POST' if form else 'GET'} {path} HTTP/1.1", f"Host: 127.0.0.1:{self.port}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        writer.write("\r\n".join([*lines, "", body]).encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
        self.cookies |= COOKIE.findall(head)
        return int(head.split()[1]), {name.lower(): value for name, value in HEADER.findall(head)}

    async def _exchange(self, *request):
        self.kept = self.kept or await asyncio.open_connection("127.0.0.1", self.port)
        status, headers = await self._begin(self.kept, *request)
        if status == 304:
            return Answer(status, headers, "")
        if "transfer-encoding" in headers:
            body = b"".join([chunk async for chunk in _chunks(self.kept[0])])
        else:
            body = await self.kept[0].readexactly(int(headers["content-length"]))
        if not headers["content-type"].startswith("text/html"):
            return Answer(status, headers, "")
        body = gzip.decompress(body) if "content-encoding" in headers else body
        return Answer(status, headers, body.decode())

    async def ask(self, path, form=None, **headers):
        if self.kept:
            try:
                return await self._exchange(path, headers, form)
            except (ConnectionError, EOFError):
                self.hang_up()  # A browser asks again if a kept connection has been closed.
        return await self._exchange(path, headers, form)

    async def _fetch(self, due):
        self.due = due
        try:
            async with asyncio.timeout_at(due + (PATIENCE if self.is_ready else WARM_UP_PATIENCE)):
                status, headers, text = await self.ask(self.path, **self.refresh)
        except LOST:
            self.hang_up()
            return Timed(self.path, 0, time.monotonic() - due)
        finally:
            self.due = None
        self.on_page(text)
        if "etag" in headers:
            self.refresh["If-None-Match"] = headers["etag"]
        return Timed(self.path, status, time.monotonic() - due)

    async def _listen(self, fetches):
        """A stream that is refused or cut counts as a failure."""
        connection = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            with suppress(*LOST):
                asking = f"{self.path}?lang=en-gb", {"Accept": "text/event-stream"}
                if (await self._begin(connection, *asking))[0] == 200:
                    async for chunk in _chunks(connection[0]):
                        if b"event: changed" in chunk:
                            self.news_at = self.news_at or time.monotonic()
                            self.has_news.set()
            fetches.append(Timed("its stream", 0, 0))
        finally:
            connection[1].close()

    async def _follow_the_stream(self, fetches, dice):
        slow_poll = dice.uniform(*SLOW_POLL)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(slow_poll):
                    await self.has_news.wait()
            began, due, self.news_at = time.monotonic(), self.news_at, None
            self.has_news.clear()
            fetches.append(await self._fetch(due or began))
            self.is_ready = True
            await asyncio.sleep(min(2 * (time.monotonic() - began), LONGEST_REST))

    async def _poll(self, fetches, dice):
        due = time.monotonic() + dice.uniform(0, self.every)
        while True:
            await asyncio.sleep(due - time.monotonic())
            fetches.append(await self._fetch(due))
            if not self.is_ready:  # The first, cold fetch leaves no backlog of polls.
                due += (time.monotonic() - due) // self.every * self.every
            due += self.every
            self.is_ready = True

    async def follow(self, fetches, dice):
        try:
            if self.listens:
                await asyncio.gather(self._listen(fetches), self._follow_the_stream(fetches, dice))
            else:
                await self._poll(fetches, dice)
        finally:
            self.hang_up()


class Crowd:
    """Its phones run in a thread. Entering it waits for their first fetches, which do not count."""

    def __init__(self, port, phones=()):
        self.port, self.first, self.phones = port, phones, []
        self.fetches, self.tasks, self.dice = [], [], Random(0)
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)

    def __enter__(self):
        _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
        self.thread.start()
        for phone in self.first:
            self.run(self.join(phone))
        self.settle()
        assert not failures(self.fetches), [one for one in self.fetches if one.status != 200][:5]
        return self

    def __exit__(self, *error):
        async def leave():
            for task in self.tasks:
                task.cancel()
            await asyncio.gather(*self.tasks, return_exceptions=True)

        self.run(leave())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    async def join(self, phone):
        phone.port = self.port
        self.phones.append(phone)
        self.tasks.append(asyncio.create_task(phone.follow(self.fetches, self.dice)))

    def settle(self):
        deadline = time.monotonic() + WARM_UP_PATIENCE
        while not all(phone.is_ready for phone in self.phones):
            assert time.monotonic() < deadline, "Some phones have never had their page."
            time.sleep(0.1)

    def watch(self, seconds, jobs=()):
        """Gives the fetches, and what the jobs returned. One job starts each second."""
        start, earlier, working = time.monotonic(), len(self.fetches), []
        with ThreadPoolExecutor(len(jobs) or 1) as threads:
            for second, job in enumerate(jobs):
                time.sleep(max(0, start + second - time.monotonic()))
                working.append(threads.submit(job))
        time.sleep(max(0, start + seconds - time.monotonic()))
        ended = time.monotonic()
        while any(phone.due and phone.due < ended for phone in self.phones):
            time.sleep(0.01)  # The slowest fetches must count too.
        assert not any(task.done() for task in self.tasks), "A phone has broken down."
        return self.fetches[earlier:], [job.result() for job in working]
