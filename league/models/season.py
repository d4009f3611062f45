from dataclasses import fields
from decimal import Decimal
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from league.errors import Refused
from league.models.base import Stored
from league.models.player import Player
from league.scoring import FEWEST_SEATS, MOST_SEATS, Rules

if TYPE_CHECKING:
    from league.models.table import Table

RULE_NAMES = [field.name for field in fields(Rules)]
SEATS = [MinValueValidator(FEWEST_SEATS), MaxValueValidator(MOST_SEATS)]
PERCENT = [MinValueValidator(0), MaxValueValidator(100)]


class Season(Stored):
    name = models.CharField(max_length=100)
    slug = models.SlugField(
        "short name", unique=True, help_text="Used in the season's address: /seasons/short-name/"
    )
    is_public = models.BooleanField(
        "public", default=True, help_text="Anyone may read its pages, without signing in."
    )
    is_closed = models.BooleanField(
        "closed", default=False, help_text="Its tables, adjustments and rules cannot be changed."
    )
    is_demo = models.BooleanField(default=False, editable=False)
    playoff_size = models.PositiveSmallIntegerField(
        "playoff places",
        default=0,
        validators=[MaxValueValidator(4096)],
        help_text="The leaderboard draws the cut line after this many players. 0 draws none.",
    )

    points_per_seat = models.DecimalField(
        max_digits=6,
        decimal_places=2,
        default=Rules.points_per_seat,
        validators=[MinValueValidator(Decimal("0.01"))],
        help_text="Times the seats, this is a table's point factor: the most that it can be worth.",
    )
    min_seats = models.PositiveSmallIntegerField(
        "fewest seats",
        default=Rules.min_seats,
        validators=SEATS,
        help_text="A smaller table does not count. As low as 2.",
    )
    max_seats = models.PositiveSmallIntegerField(
        "most seats",
        default=Rules.max_seats,
        validators=SEATS,
        help_text="A larger table does not count. As high as 12.",
    )
    opening_share = models.DecimalField(
        max_digits=5,
        decimal_places=2,
        default=Rules.opening_share,
        validators=PERCENT,
        help_text="Percent of the point factor at stake while nobody in the season is ranked.",
    )
    minimum_share = models.DecimalField(
        max_digits=5,
        decimal_places=2,
        default=Rules.minimum_share,
        validators=PERCENT,
        help_text="The stake is never below this percent of the point factor. "
        "At 0, a table without a ranked player pays nothing.",
    )
    floor_at_zero = models.BooleanField(
        default=Rules.floor_at_zero, help_text="No table takes a player below zero."
    )
    qualifying_tables = models.PositiveSmallIntegerField(
        default=Rules.qualifying_tables,
        validators=[MaxValueValidator(10_000)],
        help_text="Tables that a player needs for the playoffs. It changes no rank.",
    )

    class Meta:
        ordering = ["is_closed", "-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.slug])

    def clean(self) -> None:
        seats = self.min_seats, self.max_seats
        if all(isinstance(count, int) for count in seats) and seats[0] > seats[1]:
            raise ValidationError({"max_seats": "This is fewer than the fewest seats."})

    @property
    def rules(self) -> Rules:
        return Rules(**{name: getattr(self, name) for name in RULE_NAMES})

    def seated_tables(self) -> "models.QuerySet[Table]":
        return self.tables.prefetch_related("results__player")

    def require_open(self) -> None:
        if self.is_closed:
            raise Refused(f"{self} is closed. An organizer can reopen it.")

    def seats_problem(self, seats: int) -> str:
        if self.rules.allows(seats):
            return ""
        allowed = " to ".join(map(str, sorted({self.min_seats, self.max_seats})))
        return f"A table in {self} seats {allowed} players, and this one has {seats}."

    def describe(self) -> str:
        return (
            f"{self} ({self.slug}): {'public' if self.is_public else 'private'}, "
            f"{'closed' if self.is_closed else 'open'}, {self.points_per_seat:.2f} points a seat, "
            f"{self.min_seats} to {self.max_seats} seats, opening share {self.opening_share:.2f}%, "
            f"minimum share {self.minimum_share:.2f}%, "
            f"{'a' if self.floor_at_zero else 'no'} floor at zero, "
            f"{self.qualifying_tables} tables to qualify, {self.playoff_size} playoff places"
        )


class Standing(models.Model):
    """A player's totals in a season. Only the ledger writes them."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="standings")
    player = models.ForeignKey(Player, models.CASCADE, related_name="standings")
    hundredths = models.BigIntegerField()
    tables = models.IntegerField()
    wins = models.IntegerField()
    adjustments = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("season", "player", name="one_standing")]


class Member(Stored):
    """Someone expected in a season, who is at hand before they have played in it."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="members")
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint("season", "player", name="one_membership")]


class CheckIn(Stored):
    season = models.ForeignKey(Season, models.CASCADE, related_name="check_ins")
    night = models.DateField()
    player = models.ForeignKey(Player, models.CASCADE, related_name="check_ins")
    sits_out = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("season", "night", "player", name="one_check_in")]
