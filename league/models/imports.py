import uuid

from django.db import models
from django.utils import timezone

from league.models import versions
from league.models.base import Stored
from league.models.player import Player
from league.models.season import Season
from league.models.table import Table


class Import(Stored):
    """What one file brought, so that it can be undone. Its tables point here as their source."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="imports")
    file_name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64, blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    made_season = models.BooleanField()
    made_players = models.JSONField(default=list)
    rules_before = models.JSONField(default=dict)
    # By field, the ids of the earlier results and tables in which it filled that in.
    filled = models.JSONField(default=dict)
    # By a digest of each round in the file, the ids of its tables.
    rounds = models.JSONField(default=dict)
    # The ids of the earlier imports of the same sheet. Release 2 did not record them.
    earlier = models.JSONField(null=True, default=None)
    # Of the tables that the file lacked, the ids of those that it voided, and of those that stay.
    removed = models.JSONField(default=list)
    kept = models.JSONField(default=list)
    # All that the season remembers after it: see `importing.memory` and `importing.players`. Only
    # the latest import's counts, so an undo brings back what was remembered before.
    reading = models.JSONField(default=dict)
    players = models.JSONField(default=dict)
    # A file that is split by year has an import for each season, and they are undone together.
    series = models.CharField(max_length=50, default="", db_default="")
    year = models.PositiveSmallIntegerField(default=0, db_default=0)
    first_part = models.IntegerField(null=True)  # The first one's id.
    closed_season = models.BooleanField(default=False, db_default=False)

    free_text = ("file_name",)

    def __str__(self) -> str:
        return self.file_name

    def parts(self) -> "list[Import]":
        """All that came with its file, in order."""
        others = Import.objects.filter(first_part=self.first_part).select_related("season")
        return list(others.order_by("id")) if self.first_part else [self]

    def season_names(self) -> str:
        first, *later = (part.season.name for part in self.parts())
        return f"{first} – {later[-1]}" if later else first

    @classmethod
    def latest_of(cls, season: Season | None) -> "Import | None":
        imports = cls.objects.filter(season=season.pk or 0 if season else 0)
        latest: Import | None = imports.order_by("id").last()
        return latest


class EarlierTable(Stored):
    """A table as it was until an import took the file's version. Undoing that brings it back."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="earlier_tables")
    table = models.ForeignKey(Table, models.CASCADE, related_name="+")
    played_at = models.DateTimeField()
    label = models.CharField(max_length=40, blank=True)
    import_key = models.CharField(max_length=32, blank=True)
    multiplier = models.DecimalField(max_digits=8, decimal_places=4)
    game = models.CharField(max_length=80, blank=True)
    venue = models.CharField(max_length=80, blank=True)

    free_text = ("label", "game", "venue")

    cache_key = versions.ANY_WRITE


class EarlierSeat(Stored):
    table = models.ForeignKey(EarlierTable, models.CASCADE, related_name="seats")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    place = models.PositiveSmallIntegerField(null=True)
    did_not_finish = models.BooleanField()
    score = models.DecimalField(max_digits=15, decimal_places=4, null=True)
    knockouts = models.PositiveSmallIntegerField(null=True)
    rebuys = models.PositiveSmallIntegerField(null=True)
    side = models.PositiveSmallIntegerField(null=True)

    cache_key = versions.ANY_WRITE


class Upload(models.Model):
    """A file waiting to be confirmed. It is in the database, so any server can go on with it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()
    made_at = models.DateTimeField(default=timezone.now)
