"""Tells open pages that they have changed, by server-sent events. They then fetch their part.

A stream has its page's own address, and is asked for with `Accept: text/event-stream`.
docs/internals.md has the rules and the limits.
"""

import asyncio
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.http import parse_cookie
from granian.rsgi import HTTPProtocol, ProtocolClosed

from league.db_errors import is_storage_fault
from league.models import versions
from league.web.responses import FINGERPRINT, PROBE
from leaguenight import wsgi
from leaguenight.play import phone_slice
from leaguenight.play.views.doors import COOKIE
from leaguenight.server import pools, process

CHANGED = b"event: changed\ndata:\n\n"
UNCHANGED = b"event: heartbeat\ndata:\n\n"  # A script cannot hear a comment.
END = b""
HEADERS = [
    ("Content-Type", "text/event-stream"),
    ("Cache-Control", "no-store"),
    ("X-Accel-Buffering", "no"),  # Or nginx would hold the events back.
]
NO_STREAM = 204, [("Cache-Control", "no-store")]  # A browser takes this quietly.

POLL_SECONDS = 0.025  # Between two looks for another process's write.
STREAM_SECONDS = 600  # A page then opens another, so only a stalled one loses its place.
MOST_PAGES = 200
DEFERRED_A_SECOND = 50
# Seconds. A phone's page is short, and would otherwise share its turn with the TV's and the desk's.
PHONES_HEAD_START = 0.08

Environ = dict[str, Any]
# Given some viewers, it says what each one sees. One who may no longer watch is left out.
Look = Callable[[Collection[str]], Mapping[str, Any]]


@dataclass(eq=False)
class Stream:
    viewer: str  # A phone's secret. Those who watch one page are all the same viewer.
    seen: Any = None
    events: asyncio.Queue[bytes] = field(default_factory=asyncio.Queue)


@dataclass
class Topic:
    """What streams watch together: one page, or all of the players' own."""

    look: Look
    pool: pools.Pool
    longest_rest: float
    is_urgent: Callable[[Any, Any], bool] = lambda before, after: True
    streams: set[Stream] = field(default_factory=set)
    is_due: asyncio.Event = field(default_factory=asyncio.Event)
    owes_heartbeat: bool = False


def is_asked_for(environ: Environ) -> bool:
    return environ["REQUEST_METHOD"] == "GET" and environ.get("HTTP_ACCEPT") == "text/event-stream"


def _probe(environ: Environ, viewers: Collection[str]) -> dict[str, str]:
    """It passes every guard that a fetch does, so a stream lasts only as long as its access."""
    response: Any = wsgi.application(dict(environ), lambda status, headers: None)  # type: ignore[arg-type]
    response.close()
    return dict.fromkeys(viewers, response[FINGERPRINT]) if FINGERPRINT in response else {}


def _topic_of(environ: Environ) -> tuple[Hashable, Topic, str]:
    """With its key, and the viewer."""
    path, pool = environ["PATH_INFO"], pools.pool_for(environ)
    if path == settings.PHONES_PATH:
        secret = parse_cookie(environ.get("HTTP_COOKIE", "")).get(COOKIE, "")
        return path, Topic(phone_slice.shown_on, pool, 0.25, phone_slice.is_urgent), secret
    # Others share this probe, so it has none of the first visitor's own headers.
    names = ["HTTP_HOST", "HTTP_X_FORWARDED_PROTO"]
    if pool is not pools.PAGES:
        names.append("HTTP_COOKIE")
    probe = {k: v for k, v in environ.items() if k in names or not k.startswith("HTTP_")}
    probe |= {"HTTP_HX_REQUEST": "true", PROBE: True}
    key = path, environ["QUERY_STRING"], *map(environ.get, names)
    return key, Topic(partial(_probe, probe), pool, settings.HEARTBEAT_SECONDS), ""


def _timed(look: Look, viewers: Collection[str]) -> tuple[Mapping[str, Any], float]:
    """A look that fails ends its streams. Their pages then poll, and are told why."""
    began = time.thread_time()
    try:
        close_old_connections()
        return look(viewers), time.thread_time() - began
    except Exception as error:
        if not is_storage_fault(error):
            logging.getLogger(__name__).exception("Live pages could not be checked.")
        return {}, 0


class Watcher:
    """One to a worker. All but `_poll_the_database` runs in its event loop."""

    def __init__(self) -> None:
        self.room = process.make_room_for_connections() // process.CONNECTIONS_PER_STREAM
        self.topics: dict[Hashable, Topic] = {}
        self.deferred: dict[Stream, None] = {}  # In the order of their turns.
        self.has_deferred = asyncio.Event()
        self.may_have_written = threading.Event()
        self.turns: dict[pools.Pool, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.tasks: set[asyncio.Task] = set()
        self.is_stopping = False

    def start(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        threading.Thread(target=self._poll_the_database, daemon=True).start()
        self._spawn(self._keep_time())
        self._spawn(self._tell_the_deferred())
        process.on_stop_signal(partial(loop.call_soon_threadsafe, self._stop))

    def _stop(self) -> None:
        self.is_stopping = True
        for topic in self.topics.values():
            for stream in topic.streams:
                stream.events.put_nowait(END)

    def _spawn(self, work: Any) -> None:
        self.tasks.add(task := self.loop.create_task(work))  # The loop alone would not keep it.
        task.add_done_callback(self.tasks.discard)

    def _poll_the_database(self) -> None:
        known = None
        while True:
            self.may_have_written.wait(POLL_SECONDS if self.topics else None)
            self.may_have_written.clear()
            try:
                latest = versions.read([versions.ANY_WRITE])
            except Error:  # The next heartbeat's look meets the same fault.
                connection.close()
                time.sleep(1)
                continue
            if latest != known:
                known = latest
                self.loop.call_soon_threadsafe(self._wake_topics)

    def _wake_topics(self) -> None:
        for key, topic in self.topics.items():
            goes_first = key == settings.PHONES_PATH or settings.PHONES_PATH not in self.topics
            self.loop.call_later(0 if goes_first else PHONES_HEAD_START, topic.is_due.set)

    async def _keep_time(self) -> None:
        """Some things change without a write, as when a table runs late or a sign-in ends."""
        while True:
            await asyncio.sleep(settings.HEARTBEAT_SECONDS)
            for topic in self.topics.values():
                topic.owes_heartbeat = True
            self._wake_topics()

    async def _tell_the_deferred(self) -> None:
        """One result can move hundreds of ranks, and they must not all be fetched at once."""
        while await self.has_deferred.wait():
            while self.deferred:
                self._tell(next(iter(self.deferred)))
                await asyncio.sleep(1 / DEFERRED_A_SECOND)
                async with self.turns[pools.PHONES_PAGES]:
                    pass  # A fetch would only queue behind the look that is under way.
            self.has_deferred.clear()

    def _tell(self, stream: Stream) -> None:
        self.deferred.pop(stream, None)
        stream.events.put_nowait(CHANGED)

    def _compare(self, topic: Topic, stream: Stream, seen: Any) -> None:
        before, stream.seen = stream.seen, seen
        if seen is None:
            stream.events.put_nowait(END)
        elif before is None:
            self._tell(stream)  # Its page may be older than the stream.
        elif seen != before and topic.is_urgent(before, seen):
            self._tell(stream)
        elif seen != before:
            self.deferred[stream] = None
            self.has_deferred.set()

    async def _follow(self, key: Hashable, topic: Topic) -> None:
        while await topic.is_due.wait() and topic.streams:
            topic.is_due.clear()
            streams = list(topic.streams)
            look = partial(_timed, topic.look, {stream.viewer for stream in streams})
            # One look at a time in a pool, so that a visitor never queues behind many.
            async with self.turns[topic.pool]:
                seen, seconds = await topic.pool.run(look)
            for stream in streams:
                self._compare(topic, stream, seen.get(stream.viewer))
                if topic.owes_heartbeat:
                    stream.events.put_nowait(UNCHANGED)
            topic.owes_heartbeat = False
            # However quickly the writes come, looking takes only a share of the worker's time.
            await asyncio.sleep(min(3 * seconds * len(self.topics), topic.longest_rest))
        del self.topics[key]

    def _has_room_for(self, key: Hashable) -> bool:
        if self.is_stopping or not self.room:
            return False
        return key in self.topics or key == settings.PHONES_PATH or len(self.topics) < MOST_PAGES

    async def serve(self, environ: Environ, protocol: HTTPProtocol) -> None:
        key, topic, viewer = _topic_of(environ)
        if topic.pool is pools.DOWNLOADS or not self._has_room_for(key):
            protocol.response_empty(*NO_STREAM)
            return
        if key not in self.topics:
            self.topics[key] = topic
            self._spawn(self._follow(key, topic))
            self.may_have_written.set()
        topic, stream = self.topics[key], Stream(viewer)
        topic.streams.add(stream)
        topic.is_due.set()
        self.room -= 1
        try:
            await _send(stream, protocol)
        finally:
            self.room += 1
            self.deferred.pop(stream, None)
            topic.streams.remove(stream)
            if not topic.streams:
                topic.is_due.set()


async def _send(stream: Stream, protocol: HTTPProtocol) -> None:
    if not (event := await stream.events.get()):
        protocol.response_empty(*NO_STREAM)
        return
    transport = protocol.response_stream(200, HEADERS)
    hung_up = asyncio.ensure_future(protocol.client_disconnect())
    hung_up.add_done_callback(lambda _: stream.events.put_nowait(END))
    with suppress(ProtocolClosed, TimeoutError):
        async with asyncio.timeout(STREAM_SECONDS):
            while event:
                await transport.send_bytes(event)
                event = await stream.events.get()
    hung_up.cancel()
