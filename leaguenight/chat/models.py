"""None of these is in a backup. A restore empties `Message` and `Permit`, and leaves the rest."""

from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from brackets.models import Bracket
from league.history import phrases
from league.models import Season, Stored
from league.models.history import subject_of
from league.models.prepared import prepared
from leaguenight.chat import events

LONGEST_ADDRESS = 2000

Host = Season | Bracket


def host_called(subject: str) -> Host | None:
    """A season or bracket, by the history's name for it."""
    label, _space, pk = subject.partition(" ")
    if label == Season._meta.label_lower:
        return Season.objects.filter(pk=pk).first()
    return Bracket.objects.filter(pk=pk).first()


def private_hosts() -> list[Host]:
    hidden = {"is_public": False, "is_demo": False}
    return [*Season.objects.filter(**hidden), *Bracket.objects.filter(**hidden)]


class Permit(models.Model):
    """That a private season or bracket posts all the same."""

    host = models.CharField(max_length=60, unique=True)

    @classmethod
    def hosts(cls) -> list[Host]:
        permitted = set(cls.objects.values_list("host", flat=True))
        return [host for host in private_hosts() if subject_of(host) in permitted]


def may_post(host: Host) -> bool:
    if host.is_demo:
        return False
    # A season's permit covers its brackets, which start private and may be new each week.
    seasons = [host.season, host.counts_in] if isinstance(host, Bracket) else []
    permitted = [subject_of(each) for each in [host, *seasons] if each]
    return host.is_public or Permit.objects.filter(host__in=permitted).exists()


class Chat(Stored):
    """One row, while a chat is connected."""

    address = models.CharField(max_length=LONGEST_ADDRESS)  # Whoever has it can post.
    service = models.CharField(max_length=100)
    topics = models.JSONField(default=list)

    class Meta:
        verbose_name = _("chat")

    def __str__(self) -> str:
        return self.service

    @classmethod
    def current(cls) -> "Chat | None":
        return next(iter(_chats()), None)

    def state(self) -> phrases.Fact:
        return events.chat_state(
            service=self.service,
            topics=[events.topics[topic]() for topic in self.topics],
            private=[host.mention() for host in Permit.hosts()],
        )

    def facts(self) -> object:
        return self.address, self.state()


@prepared
def _chats() -> models.QuerySet:
    return Chat.objects.order_by("id")


class Connection(models.Model):
    """How posting to the chat's address has gone. A new address gets a new row.

    It is not league data, so the sender changes it without the write lock or invalidating pages.
    """

    # A sender claims the connection by moving this ahead. So does a service that asks for a pause.
    free_at = models.DateTimeField(default=timezone.now)
    retry_at = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)  # Since the last post that went through.
    posted_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    fault = models.CharField(max_length=20, blank=True)  # A `Fault`.
    status = models.PositiveSmallIntegerField(default=0)  # HTTP's, if the service gave one.
    given_up = models.PositiveIntegerField(default=0)


class Kind(models.TextChoices):
    TABLE_SEATS = "table seats"
    FIELD_SEATS = "field seats"
    PAIRING = "pairing"
    CALL = "call"
    TABLE_RESULT = "table result"
    MATCH_RESULT = "match result"
    RECAP = "recap"
    FINAL_RANKS = "final ranks"
    TRIAL = "trial"


# The organizer chooses among these. A trial is always posted.
TOPICS: dict[str, str] = {
    Kind.TABLE_SEATS: "seatings",
    Kind.FIELD_SEATS: "seatings",
    Kind.PAIRING: "seatings",
    Kind.CALL: "calls",
    Kind.TABLE_RESULT: "results",
    Kind.MATCH_RESULT: "results",
    Kind.RECAP: "recap",
    Kind.FINAL_RANKS: "recap",
}
# How long a message is worth posting.
LIFETIMES = {
    "seatings": timedelta(minutes=30),
    "calls": timedelta(minutes=5),
    "results": timedelta(hours=24),
    "recap": timedelta(days=3),
    "trial": timedelta(minutes=5),
}


class Message(models.Model):
    """A row of the outbox. It says what to tell of, and holds no words.

    They are made as it is posted, so none outlasts a correction, or a name that was anonymized.
    """

    kind = models.CharField(max_length=20, choices=Kind)
    host = models.CharField(max_length=60, blank=True)
    key = models.CharField(max_length=60, blank=True)  # The ids or the date that its kind needs.
    is_correction = models.BooleanField(default=False)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    refusals = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["id"]

    @classmethod
    def due(cls) -> models.QuerySet["Message"]:
        return cls.objects.filter(due_at__lte=timezone.now())

    @property
    def topic(self) -> str:
        return TOPICS.get(self.kind, "trial")

    @property
    def is_stale(self) -> bool:
        return timezone.now() > self.due_at + LIFETIMES[self.topic]
