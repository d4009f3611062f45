"""Gathers the outbox's oldest messages into one post, so that fifty tables are not fifty posts."""

from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from leaguenight.chat import wording
from leaguenight.chat.models import Chat, Kind, Message, host_called, may_post

# Discord takes 2,000 characters. Apprise splits a post that is still too long for its service.
LONGEST_POST = 1800
MOST_MESSAGES = 100


@dataclass
class Post:
    lines: list[str] = field(default_factory=list)
    told: list[Message] = field(default_factory=list)
    stale: list[Message] = field(default_factory=list)
    # These have nothing to say any more, or may no longer say it.
    moot: list[Message] = field(default_factory=list)
    newest: int = 0  # The outbox's last row, when the words were made.

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_trial(self) -> bool:
        return any(message.kind == Kind.TRIAL for message in self.told)

    def rows(self, messages: list[Message]) -> QuerySet[Message]:
        """With their repeats, for which the same words stand. A later row may be a correction."""
        same = Q(pk__in=[])
        for message in messages:
            same |= Q(kind=message.kind, host=message.host, key=message.key)
        return Message.objects.filter(same, pk__lte=self.newest)


def _oldest(urgent: Kind) -> list[Message]:
    for kind in (Kind.TRIAL, urgent):
        if found := list(Message.due().filter(kind=kind)[:MOST_MESSAGES]):
            return found
    return list(Message.due()[:MOST_MESSAGES])


def next_post(chat: Chat, urgent: Kind) -> Post:
    """Call inside `reading()`, in the league's language."""
    post = Post(newest=Message.objects.values_list("pk", flat=True).last() or 0)
    waiting = _oldest(urgent)
    post.stale = [message for message in waiting if message.is_stale]
    if post.stale or not waiting:
        return post
    first = waiting[0]
    if first.kind == Kind.TRIAL:
        post.lines, post.told = [wording.trial()], [first]
        return post

    # The first of its repeats says whether the chat has heard of it before.
    distinct: dict[tuple[str, str], Message] = {}
    for message in waiting:
        if (message.host, message.topic) == (first.host, first.topic):
            distinct.setdefault((message.kind, message.key), message)
    host = host_called(first.host)
    if not host or not may_post(host) or first.topic not in chat.topics:
        post.moot = list(distinct.values())
        return post

    words = wording.wording_of(host)
    if heading := words.heading(first):
        post.lines.append(heading)
    for message in distinct.values():
        if not (line := words.says(message)):
            post.moot.append(message)
        elif post.told and len(post.text) + len(line) >= LONGEST_POST:
            break
        else:
            post.lines.append(line)
            post.told.append(message)
    return post
