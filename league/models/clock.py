"""A season's round clock. It stores when it will run out, so that no tick is a write."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from league.history import phrases
from league.models import versions
from league.models.base import Stored
from league.models.moments import this_night
from league.models.season import Season
from league.models.table import Table

MOST_MINUTES = 600
_length = phrases.Phrase("round_length", gettext_noop("%(minutes)s min a round"))


class Face(NamedTuple):
    """What a clock shows: it runs until `ends_at`, or else stands at `left`."""

    left: timedelta
    ends_at: datetime | None = None
    is_paused: bool = False

    @property
    def seconds(self) -> int:
        return round(self.left.total_seconds())

    @property
    def digits(self) -> str:
        minutes, seconds = divmod(self.seconds, 60)
        return f"{minutes}:{seconds:02}"


class RoundClock(Stored):
    """A season without one has no clock. The length lasts from week to week."""

    season = models.OneToOneField(Season, models.CASCADE, related_name="clock")
    minutes = models.PositiveSmallIntegerField()
    # The night on which it was started, and the moment of the round that was being played, if any.
    night = models.DateField(null=True)
    round_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    paused_with = models.DurationField(null=True)

    cache_key = versions.ANY_WRITE

    class Meta:
        verbose_name = _("round clock")
        verbose_name_plural = _("round clocks")

    def __str__(self) -> str:
        return str(self.season)

    def state(self) -> phrases.Fact:
        return _length(minutes=self.minutes)

    @classmethod
    def of(cls, season: Season) -> "RoundClock | None":
        clock: RoundClock | None = cls.objects.filter(season=season).first()
        return clock

    @property
    def length(self) -> timedelta:
        return timedelta(minutes=self.minutes)

    def _is_started(self) -> bool:
        """It is reset by the end of its night, and by the last result of its round."""
        if self.night != this_night():
            return False
        playing = Table.objects.filter(season=self.season_id, status=Table.Status.OPEN)
        return not self.round_at or playing.filter(played_at=self.round_at).exists()

    def face(self) -> Face:
        if not self._is_started():
            return Face(self.length)
        if self.paused_with is not None:
            return Face(self.paused_with, is_paused=True)
        return Face(self.length, self.ends_at)

    def due(self, played_at: datetime) -> datetime | None:
        """When the time is up for a round's open tables. While it is paused, they are not due."""
        if self.round_at != played_at:
            return played_at + self.length
        return self.ends_at
