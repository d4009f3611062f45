"""A night as one field. Its taps are the facts, and `league/rules/field.py` works out the rest."""

from random import Random
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from league.history import phrases
from league.models import versions
from league.models.base import Stored
from league.models.moments import moment_of, night_of
from league.models.player import Player
from league.models.season import Season
from league.models.table import Table
from league.rules.field import Advice, Chair, Kind, Play, Step

_field_of = phrases.Phrase("field_of", gettext_noop("the field of %(when)s"))


class Field(Stored):
    season = models.ForeignKey(Season, models.CASCADE, related_name="fields")
    played_at = models.DateTimeField()
    night = models.DateField(editable=False)
    table_size = models.PositiveSmallIntegerField()
    # Counts undos too, so that no number ever names two taps.
    last_tap = models.PositiveIntegerField(default=0)
    is_abandoned = models.BooleanField(default=False)
    result = models.OneToOneField(Table, models.CASCADE, null=True, related_name="field")

    class Meta:
        ordering = ["played_at", "id"]
        verbose_name = _("field")
        verbose_name_plural = _("fields")

    def __str__(self) -> str:
        return phrases.read(self.mention())

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.night = night_of(self.played_at)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("field", args=[self.season.slug, self.pk])

    def cache_keys(self) -> list[str]:
        return [versions.season(self.season.slug)]

    def mention(self) -> phrases.Fact:
        return _field_of(when=moment_of(self.played_at), id=self.pk)

    @classmethod
    def running(cls) -> models.QuerySet["Field"]:
        return cls.objects.filter(result=None, is_abandoned=False)

    @property
    def is_running(self) -> bool:
        return not (self.result_id or self.is_abandoned)

    def play(self) -> Play:
        rows = self.taps.values_list(
            "number", "kind", "entry__player", "table", "seat", "by__player", "tied_to"
        )
        steps = []
        for number, kind, player, table, seat, by, tied_to in rows:
            chair = Chair(table, seat) if table and seat else None
            steps.append(Step(number, Kind(kind), player, chair, by, tied_to))
        return Play(steps, self.table_size)

    def advice(self, play: Play) -> Advice:
        """Who moves is drawn by lot, and every phone draws the same lot."""
        moves_made = sum(step.kind == Kind.MOVE for step in play.steps)
        return play.advice(Random(f"{self.pk} {moves_made}"))

    def players(self) -> dict[int, Player]:
        return {entry.player_id: entry.player for entry in self.entries.select_related("player")}


class Entry(Stored):
    """A player in a field. Taps name this, so a merge and its undo move them all as one."""

    field = models.ForeignKey(Field, models.CASCADE, related_name="entries", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="field_entries")

    cache_key = versions.ANY_WRITE

    class Meta:
        constraints = [models.UniqueConstraint("field", "player", name="one_entry")]
        verbose_name = _("entry in a field")
        verbose_name_plural = _("entries in a field")

    def __str__(self) -> str:
        return f"{self.player}, {self.field}"


class Tap(Stored):
    """A stored `Step`."""

    field = models.ForeignKey(Field, models.CASCADE, related_name="taps")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=8)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    table = models.PositiveSmallIntegerField(null=True)
    seat = models.PositiveSmallIntegerField(null=True)
    by = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    tied_to = models.PositiveIntegerField(null=True)

    cache_key = versions.ANY_WRITE

    class Meta:
        ordering = ["number", "id"]
