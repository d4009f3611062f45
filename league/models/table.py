from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.history import phrases
from league.models import versions
from league.models.base import Stored, StoredQuerySet
from league.models.moments import (
    moment_of,
    night_of,
    plausible,
)
from league.models.player import Player
from league.models.prepared import prepared
from league.models.season import Season
from league.models.table_words import (
    about_its_winner,
    name_of,
    seat_state,
    seat_words,
    table_of,
    table_state,
    why_not_counted,
)
from league.rules import names, scoring

IS_FINAL = models.Q(is_final=True)
NAMES_THE_CHAMPION = models.Q(is_final=True, leads_to=None, ends_night=False)
IS_SEMI_FINAL = models.Q(leads_to__isnull=False)
IS_OPEN = models.Q(status="open")
IS_NAMED = ~models.Q(game="", venue="")


class Dated(Stored):
    """What moves a season's points, from one moment on."""

    played_at = models.DateTimeField(_("played at"), default=timezone.now, validators=[plausible])
    night = models.DateField(editable=False)
    source = models.ForeignKey("league.Import", models.SET_NULL, null=True, editable=False)
    # What the file said. It outlasts edits, so that importing that file again adds nothing.
    import_key = models.CharField(max_length=32, blank=True, editable=False)
    # Of the form or call that entered a table. Unlike its receipt, it outlasts a restore.
    token = models.UUIDField(null=True, unique=True, editable=False)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.played_at = models.DateTimeField().get_prep_value(self.played_at)
        self.night = night_of(self.played_at)
        if "played_at" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "night"}
        super().save(*args, **kwargs)

    def moment(self) -> phrases.Fact:
        return moment_of(self.played_at)


class Occasion(NamedTuple):
    """What else is known of a table."""

    multiplier: Decimal = Decimal(1)
    game: str = ""
    venue: str = ""


class TableQuerySet(StoredQuerySet):
    def with_seats(self) -> "models.QuerySet[Table]":
        """For a list of tables: their `seats` then take one query in all."""
        results = Result.objects.select_related("player")
        return self.prefetch_related(models.Prefetch("results", results))


class Table(Dated):
    class Status(models.TextChoices):
        # Translators: a table that is being played.
        OPEN = "open", _("Open")
        FINISHED = "finished", _("Finished")
        # Translators: a table whose result was cancelled.
        VOID = "void", _("Void")

    season = models.ForeignKey(
        Season, models.CASCADE, related_name="tables", verbose_name=_("season")
    )
    label = models.CharField(_("table number"), max_length=40, blank=True)
    status = models.CharField(
        _("status"),
        max_length=8,
        choices=Status,
        default=Status.FINISHED,
        help_text=_("Only a finished table counts. An open one is still being played."),
    )
    is_final = models.BooleanField(
        _("final table"), default=False, help_text=_("It gives no points, and names the champion.")
    )
    # Every table of a cut `is_final`. A semi-final leads to its final, and both may end a night
    # instead of the season.
    leads_to = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        related_name="semi_finals",
        editable=False,
        db_index=False,
    )
    ends_night = models.BooleanField(default=False, db_default=False, editable=False)
    # Its one player or side was left over from a round, and has place 1.
    is_bye = models.BooleanField(default=False, db_default=False, editable=False)
    # It holds a bracket's final ranks, so only that bracket changes it.
    from_bracket = models.BooleanField(default=False, db_default=False, editable=False)
    multiplier = models.DecimalField(
        _("multiplier"),
        max_digits=8,
        decimal_places=4,
        default=Decimal(1),
        db_default=Decimal(1),
        validators=[MinValueValidator(0), MaxValueValidator(1000)],
        help_text=_("2 for double points. It applies to a league's own points."),
    )
    game = models.CharField(_("game"), max_length=80, blank=True, default="", db_default="")
    venue = models.CharField(_("venue"), max_length=80, blank=True, default="", db_default="")

    # The ledger's working. Points are in hundredths.
    counts = models.BooleanField(default=False, editable=False)
    ranked = models.IntegerField(null=True, editable=False)
    reversed_total = models.IntegerField(null=True, editable=False)
    stake = models.IntegerField(null=True, editable=False)
    basis = models.CharField(max_length=8, blank=True, editable=False)

    free_text = ("label", "game", "venue")
    objects = TableQuerySet.as_manager()  # type: ignore[misc]

    cache_key = versions.ANY_WRITE  # The ledger invalidates the season.

    class Meta:
        verbose_name = _("table")
        verbose_name_plural = _("tables")
        # The id is the order of entry, which decides who is paid first under a floor at zero.
        ordering = ["played_at", "id"]
        indexes = [
            models.Index(fields=["season", "played_at"]),
            models.Index(fields=["season", "night"]),
            # Pages look for these few among all of a season's tables.
            models.Index(fields=["season"], condition=IS_FINAL, name="final_tables"),
            models.Index(fields=["leads_to"], condition=IS_SEMI_FINAL, name="semi_finals"),
            models.Index(fields=["season"], condition=IS_OPEN, name="open_tables"),
            models.Index(fields=["season", "game", "venue"], condition=IS_NAMED, name="occasions"),
        ]

    def __str__(self) -> str:
        return phrases.read(self.mention())

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.season.slug, self.pk])

    @classmethod
    def starting(cls, season: Season, played_at: datetime, **fields: Any) -> "Table":
        """A new table, with its night's multiplier. It is not saved yet."""
        multiplier = season.multiplier_on(night_of(played_at))
        return cls(season=season, played_at=played_at, multiplier=multiplier, **fields)

    @property
    def title(self) -> str:
        return phrases.read(name_of(self))

    @property
    def seats(self) -> list["Result"]:
        """Its results, winner first. A list of tables should be fetched `with_seats`."""
        is_fetched = "results" in getattr(self, "_prefetched_objects_cache", {})
        return sorted(self.results.all() if is_fetched else _seats_at(self.pk), key=winner_first)

    @property
    def sides(self) -> list[list["Result"]]:
        seats = self.seats
        return [seats] if self.is_bye and seats else scoring.by_side(seats)

    @property
    def names_the_champion(self) -> bool:
        return self.is_final and not (self.leads_to_id or self.ends_night)

    @property
    def awaits_semi_finals(self) -> bool:
        is_stored_final = self.is_final and self.pk is not None
        return is_stored_final and self.semi_finals.filter(IS_OPEN).exists()

    @property
    def weight(self) -> Decimal | None:
        """To hundredths, for reading. The stake was worked out from the exact weight."""
        if not self.ranked or self.reversed_total is None:
            return None
        return scoring.as_points(scoring.divide(100 * self.reversed_total, len(self.seats)))

    @property
    def occasion(self) -> Occasion:
        return Occasion(Decimal(scoring.plainly(self.multiplier)), self.game, self.venue)

    def facts(self) -> object:
        places = [(result.player_id, result.order, result.details) for result in self.seats]
        # Setting the night's multiplier must not spoil the results that are being typed.
        occasion = (self.game, self.venue) if self.status == self.Status.OPEN else self.occasion
        what = self.label, self.is_final, str(self.status), occasion
        return self.season_id, self.played_at.astimezone(UTC), what, places

    @property
    def why_it_does_not_count(self) -> str:
        if self.counts:
            return ""
        if self.status == self.Status.VOID:
            return gettext("This table is void, so it gives no points.")
        if self.is_final:
            return about_its_winner(self)
        if self.status == self.Status.OPEN:
            return gettext("This table is still being played.")
        if self.is_bye:
            return gettext("A bye gives no points in this season.")
        return why_not_counted(self.season, [seat.order for seat in self.seats])

    def side_words(self, side: list["Result"]) -> str:
        """Such as “1. Ada & Bram”."""
        who = names.together(seat.player for seat in side)
        return who if self.is_bye else seat_words(who, side[0].order)

    def in_short(self, most: int = 12) -> str:
        sides = self.sides
        return ", ".join(map(self.side_words, sides[:most])) + (", …" if sides[most:] else "")

    def mention(self) -> phrases.Fact:
        return table_of(title=name_of(self), when=self.moment(), id=self.pk)

    def state(self) -> phrases.Fact:
        return table_state(
            id=self.pk,
            title=name_of(self),
            when=self.moment(),
            season=self.season.mention(),
            status=str(self.status),
            seats=[
                seat_state(seat.player.mention(), None if self.is_bye else seat.order, seat.details)
                for seat in self.seats
            ],
            multiplier=scoring.plainly(self.multiplier),
            where=[phrases.text(text=text) for text in (self.game, self.venue) if text],
        )


def winner_first(seat: Any) -> tuple[bool, int, int]:
    """The sort key of a table's seats. Until they have places, they go by their numbers."""
    return not seat.order, seat.order or seat.seat or 0, seat.pk


class Result(Stored):
    table = models.ForeignKey(Table, models.CASCADE, related_name="results", db_index=False)
    player = models.ForeignKey(
        Player, models.PROTECT, related_name="results", verbose_name=_("player"), db_index=False
    )
    place = models.PositiveSmallIntegerField(
        _("place"),
        null=True,
        blank=True,
        help_text=_("1 is the winner. Tied players get the same place."),
    )
    did_not_finish = models.BooleanField(_("did not finish"), default=False, db_default=False)
    score = models.DecimalField(_("score"), max_digits=15, decimal_places=4, null=True, blank=True)
    knockouts = models.PositiveSmallIntegerField(_("knockouts"), null=True, blank=True)
    rebuys = models.PositiveSmallIntegerField(_("rebuys"), null=True, blank=True)
    side = models.PositiveSmallIntegerField(
        _("side"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("Partners have the same number."),
    )
    seed = models.PositiveSmallIntegerField(null=True, editable=False)  # At a table of a cut.

    # From 1, at a table that was seated here.
    seat = models.PositiveSmallIntegerField(null=True, editable=False)

    # The ledger's working, in hundredths. The change is how far the payout moved the player's
    # total, which is less under a floor at zero, or where only the best results count.
    rank_before = models.IntegerField(null=True, editable=False)
    finish = models.IntegerField(null=True, editable=False)
    payout = models.BigIntegerField(null=True, editable=False)
    change = models.BigIntegerField(null=True, editable=False)
    # 1 for the player's first table that counted in the season, and so on.
    number = models.IntegerField(null=True, editable=False)

    cache_key = versions.ANY_WRITE  # The ledger invalidates the season.

    class Meta:
        verbose_name = _("result")
        verbose_name_plural = _("results")
        indexes = [models.Index(fields=["player", "number"])]
        constraints = [
            models.UniqueConstraint("table", "player", name="one_seat_a_player"),
            models.CheckConstraint(
                condition=models.Q(place__gte=1),
                name="places_start_at_one",
                violation_error_message=_("Places start at 1."),
            ),
        ]

    def __str__(self) -> str:
        return seat_words(self.player, self.order)

    @property
    def order(self) -> int | None:
        """Its place as the rules take it."""
        return scoring.DNF if self.did_not_finish else self.place

    @property
    def details(self) -> scoring.Details:
        score = None if self.score is None else Decimal(scoring.plainly(self.score))
        return scoring.Details(score, self.knockouts, self.rebuys, self.side)


@prepared
def _seats_at(table_id: int) -> models.QuerySet:
    # A join, as SQLite refuses to prefetch the players of a field of 1,000.
    return Result.objects.filter(table=table_id).select_related("player")
