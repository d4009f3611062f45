from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import dateformat, timezone

from league import scoring
from league.models.base import Stored
from league.models.player import Player
from league.models.season import Season

MORNING = time(5)


def night_of(moment: datetime) -> date:
    """A night runs on past midnight. Midnight itself is a date that was given without a time."""
    local = moment.astimezone(timezone.get_default_timezone())
    return local.date() - timedelta(days=time.min < local.time() < MORNING)


def when(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return dateformat.format(local, "j M Y" if local.time() == time.min else "j M Y, H:i")


def plausible(moment: datetime) -> None:
    if not 1900 <= moment.year <= 2200:
        raise ValidationError("The year must be from 1900 to 2200.")


class Dated(Stored):
    """What moves a season's points, from one moment on."""

    played_at = models.DateTimeField(default=timezone.now, validators=[plausible])
    night = models.DateField(editable=False)
    source = models.ForeignKey("league.Import", models.SET_NULL, null=True, editable=False)
    # What the file said. It outlasts edits, so that importing that file again adds nothing.
    import_key = models.CharField(max_length=32, blank=True, editable=False)
    # Names the form that made this row, so that a retry of that form saves nothing more.
    token = models.UUIDField(null=True, unique=True, editable=False)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.played_at = models.DateTimeField().get_prep_value(self.played_at)
        self.night = night_of(self.played_at)
        if "played_at" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "night"}
        super().save(*args, **kwargs)


class Table(Dated):
    class Status(models.TextChoices):
        OPEN = "open"
        FINISHED = "finished"
        VOID = "void"

    season = models.ForeignKey(Season, models.CASCADE, related_name="tables")
    label = models.CharField("table number", max_length=40, blank=True)
    status = models.CharField(
        max_length=8,
        choices=Status,
        default=Status.FINISHED,
        help_text="Only a finished table counts. An open one is still being played.",
    )
    is_final = models.BooleanField(
        "final table", default=False, help_text="It gives no points, and names the champion."
    )

    # The ledger's working. Points are in hundredths.
    counts = models.BooleanField(default=False, editable=False)
    ranked = models.IntegerField(null=True, editable=False)
    reversed_total = models.IntegerField(null=True, editable=False)
    stake = models.IntegerField(null=True, editable=False)
    basis = models.CharField(max_length=8, blank=True, editable=False)

    class Meta:
        # The id is the order of entry, which decides who is paid first under a floor at zero.
        ordering = ["played_at", "id"]
        indexes = [
            models.Index(fields=["season", "played_at"]),
            models.Index(fields=["season", "night"]),
        ]

    def __str__(self) -> str:
        return f"{self.title} of {when(self.played_at)}"

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.season.slug, self.pk])

    @property
    def title(self) -> str:
        if self.is_final:
            return "Final table"
        return self.label if "table" in self.label.lower() else f"Table {self.label}".strip()

    @property
    def seats(self) -> list["Result"]:
        """Its results, winner first. Lists of tables should prefetch `results__player`."""
        results = self.results.all()
        if "results" not in getattr(self, "_prefetched_objects_cache", ()):
            results = results.select_related("player")
        return sorted(results, key=lambda result: (not result.place, result.place or 0, result.pk))

    @property
    def weight(self) -> Decimal | None:
        """To hundredths, for reading. The stake was worked out from the exact weight."""
        if not self.ranked or self.reversed_total is None:
            return None
        return scoring.as_points(scoring.divide(100 * self.reversed_total, len(self.seats)))

    def facts(self) -> object:
        places = [(result.player_id, result.place) for result in self.seats]
        return self.season_id, self.played_at.astimezone(UTC), str(self.status), places

    @property
    def why_it_does_not_count(self) -> str:
        if self.counts:
            return ""
        if self.status == self.Status.VOID:
            return "This table is void, so it gives no points."
        if self.is_final:
            return "The final table gives no points. Its winner is the champion."
        if self.status == self.Status.OPEN:
            return "This table is still being played."
        problem = self.season.seats_problem(len(self.seats)) or "A player's place is missing."
        return f"This table does not count. {problem}"

    def describe(self) -> str:
        seats = ", ".join(str(result) for result in self.seats) or "nobody"
        return f"{self}, {self.season}, {self.status}: {seats}"


class Result(Stored):
    table = models.ForeignKey(Table, models.CASCADE, related_name="results", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="results")
    place = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="1 is the winner. Tied players get the same place."
    )

    # The ledger's working. Points are in hundredths; the floor may cut a payout to a change.
    rank_before = models.IntegerField(null=True, editable=False)
    finish = models.IntegerField(null=True, editable=False)
    payout = models.IntegerField(null=True, editable=False)
    change = models.IntegerField(null=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("table", "player", name="one_seat_a_player"),
            models.CheckConstraint(
                condition=models.Q(place__gte=1),
                name="places_start_at_one",
                violation_error_message="Places start at 1.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.place}. {self.player}" if self.place else str(self.player)


class Adjustment(Dated):
    season = models.ForeignKey(Season, models.CASCADE, related_name="adjustments")
    player = models.ForeignKey(Player, models.PROTECT, related_name="adjustments")
    hundredths = models.BigIntegerField(editable=False)
    reason = models.CharField(max_length=200, help_text="Shown on the player's public page.")

    class Meta:
        ordering = ["played_at", "id"]

    def __str__(self) -> str:
        return f"{self.points:+} for {self.player}"

    @property
    def points(self) -> Decimal:
        return scoring.as_points(self.hundredths)

    @points.setter
    def points(self, points: Decimal | str | int) -> None:
        self.hundredths = scoring.as_hundredths(points)

    def describe(self) -> str:
        return f"{self}, {self.season}, {when(self.played_at)}: {self.reason}"
