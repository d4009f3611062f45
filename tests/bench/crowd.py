"""Phones that poll on schedule however slow the server is, each on a connection that it keeps.

A poll's time is counted from when it was due, so a queue in front of it counts too.
"""

import asyncio
import gzip
import math
import re
import resource
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import NamedTuple

EVERY, PATIENCE, WARM_UP_PATIENCE = 5, 15, 120  # Seconds. The first two are the pages' own.
HEADER = re.compile(r"\r\n([^:]+): *([^\r]*)")


class Timed(NamedTuple):
    what: str
    status: int  # 0 if no answer came in time.
    seconds: float


def p95(timings):
    seconds = sorted(timed.seconds for timed in timings)
    return seconds[math.ceil(0.95 * len(seconds)) - 1]


def failures(timings):
    return sum(timed.status not in (200, 302, 304) for timed in timings)


class Phone:
    on_page = None  # For a phone that reads what it is sent.

    def __init__(self, path, cookies=None):
        self.path, self.stream = path, None
        self.headers = {"HX-Request": "true", "Accept-Encoding": "gzip"}
        if cookies:
            self.headers["Cookie"] = "; ".join(f"{k}={v}" for k, v in cookies.items())

    def hang_up(self):
        if self.stream:
            self.stream[1].close()
        self.stream = None

    async def _exchange(self, port):
        self.stream = self.stream or await asyncio.open_connection("127.0.0.1", port)
        reader, writer = self.stream
        lines = [f"GET {self.path} HTTP/1.1", f"Host: 127.0.0.1:{port}"]
        lines += [f"{name}: {value}" for name, value in self.headers.items()]
        writer.write("\r\n".join([*lines, "", ""]).encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
        status = int(head.split()[1])
        headers = {name.lower(): value for name, value in HEADER.findall(head)}
        body = b""
        if status != 304 and "transfer-encoding" in headers:
            while size := int(await reader.readline(), 16):
                body += (await reader.readexactly(size + 2))[:-2]
            await reader.readline()
        elif status != 304:
            body = await reader.readexactly(int(headers["content-length"]))
        if body and self.on_page:
            self.on_page(gzip.decompress(body) if "content-encoding" in headers else body)
        if "etag" in headers:
            self.headers["If-None-Match"] = headers["etag"]
        return status

    async def _ask(self, port):
        if self.stream:
            try:
                return await self._exchange(port)
            except (ConnectionError, EOFError):
                self.hang_up()  # A browser asks again if a kept connection has been closed.
        return await self._exchange(port)

    async def poll(self, port, due, patience=PATIENCE):
        clock = asyncio.get_running_loop().time
        await asyncio.sleep(due - clock())
        try:
            async with asyncio.timeout_at(due + patience):
                status = await self._ask(port)
        except (OSError, EOFError):  # A timeout is an OSError.
            status = 0
            self.hang_up()
        return Timed(self.path, status, clock() - due)


class Crowd:
    """Entering it runs the first, cold round of polls, which is not counted."""

    def __init__(self, port, phones, every=EVERY):
        self.every = every
        self.port, self.phones, self.runner = port, phones, asyncio.Runner()
        dice = Random(0)
        self.offsets = {phone: dice.uniform(0, every) for phone in phones}

    def __enter__(self):
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, len(self.phones) + 500), hard))
        polls, _ = self.runner.run(self._watch(self.every, [], WARM_UP_PATIENCE))
        assert not failures(polls), [poll for poll in polls if poll.status != 200][:5]
        return self

    def __exit__(self, *error):
        for phone in self.phones:
            phone.hang_up()
        self.runner.close()

    def watch(self, seconds, jobs=()):
        """Gives the polls, and what the jobs returned. One job starts each second, in a thread."""
        return self.runner.run(self._watch(seconds, jobs, PATIENCE))

    async def _watch(self, seconds, jobs, patience):
        loop, polls = asyncio.get_running_loop(), []
        start = loop.time() + 0.2  # Time for every phone's task to begin.

        async def keep_polling(phone):
            due = start + self.offsets[phone]
            while due < start + seconds:
                polls.append(await phone.poll(self.port, due, patience))
                due += self.every

        async def begin(second, job):
            await asyncio.sleep(start + second - loop.time())
            return await loop.run_in_executor(threads, job)

        with ThreadPoolExecutor(len(jobs) or 1) as threads:
            working = asyncio.gather(*(begin(second, job) for second, job in enumerate(jobs)))
            await asyncio.gather(*map(keep_polling, self.phones))
            return polls, await working
