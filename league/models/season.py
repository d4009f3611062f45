from dataclasses import fields
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.errors import Refused
from league.history import phrases
from league.models.base import Stored
from league.models.prepared import prepared
from league.models.reporting import OF_PHONES, reporting_field
from league.models.season_words import season_state
from league.rules import formula as formulas
from league.rules import names, own_points, scoring, seating, systems
from league.rules.scoring import FEWEST_SEATS, MOST_SEATS, Rules

if TYPE_CHECKING:
    from league.models.table import Table

RULE_NAMES = [field.name for field in fields(Rules)]
SEATS = [MinValueValidator(FEWEST_SEATS), MaxValueValidator(MOST_SEATS)]
PERCENT = [MinValueValidator(0), MaxValueValidator(100)]
STAKES_RULES = ["points_per_seat", "opening_share", "minimum_share", "floor_at_zero"]
OWN_RULES = ["place_points", "formula", "ties", "draw_points", "bye_points", "best_results"]
# How its nights are run and entered. None of these changes a point.
HABITS = ["keeps_scores", "lowest_score_wins", "keeps_knockouts", "is_one_field", "table_size"]
OF_RATING = ["rating", "rating_games", "rating_months"]


def readable_place_points(text: str) -> None:
    try:
        own_points.require_one_reading(text)
    except Refused as refusal:
        raise ValidationError(str(refusal)) from None


def readable_formula(text: str) -> None:
    try:
        formulas.read(text)
    except Refused as refusal:
        raise ValidationError(str(refusal)) from None


class Season(Stored):
    name = models.CharField(_("name"), max_length=100)
    slug = models.SlugField(
        _("short name"),
        unique=True,
        help_text=_("Used in the season's address: /seasons/short-name/"),
    )
    is_public = models.BooleanField(
        _("public"), default=True, help_text=_("Anyone may read its pages, without signing in.")
    )
    is_closed = models.BooleanField(
        _("closed"),
        default=False,
        help_text=_("Its tables, adjustments and rules cannot be changed."),
    )
    is_demo = models.BooleanField(default=False, editable=False)
    playoff_size = models.PositiveSmallIntegerField(
        _("playoff places"),
        default=0,
        validators=[MaxValueValidator(4096)],
        help_text=_("The leaderboard draws the cut line after this many players. 0 draws none."),
    )

    points_per_seat = models.DecimalField(
        _("points per seat"),
        max_digits=6,
        decimal_places=2,
        default=Rules.points_per_seat,
        validators=[MinValueValidator(Decimal("0.01"))],
        help_text=_(
            "Times the seats, this is a table's point factor: the most that it can be worth."
        ),
    )
    min_seats = models.PositiveSmallIntegerField(
        _("fewest seats"),
        default=Rules.min_seats,
        validators=SEATS,
        help_text=_("A smaller table does not count. As low as 2."),
    )
    max_seats = models.PositiveSmallIntegerField(
        _("most seats"),
        default=Rules.max_seats,
        validators=SEATS,
        help_text=_("A larger table does not count. As high as 1,024."),
    )
    opening_share = models.DecimalField(
        _("opening share"),
        max_digits=5,
        decimal_places=2,
        default=Rules.opening_share,
        validators=PERCENT,
        help_text=_("Percent of the point factor at stake while nobody in the season is ranked."),
    )
    minimum_share = models.DecimalField(
        _("minimum share"),
        max_digits=5,
        decimal_places=2,
        default=Rules.minimum_share,
        validators=PERCENT,
        help_text=_(
            "The stake is never below this percent of the point factor. "
            "At 0, a table without a ranked player pays nothing."
        ),
    )
    floor_at_zero = models.BooleanField(
        _("floor at zero"),
        default=Rules.floor_at_zero,
        help_text=_("No table takes a player below zero."),
    )
    qualifying_tables = models.PositiveSmallIntegerField(
        _("qualifying tables"),
        default=Rules.qualifying_tables,
        validators=[MaxValueValidator(10_000)],
        help_text=_("Tables that a player needs for the playoffs. It changes no rank."),
    )
    system = models.CharField(
        _("point system"),
        max_length=8,
        choices=[("stakes", _("Stakes")), ("own", _("The league's own points"))],
        default=Rules.system,
    )
    place_points = models.CharField(
        _("points by place"),
        max_length=8000,
        blank=True,
        validators=[readable_place_points],
        help_text=_("For 1st, 2nd, 3rd and so on, such as 25, 18, 15. A later place gets 0."),
    )
    formula = models.CharField(
        _("formula"),
        max_length=formulas.LONGEST,
        blank=True,
        validators=[readable_formula],
        help_text=_("Added to the place's points, such as 2 * knockouts."),
    )
    ties = models.CharField(
        _("tied players"),
        max_length=8,
        choices=[
            ("share", _("Share what the tied places pay")),
            ("best", _("Each get what the best of the tied places pays")),
        ],
        default=Rules.ties,
    )
    draw_points = models.DecimalField(
        _("points for a draw"),
        max_digits=8,
        decimal_places=2,
        null=True,
        blank=True,
        help_text=_("If set, whoever shares first place gets this instead of the place's points."),
    )
    bye_points = models.DecimalField(
        _("points for a bye"),
        max_digits=8,
        decimal_places=2,
        default=Rules.bye_points,
        db_default=Rules.bye_points,
        help_text=_("For someone who is left over when a round is seated."),
    )
    best_results = models.PositiveSmallIntegerField(
        _("best results"),
        default=Rules.best_results,
        validators=[MaxValueValidator(10_000)],
        help_text=_("Only this many of each player's results count. 0 counts them all."),
    )
    table_total = models.DecimalField(
        _("table total"),
        max_digits=15,
        decimal_places=4,
        null=True,
        blank=True,
        help_text=_("What one table's scores should add up to. Another sum gets a warning."),
    )
    side_size = models.PositiveSmallIntegerField(
        _("players on a side"),
        default=Rules.side_size,
        db_default=Rules.side_size,
        validators=[MinValueValidator(1), MaxValueValidator(scoring.LARGEST_SIDE)],
        help_text=_("2 for a game that is played in pairs. Seats still count players."),
    )

    keeps_scores = models.BooleanField(
        _("keep scores"), default=False, help_text=_("A result is entered by its scores.")
    )
    lowest_score_wins = models.BooleanField(_("the lowest score wins"), default=False)
    keeps_knockouts = models.BooleanField(_("keep knockouts and rebuys"), default=False)
    reporting = reporting_field()
    players_start_tables = models.BooleanField(
        _("players may start a table"), default=False, db_default=False
    )
    is_one_field = models.BooleanField(
        _("a night is one field"),
        default=False,
        help_text=_("Everyone plays one game, over several tables, until one player is left."),
    )
    table_size = models.PositiveSmallIntegerField(
        _("chairs at a table"),
        default=9,
        validators=[MinValueValidator(2), MaxValueValidator(20)],
        help_text=_("For drawing a field's seats."),
    )
    rating = models.CharField(
        _("rating"),
        max_length=40,
        blank=True,
        default="",
        db_default="",
        help_text=_("A name, such as Riichi, turns it on. Seasons with the same name share one."),
    )
    rating_games = models.PositiveSmallIntegerField(
        _("games needed for a rank"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(10_000)],
        help_text=_("Empty means 10. The rating's newest season decides."),
    )
    rating_months = models.PositiveSmallIntegerField(
        _("months away before a rank lapses"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(1200)],
        help_text=_("Empty means 12, and 0 means never."),
    )
    # How its last round was seated, which the next starts with. Empty before the first.
    seating_method = models.CharField(max_length=20, default="", db_default="", editable=False)

    free_text = ("name", "rating")

    class Meta:
        ordering = ["is_closed", "-id"]
        verbose_name = _("season")
        verbose_name_plural = _("seasons")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.slug])

    def clean(self) -> None:
        if problem := self.name_problem():
            raise ValidationError({"name": problem})
        fewest, most = self.min_seats, self.max_seats
        if isinstance(fewest, int) and isinstance(most, int) and fewest > most:
            raise ValidationError({"max_seats": _("This is fewer than the fewest seats.")})
        side = self.side_size
        if isinstance(side, int) and isinstance(most, int) and side > 1 and 2 * side > most:
            raise ValidationError({"side_size": _("Two sides of this size need more seats.")})

    def name_problem(self) -> str:
        """Two that already share a name may keep it."""
        key = names.key(self.name)
        taken = Season.objects.values_list("id", "name")
        twins = [pk for pk, name in taken if names.key(name) == key]
        if key and twins and self.pk not in twins:
            return gettext("There is already a season with this name.")
        return ""

    @property
    def rules(self) -> Rules:
        return Rules(**{name: getattr(self, name) for name in RULE_NAMES})

    @property
    def point_system(self) -> systems.System:
        return systems.system_of(self.rules)

    def is_in_rounds_by(self, method: str) -> bool:
        """Whether whoever is left over has a bye, and the seats' numbers are shown."""
        pays_byes = self.system == systems.Own.name and bool(self.bye_points)
        return method in seating.IN_ROUNDS or self.side_size > 1 or pays_byes

    @property
    def is_played_in_rounds(self) -> bool:
        return self.is_in_rounds_by(self.seating_method)

    def _formula_uses(self, *names: str) -> bool:
        is_own = self.system == systems.Own.name
        return is_own and not formulas.read(self.formula).names.isdisjoint(names)

    @property
    def needs_scores(self) -> bool:
        return self._formula_uses("score")

    @property
    def uses_scores(self) -> bool:
        return self.keeps_scores or self.table_total is not None or self.needs_scores

    @property
    def uses_knockouts(self) -> bool:
        return self.keeps_knockouts or self._formula_uses("knockouts")

    @property
    def uses_rebuys(self) -> bool:
        return self.keeps_knockouts or self._formula_uses("rebuys", "all_rebuys")

    def players_filter(self) -> models.Q:
        """Finds the players who have joined it, or have a standing in it."""
        joined = models.Q(pk__in=self.members.values("player"))
        return joined | models.Q(pk__in=self.standings.values("player"))

    def seated_tables(self) -> "models.QuerySet[Table]":
        return self.tables.with_seats()

    def multiplier_on(self, night: date) -> Decimal:
        found = _night_multipliers(self.pk, night)
        return Decimal(scoring.plainly(found[0].multiplier)) if found else Decimal(1)

    def require_open(self) -> None:
        if self.is_closed:
            message = gettext("%(season)s is closed. An organizer can reopen it.")
            raise Refused(message % {"season": self})

    def seats_problem(self, seats: int) -> str:
        if self.rules.allows(seats):
            return ""
        if self.min_seats == self.max_seats:
            problem = gettext(
                "A table in %(season)s seats %(most)s players, and this one has %(seats)s."
            )
        else:
            problem = gettext(
                "A table in %(season)s seats %(fewest)s to %(most)s players, "
                "and this one has %(seats)s."
            )
        limits = {"fewest": self.min_seats, "most": self.max_seats}
        return problem % {"season": self, "seats": seats, **limits}

    def state(self) -> phrases.Fact:
        return season_state(
            season=self.mention(),
            slug=phrases.text(text=self.slug),
            is_public=self.is_public,
            is_closed=self.is_closed,
            playoff_size=self.playoff_size,
            rules={name: _plain(self, name) for name in RULE_NAMES},
            habits={name: getattr(self, name) for name in [*HABITS, *OF_PHONES]},
            **self._rating_state(),
        )

    def _rating_state(self) -> dict[str, Any]:
        if not self.rating:
            return {}
        limits = [self.rating_games, self.rating_months]
        return {"rating": phrases.text(text=self.rating), "rating_limits": limits}


def _plain(season: Season, rule: str) -> Any:
    value = getattr(season, rule)
    if getattr(Rules, rule) is None:  # A number that may be left empty.
        return scoring.plainly(value)
    return f"{Decimal(value):.2f}" if isinstance(getattr(Rules, rule), Decimal) else value


class NightMultiplier(Stored):
    """What each table of one night starts with, such as 2 for double points."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="night_multipliers")
    night = models.DateField()
    multiplier = models.DecimalField(max_digits=8, decimal_places=4)

    class Meta:
        constraints = [models.UniqueConstraint("season", "night", name="one_multiplier")]


@prepared
def _night_multipliers(season_id: int, night: date) -> models.QuerySet:
    return NightMultiplier.objects.filter(season=season_id, night=night)
