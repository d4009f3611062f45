from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple

from django.core.validators import MaxValueValidator, MinValueValidator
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
from brackets.sides import Member, Members, by_entrant, mention_of
from league.history import phrases
from league.models import Player, Season, Stored, Table, night_of, references, versions
from league.models.prepared import prepared
from league.models.reporting import reporting_field
from league.rules import names, scoring

ENTRANT_NAME = Coalesce("player__name", "guest_name")
ENTRANT_COLUMNS = ("id", ENTRANT_NAME, "seed", "withdrawn")
# The entrant that a row belongs to: a partner's side, or else the row itself.
ENTRANT_ID = Coalesce("plays_with", "id", output_field=models.BigIntegerField())
MEMBER_COLUMNS = (ENTRANT_ID, "id", "player", ENTRANT_NAME)
# Leaves out a bracket that a program stored with fewer than two entrants, which cannot be played.
HAS_ENTRANTS = Q(entrants__seed=2)
# Of reports.
WAS_PLAYED = Q(forfeit=False) & ~Q(score__in=play.DISQUALIFICATIONS)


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
    side_size = models.PositiveSmallIntegerField(
        _("players on a side"),
        default=1,
        db_default=1,
        validators=[MinValueValidator(1), MaxValueValidator(scoring.LARGEST_SIDE)],
    )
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
    rating = models.CharField(
        _("rating"),
        max_length=40,
        blank=True,
        default="",
        db_default="",
        help_text=_("The rating that its sets count in. Empty means its season's, if any."),
    )

    free_text = ("name", "rating")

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
        return self.seeded().filter(withdrawn=False).exists()

    def seeded(self) -> QuerySet["Entrant"]:
        """One row for each entrant. `entrants` has their partners too."""
        return self.entrants.filter(plays_with=None)

    def members(self, ids: Collection[int] | None = None) -> Members:
        """Of these entrants, or of all, in one query."""
        rows = self.entrants.all() if ids is None else self.entrants.filter(members_of(*ids))
        return by_entrant(rows.values_list(*MEMBER_COLUMNS))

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
        members = self.members(ids)
        return [events.state_of_match(pairing, members) for pairing in pairings]

    def state(self) -> phrases.Fact:
        """With every entrant, in one query."""
        rows = list(self.entrants.values_list(*MEMBER_COLUMNS))
        members = by_entrant(rows)
        return events.bracket_state(
            name=self.mention(),
            slug=phrases.text(text=self.slug),
            single=self.single,
            opens_with=self.opens_with,
            best_of=self.best_of,
            reporting=self.reporting,
            is_public=self.is_public,
            entrants=[mention_of(members[pk]) for _side, pk, *_who in rows if pk in members],
            **({"rating": phrases.text(text=self.rating)} if self.rating else {}),
        )

    def facts(self) -> object:
        return self.state(), list(self.entrants.values_list("id", "withdrawn"))


class Entrant(Stored):
    """A league player, or a guest with only a name.

    In doubles each member has a row, so merges, phones and privacy treat them like anyone else.
    The first member's row stands for the side: it has the seed, the matches and the withdrawal.
    """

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
    # A partner's row leads to the first member's. A cascade would cost every bracket a query.
    plays_with = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, editable=False, related_name="partners"
    )
    seed = models.PositiveSmallIntegerField(_("seed"))  # A partner's is 0, like their position.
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

    @property
    def side(self) -> "Entrant":
        return self.plays_with or self

    def side_mention(self) -> phrases.Fact:
        if self.bracket.side_size == 1:
            return self.mention()
        [members] = self.bracket.members([self.side.pk]).values()
        return mention_of(members)

    @property
    def side_name(self) -> str:
        return phrases.read(self.side_mention())

    def state(self) -> phrases.Fact:
        standing = events.has_withdrawn if self.side.withdrawn else events.is_in
        return standing(entrant=self.side_mention())

    def facts(self) -> object:
        return self.mention(), self.withdrawn


def members_of(*entrants: int) -> Q:
    return Q(pk__in=entrants) | Q(plays_with__pk__in=entrants)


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
    # A correction keeps it. Imported results, and those of earlier releases, have none.
    reported_at = models.DateTimeField(null=True)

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


class BracketState(NamedTuple):
    bracket: Bracket
    tournament: play.Tournament
    members: Members


def by_bracket(rows: QuerySet, *columns: Any) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for bracket_id, *row in rows.values_list("bracket", *columns):
        found[bracket_id].append(row)
    return found


def tournaments_of(brackets: Iterable[Bracket]) -> Iterator[BracketState]:
    """Each as it stands, in the same few queries however many there are."""
    theirs = Q(bracket__in=brackets)
    entrants = by_bracket(
        Entrant.objects.filter(theirs).order_by("position", "id"),
        "plays_with",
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
        lineup, seeds = [], {}
        members: Members = {}
        for plays_with, player_id, elimination_seed, pk, name, *rest in entrants[bracket.pk]:
            member = Member(pk, player_id, name)
            if plays_with:  # Partners have position 0, so they come before their side.
                members.setdefault(plays_with, []).append(member)
                continue
            members[pk] = side = [member, *members.get(pk, ())]
            lineup.append(play.Entrant(pk, names.together(one.name for one in side), *rest))
            if elimination_seed:
                seeds[elimination_seed] = pk
        reports = {number: play.Report(*row) for number, *row in results[bracket.pk]}
        tournament: play.Tournament
        if opening := bracket.opening:
            met = [openings.Fixture(*row) for row in fixtures[bracket.pk]]
            went_on = [seeds[seed] for seed in sorted(seeds)]
            tournament = StagedTournament(lineup, bracket.format, reports, opening, met, went_on)
        else:
            tournament = play.Tournament(lineup, bracket.format, reports)
        yield BracketState(bracket, tournament, members)
