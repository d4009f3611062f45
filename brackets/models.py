from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from brackets import events
from brackets.engine import calls as calling
from brackets.engine import opening as openings
from brackets.engine import play, scores
from brackets.engine.stages import StagedTournament
from brackets.engine.structure import Format
from league.history import phrases
from league.models import Player, Season, Stored, Table, night_of, references, versions
from league.models.prepared import prepared
from league.models.reporting import reporting_field
from league.rules import names

ENTRANT_NAME = Coalesce("player__name", "guest_name")
ENTRANT_COLUMNS = ("id", ENTRANT_NAME, "seed", "withdrawn")
# Leaves out a bracket that a program stored with fewer than two entrants, which cannot be played.
HAS_ENTRANTS = Q(entrants__seed=2)


class Bracket(Stored):
    name = models.CharField(_("name"), max_length=100)
    slug = models.SlugField(
        _("short name"),
        unique=True,
        help_text=_("Used in the bracket's address: /brackets/short-name/"),
    )
    is_public = models.BooleanField(
        _("public"), default=True, help_text=_("Anyone may follow it, without signing in.")
    )
    is_demo = models.BooleanField(default=False, editable=False)
    single = models.BooleanField(_("single elimination"), default=False)
    third_place = models.BooleanField(
        _("match for third place"), default=False, help_text=_("In single elimination.")
    )
    reset = models.BooleanField(
        _("grand final reset"),
        default=True,
        help_text=_(
            "In double elimination: a second final, if the losers' champion wins the first."
        ),
    )
    best_of = models.PositiveSmallIntegerField(
        _("sets"),
        default=3,
        choices=[
            (0, _("Any score")),
            (1, _("One game")),
            (3, _("Best of 3")),
            (5, _("Best of 5")),
            (7, _("Best of 7")),
        ],
        help_text=_("Which scores are a tap away. Any other can still be typed."),
    )
    opens_with = models.CharField(
        _("opening stage"),
        max_length=12,
        blank=True,
        choices=[("round_robin", _("Round robin")), ("swiss", _("Swiss"))],
    )
    pools = models.PositiveSmallIntegerField(_("pools"), default=1)
    swiss_rounds = models.PositiveSmallIntegerField(_("Swiss rounds"), default=0)
    advance = models.PositiveSmallIntegerField(
        _("how many go on"),
        default=0,
        help_text=_("From each pool, or from the Swiss. With 0 there is no elimination."),
    )
    match_points = models.CharField(
        _("match points"), max_length=30, default="3,1,0", help_text=_("A win, a draw and a loss.")
    )
    tiebreaks = models.CharField(_("tiebreaks"), max_length=100, blank=True)
    # A tiebreak that takes the place of match points, as in some of Challonge's round robins.
    ranked_by = models.CharField(max_length=20, blank=True, editable=False)
    season = models.ForeignKey(
        Season,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="brackets",
        verbose_name=_("season"),
    )
    # The ids of the players who qualified from that season, whatever happened to the seeding since.
    qualifiers = models.JSONField(default=list, editable=False)
    # The season in which its final ranks are a result. `season` is a playoff's, which gives none.
    counts_in = models.ForeignKey(
        Season, models.SET_NULL, null=True, blank=True, editable=False, related_name="weeklies"
    )
    began_at = models.DateTimeField(null=True, blank=True, editable=False)
    # That result, while the bracket is over.
    table = models.OneToOneField(
        Table, models.SET_NULL, null=True, blank=True, editable=False, related_name="bracket"
    )
    # Whether a free station takes the next match without a tap.
    calls_by_itself = models.BooleanField(default=True, editable=False)
    reporting = reporting_field()

    free_text = ("name",)

    class Meta:
        verbose_name = _("bracket")
        verbose_name_plural = _("brackets")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bracket", args=[self.slug])

    def play_keys(self) -> list[str]:
        """What a new result or a call invalidates."""
        return [versions.bracket(self.slug)]

    @property
    def format(self) -> Format:
        return Format(self.single, self.third_place, self.reset)

    @property
    def opening(self) -> openings.Opening | None:
        if not self.opens_with:
            return None
        return openings.Opening(
            openings.Kind(self.opens_with),
            self.pools,
            self.swiss_rounds,
            self.advance,
            openings.read_match_points(self.match_points),
            openings.read_tiebreaks(self.tiebreaks),
            openings.Tiebreak(self.ranked_by) if self.ranked_by else None,
        )

    @property
    def format_name(self) -> str:
        if not self.opens_with:
            return gettext("Single elimination") if self.single else gettext("Double elimination")
        stage = {"stage": self.get_opens_with_display()}
        if not self.advance:
            return stage["stage"]
        if self.single:
            return gettext("%(stage)s, then single elimination") % stage
        return gettext("%(stage)s, then double elimination") % stage

    @property
    def night(self) -> date | None:
        """The one on which it began."""
        return night_of(self.began_at) if self.began_at else None

    @property
    def season_ids(self) -> set[int]:
        """Of the season whose playoff it is, and of the one in which it counts."""
        return {pk for pk in (self.season_id, self.counts_in_id) if pk}

    @property
    def is_yet_to_count(self) -> bool:
        """One whose entrants all withdrew before playing is over, though it has no result."""
        if self.table_id or not self.counts_in_id:
            return False
        return self.entrants.filter(withdrawn=False).exists()

    def tournament(self) -> play.Tournament:
        """The bracket as it stands."""
        return next(tournaments_of([self])).tournament

    def station_list(self) -> list[calling.Station]:
        return [calling.Station(*row) for row in _stations(self.pk)]

    def call_ids(self) -> dict[calling.Call, int]:
        return {calling.Call(*call): pk for pk, *call in _calls(self.pk)}

    def call_list(self) -> list[calling.Call]:
        return list(self.call_ids())

    def match_states(self, pairings: list[play.Pairing]) -> list[phrases.Fact]:
        """For events, in one query. Both players of each match must be known."""
        ids = {player.id for pairing in pairings for player in pairing.players if player}
        player_ids = dict(self.entrants.filter(pk__in=ids).values_list("id", "player_id"))
        return [events.state_of_match(pairing, player_ids) for pairing in pairings]

    def state(self) -> phrases.Fact:
        """With every entrant, in one query."""
        people = self.entrants.values_list("player_id", ENTRANT_NAME)
        return events.bracket_state(
            name=self.mention(),
            slug=phrases.text(text=self.slug),
            single=self.single,
            opens_with=self.opens_with,
            best_of=self.best_of,
            reporting=self.reporting,
            is_public=self.is_public,
            entrants=[phrases.person(id=player_id, name=name) for player_id, name in people],
        )

    def facts(self) -> object:
        return self.state(), list(self.entrants.values_list("id", "withdrawn"))


class Entrant(Stored):
    """A league player, or a guest with only a name."""

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(
        Player,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="entries",
        verbose_name=_("player"),
    )
    guest_name = models.CharField(_("guest name"), max_length=names.MAX_LENGTH, blank=True)
    seed = models.PositiveSmallIntegerField(_("seed"))
    # The seed whose first-round slot this entrant has. Only an import makes it differ.
    position = models.PositiveSmallIntegerField()
    withdrawn = models.BooleanField(_("withdrawn"), default=False)
    # Their seed in the elimination, if they have gone on to it from an opening stage.
    elimination_seed = models.PositiveSmallIntegerField(null=True, editable=False)

    free_text = ("guest_name",)

    class Meta:
        ordering = ["seed"]
        verbose_name = _("entrant")
        verbose_name_plural = _("entrants")
        constraints = [models.UniqueConstraint("bracket", "player", name="one_entry_a_player")]

    def __str__(self) -> str:
        return self.player.name if self.player else self.guest_name

    def mention(self) -> phrases.Fact:
        return phrases.person(id=self.player_id, name=str(self))

    def state(self) -> phrases.Fact:
        standing = events.has_withdrawn if self.withdrawn else events.is_in
        return standing(entrant=self.mention())


references.registered.append(
    references.Reference(
        Entrant, once_per=("bracket",), tells_apart=True, guest_column="guest_name"
    )
)


class Fixture(Stored):
    """Who meets whom in an opening stage. Ids give the order of play. A bye has no second."""

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="fixtures")
    round = models.PositiveSmallIntegerField()
    first = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    second = models.ForeignKey(Entrant, models.CASCADE, null=True, related_name="+")
    pool = models.PositiveSmallIntegerField(default=0)


class Report(Stored):
    """A reported result. Ids give the order in which they came.

    Forfeits and who meets whom are worked out, and never stored.
    """

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="reports", db_index=False)
    number = models.PositiveIntegerField()
    first = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    second = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    winner = models.ForeignKey(Entrant, models.CASCADE, null=True, related_name="+")  # None: drawn.
    score = models.CharField(max_length=scores.MAX_LENGTH, blank=True)
    forfeit = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("bracket", "number", name="one_report_a_match")]


class Station(Stored):
    """Where a match is played: a console, a board or a table."""

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="stations")
    name = models.CharField(max_length=calling.MOST_LETTERS)
    position = models.PositiveSmallIntegerField()
    is_closed = models.BooleanField(default=False)

    free_text = ("name",)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name

    def cache_keys(self) -> list[str]:
        return self.bracket.play_keys()


class Call(Stored):
    """An open match that is at a station or, with none, held back. The queue is worked out."""

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="calls")
    station = models.OneToOneField(Station, models.CASCADE, null=True, related_name="+")
    number = models.PositiveIntegerField()
    side = models.CharField(max_length=10)
    first = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    second = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    def cache_keys(self) -> list[str]:
        return self.bracket.play_keys()


@prepared
def _stations(bracket: int) -> QuerySet:
    return Station.objects.filter(bracket=bracket).values_list(*calling.Station._fields)


@prepared
def _calls(bracket: int) -> QuerySet:
    return Call.objects.filter(bracket=bracket).values_list("id", *calling.Call._fields)


class UnderWay(Stored):
    """The last night on which a bracket was begun or played, until it is over.

    Pages that list brackets read only this to tell which are live. So adding or removing a row
    invalidates them all, and the results in between do not. Backups hold the model by this name.
    """

    bracket = models.OneToOneField(Bracket, models.CASCADE, related_name="under_way")
    night = models.DateField(db_index=True)


class Loaded(NamedTuple):
    bracket: Bracket
    tournament: play.Tournament
    players: dict[int, int | None]  # Ids, by entrant id. A guest has None.


def by_bracket(rows: QuerySet, *columns: Any) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for bracket_id, *row in rows.values_list("bracket", *columns):
        found[bracket_id].append(row)
    return found


def tournaments_of(brackets: Iterable[Bracket]) -> Iterator[Loaded]:
    """Each as it stands, in the same few queries however many there are."""
    theirs = Q(bracket__in=brackets)
    entrants = by_bracket(
        Entrant.objects.filter(theirs).order_by("position"),
        "player",
        "elimination_seed",
        *ENTRANT_COLUMNS,
    )
    results = by_bracket(Report.objects.filter(theirs), "number", *play.Report._fields)
    fixtures = {}
    if any(bracket.opens_with for bracket in brackets):
        fixtures = by_bracket(
            Fixture.objects.filter(theirs).order_by("id"), *openings.Fixture._fields
        )
    for bracket in brackets:
        lineup, players, seeds = [], {}, {}
        for player_id, elimination_seed, *row in entrants[bracket.pk]:
            lineup.append(entrant := play.Entrant(*row))
            players[entrant.id] = player_id
            if elimination_seed:
                seeds[elimination_seed] = entrant.id
        reports = {number: play.Report(*row) for number, *row in results[bracket.pk]}
        tournament: play.Tournament
        if opening := bracket.opening:
            met = [openings.Fixture(*row) for row in fixtures[bracket.pk]]
            went_on = [seeds[seed] for seed in sorted(seeds)]
            tournament = StagedTournament(lineup, bracket.format, reports, opening, met, went_on)
        else:
            tournament = play.Tournament(lineup, bracket.format, reports)
        yield Loaded(bracket, tournament, players)
