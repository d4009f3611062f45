"""The background job that empties the outbox, several messages to a post.

It holds no transaction while it waits for a service.
"""

import logging
import math
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation

from league.models import reading
from leaguenight.chat import wording
from leaguenight.chat.apprise_process import Answer, AppriseProcess, Fault
from leaguenight.chat.models import Chat, Connection, Kind, Message, host_called, may_post
from leaguenight.club.models import Club

# Discord takes 2,000 characters. Apprise splits a post that is still too long for its service.
LONGEST_POST = 1800
MOST_MESSAGES = 100
# Longer than a post can take. After it, the sender is taken to have died.
CLAIM = timedelta(minutes=2)
# Twenty posts a minute are what Telegram allows a group. Discord and Slack allow more.
PACE_SECONDS = 3
RETRY_SECONDS = (5, 15, 30, 60, 120)
MOST_REFUSALS = 3
RECORDING_TRIES = 5
# A server that is stopping waits this long for the current post, and then for the rest.
FINISHING_SECONDS, CLOSING_SECONDS = 5, 10
# Starting Apprise takes some of a post's time.
SHORTEST_POST_SECONDS = 3

logger = logging.getLogger(__name__)
apprise = AppriseProcess()
_posting = threading.Lock()


@dataclass
class Post:
    lines: list[str] = field(default_factory=list)
    included: list[Message] = field(default_factory=list)
    stale: list[Message] = field(default_factory=list)
    # These have nothing to say any more, or may no longer say it.
    obsolete: list[Message] = field(default_factory=list)
    newest: int = 0  # The outbox's last row, when the words were made.

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_trial(self) -> bool:
        return any(message.kind == Kind.TRIAL for message in self.included)

    def rows(self, messages: list[Message]) -> QuerySet[Message]:
        """With their duplicates, but not rows newer than the post, which may be corrections."""
        same = Q(pk__in=[])
        for message in messages:
            same |= Q(kind=message.kind, host=message.host, key=message.key)
        return Message.objects.filter(same, pk__lte=self.newest)


def _oldest(first_kind: Kind) -> list[Message]:
    for kind in (Kind.TRIAL, first_kind):
        if found := list(Message.due().filter(kind=kind)[:MOST_MESSAGES]):
            return found
    return list(Message.due()[:MOST_MESSAGES])


def next_post(chat: Chat, first_kind: Kind) -> Post:
    """The oldest messages as one post. Call inside `reading()`, in the league's language."""
    post = Post(newest=Message.objects.values_list("pk", flat=True).last() or 0)
    waiting = _oldest(first_kind)
    post.stale = [message for message in waiting if message.is_stale]
    if post.stale or not waiting:
        return post
    first = waiting[0]
    if first.kind == Kind.TRIAL:
        post.lines, post.included = [wording.trial()], [first]
        return post

    # The first of its repeats says whether the chat has heard of it before.
    distinct: dict[tuple[str, str], Message] = {}
    for message in waiting:
        if (message.host, message.topic) == (first.host, first.topic):
            distinct.setdefault((message.kind, message.key), message)
    host = host_called(first.host)
    if not host or not may_post(host) or first.topic not in chat.topics:
        post.obsolete = list(distinct.values())
        return post

    words = wording.wording_of(host)
    if heading := words.heading(first):
        post.lines.append(heading)
    for message in distinct.values():
        if not (line := words.says(message)):
            post.obsolete.append(message)
        elif post.included and len(post.text) + len(line) >= LONGEST_POST:
            break
        else:
            post.lines.append(line)
            post.included.append(message)
    return post


def _claim() -> Connection | None:
    """One UPDATE that only one process can win, on either database."""
    now = timezone.now()
    if not Message.due().exists():
        return None
    free = Connection.objects.filter(free_at__lte=now)
    if not Message.due().filter(kind=Kind.TRIAL).exists():
        free = free.filter(retry_at__lte=now)
    connection = free.first()
    if connection and free.filter(pk=connection.pk, free_at=connection.free_at).update(
        free_at=now + CLAIM
    ):
        return connection
    return None


def _after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def _outcome(connection: Connection, answer: Answer) -> dict[str, Any]:
    """The connection's new values."""
    now, free_at = timezone.now(), _after(max(PACE_SECONDS, answer.wait))
    if not answer.fault:
        return {"free_at": free_at, "retry_at": now, "failures": 0, "posted_at": now}
    return {
        "free_at": free_at,
        "retry_at": _after(RETRY_SECONDS[min(connection.failures, len(RETRY_SECONDS) - 1)]),
        "failures": connection.failures + 1,
        "failed_at": now,
        "fault": answer.fault,
        "status": answer.status,
    }


@transaction.atomic
def _record_answer(connection: Connection, post: Post, answer: Answer | None) -> None:
    """With no answer, there was nothing to post."""
    values = _outcome(connection, answer) if answer else {"free_at": timezone.now()}
    post.rows(post.obsolete).delete()
    given_up, _kinds = Message.objects.filter(pk__in=[m.pk for m in post.stale]).delete()
    included = post.rows(post.included)
    if answer and (not answer.fault or post.is_trial):
        included.delete()
    elif answer and answer.fault == Fault.REFUSED:
        # It may be this post that the service will never take, and the rest must not wait for it.
        included.update(refusals=F("refusals") + 1)
        given_up, _kinds = included.filter(refusals__gte=MOST_REFUSALS).delete()
    Connection.objects.filter(pk=connection.pk).update(given_up=F("given_up") + given_up, **values)


def post_next(first_kind: Kind = Kind.CALL, seconds: float = math.inf) -> bool:
    """Takes one step, if one is due. Returns whether the outbox may have moved on.

    Calls go first, since players are waiting for them.
    """
    if not (connection := _claim()):
        return False
    with reading(), translation.override(Club.current().language):
        chat = Chat.current()
        if not chat or not Connection.objects.filter(pk=connection.pk).exists():
            return False
        post = next_post(chat, first_kind)
    answer = apprise.post(chat.address, post.text, seconds) if post.included else None
    # An import may hold the database. Giving up now would have this posted twice.
    for _try in range(RECORDING_TRIES - 1):
        with suppress(OperationalError):
            _record_answer(connection, post, answer)
            break
    else:
        _record_answer(connection, post, answer)
    return not (answer and answer.fault)


def send_what_is_due() -> None:
    while True:
        with _posting:
            if not post_next():
                break
        if (
            Message.due().exists()
            and Connection.objects.filter(free_at__gt=timezone.now()).exists()
        ):
            time.sleep(PACE_SECONDS)
    apprise.close_if_idle()


def finish() -> None:
    """For a process that is about to end. A post that it cut short would be sent again."""
    _posting.acquire(timeout=FINISHING_SECONDS)  # For good, so that no other begins.


def send_at_closing() -> None:
    """Tomorrow's recap goes now, and then whatever else there is time for."""
    now, deadline = timezone.now(), time.monotonic() + CLOSING_SECONDS
    recaps = Message.objects.filter(kind=Kind.RECAP)
    if recaps.exists():  # Otherwise, a stop need not wait for the database.
        recaps.filter(due_at__gt=now).update(due_at=now)
    with closing(apprise):
        while Message.due().exists() and (connection := Connection.objects.first()):
            pause = max(0, (connection.free_at - timezone.now()).total_seconds())
            seconds = deadline - time.monotonic() - pause
            if seconds < SHORTEST_POST_SECONDS:
                break
            time.sleep(pause)
            Connection.objects.update(retry_at=now)  # The network may be back.
            if not post_next(Kind.RECAP, seconds):
                break
    if recaps.exists():
        logger.error("The recap could not be posted to the chat. The next start tries again.")
