"""Keeps each season's stored points equal to a replay of its results.

Before anything changes, `touch` unwinds the stored totals to that moment, while the rows that
made them are still there. As the write ends, the season is replayed from the earliest moment
touched, and only the rows that came out differently are written.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, Sum
from django.utils import timezone

from league import scoring, stamps
from league.garbage import uncollected
from league.ladder import Ladder, Merit
from league.models import Adjustment, Evening, Result, Season, Standing, Table
from league.models.bulk import insert_rows, update_rows
from league.models.table import MORNING, night_of, timed
from league.models.writes import move, pending_replays

BEGINNING = datetime(1, 1, 2, tzinfo=UTC)
END = datetime(9999, 12, 30, tzinfo=UTC)

TABLE_COLUMNS = ("counts", "ranked", "reversed_total", "stake", "basis")
RESULT_COLUMNS = ("rank_before", "finish", "payout", "change", "number")
STANDING_COLUMNS = ("hundredths", "tables", "wins", "adjustments")
UNPRICED_TABLE = (False, None, None, None, "")
UNPRICED_RESULT = (None, None, None, None, None)

Row = tuple[Any, ...]


@dataclass(slots=True)
class Tally:
    hundredths: int = 0
    tables: int = 0
    wins: int = 0
    adjustments: int = 0

    @property
    def row(self) -> Row:
        return self.hundredths, self.tables, self.wins, self.adjustments

    @property
    def merit(self) -> Merit | None:
        return (-self.hundredths,) if self.hundredths > 0 else None


Tallies = defaultdict[int, Tally]


def stored_tallies(season_id: int) -> Tallies:
    rows = Standing.objects.filter(season=season_id).values_list("player", *STANDING_COLUMNS)
    return defaultdict(Tally, {player: Tally(*totals) for player, *totals in rows})


def unwind(tallies: Tallies, season_id: int, **period: Any) -> Tallies:
    """Takes back what was paid in a period, given as lookups on `played_at` or `night`."""
    paid = Result.objects.filter(
        table__season=season_id,
        finish__isnull=False,
        **{f"table__{lookup}": value for lookup, value in period.items()},
    )
    someone_lost = Exists(Result.objects.filter(table=OuterRef("table"), finish__gt=1))
    per_player = paid.values("player").annotate(
        paid=Sum("change"), played=Count("id"), won=Count("id", filter=Q(finish=1) & someone_lost)
    )
    for player, change, tables, wins in per_player.values_list("player", "paid", "played", "won"):
        tally = tallies[player]
        tally.hundredths -= change
        tally.tables -= tables
        tally.wins -= wins
    adjustments = Adjustment.objects.filter(season=season_id, **period)
    for player, change in adjustments.values_list("player", "hundredths"):
        tallies[player].hundredths -= change
        tallies[player].adjustments -= 1
    return tallies


def board_of(tallies: Tallies) -> scoring.Board:
    return scoring.Board({player: tally.hundredths for player, tally in tallies.items()})


def ladder_of(tallies: Tallies) -> Ladder:
    merits = {player: tally.merit for player, tally in tallies.items()}
    return Ladder({player: merit for player, merit in merits.items() if merit})


# A stored seat stays the row that the database gave: an object for each slows a replay by a tenth.
SEAT_COLUMNS = ("table", "id", "player", "place", *RESULT_COLUMNS)
_table_of = itemgetter(SEAT_COLUMNS.index("table"))
_id_of = itemgetter(SEAT_COLUMNS.index("id"))
_player_of = itemgetter(SEAT_COLUMNS.index("player"))
_place_of = itemgetter(SEAT_COLUMNS.index("place"))
_working_of = itemgetter(*[SEAT_COLUMNS.index(column) for column in RESULT_COLUMNS])

StoredTable = tuple[int, Row, list[Row]]  # Its id, its working and its seats.


def _seats_by_table(season_id: int, since: datetime) -> defaultdict[int, list[Row]]:
    results = Result.objects.filter(table__season=season_id, table__played_at__gte=since)
    seats: defaultdict[int, list[Row]] = defaultdict(list)
    for table_id, run in groupby(results.values_list(*SEAT_COLUMNS), _table_of):
        seats[table_id].extend(run)
    return seats


@dataclass(slots=True)
class NightsFacts:
    games: list[int] = field(default_factory=list)  # Those that count, by index in `Facts.games`.
    adjustments: list[scoring.Adjusted] = field(default_factory=list)


class Facts:
    """A season's tables and adjustments from one moment on, beside the working stored for them."""

    def __init__(self, season_id: int, rules: scoring.Rules, since: datetime = BEGINNING) -> None:
        self.games: list[scoring.Game] = []
        self.priced: list[StoredTable] = []  # One for each game.
        self.unpriced: list[StoredTable] = []
        self.nights: defaultdict[date, NightsFacts] = defaultdict(NightsFacts)

        seats_at = _seats_by_table(season_id, since)
        tables = Table.objects.filter(season=season_id, played_at__gte=since)
        rows = tables.values_list("id", "played_at", "night", "status", "is_final", *TABLE_COLUMNS)
        for table_id, played_at, night, status, is_final, *working in rows:
            seats = seats_at[table_id]
            stored = table_id, tuple(working), seats
            if is_final or status == "void" or not rules.allows(len(seats)):
                self.unpriced.append(stored)
                continue
            players = list(map(_player_of, seats))
            places = list(map(_place_of, seats))
            counts = status == "finished" and None not in places
            if counts:
                self.nights[night].games.append(len(self.games))
            self.games.append(scoring.Game(played_at, players, places if counts else None))
            self.priced.append(stored)

        self.adjustments: list[scoring.Adjusted] = []
        adjustments = Adjustment.objects.filter(season=season_id, played_at__gte=since)
        for night, *row in adjustments.values_list("night", "played_at", "player", "hundredths"):
            self.adjustments.append(scoring.Adjusted(*row))
            self.nights[night].adjustments.append(self.adjustments[-1])


def _count_game(tallies: Tallies, game: scoring.Game, payment: scoring.Payment) -> list[int]:
    """Gives how many tables each of its players has now played."""
    is_draw = scoring.is_draw(payment.finishes)
    numbers = []
    for player, finish, change in zip(game.players, payment.finishes, payment.changes, strict=True):
        tally = tallies[player]  # type: ignore[index]
        tally.hundredths += change
        tally.tables += 1
        if finish == 1 and not is_draw:
            tally.wins += 1
        numbers.append(tally.tables)
    return numbers


def _count_adjustment(tallies: Tallies, adjustment: scoring.Adjusted) -> None:
    tally = tallies[adjustment.player]  # type: ignore[index]
    tally.hundredths += adjustment.change
    tally.adjustments += 1


def play(
    rules: scoring.Rules, tallies: Tallies, games: list[scoring.Game], adjustments: list[Any]
) -> scoring.Replayed:
    """Replays games onto the tallies."""
    replayed = scoring.replay(rules, board_of(tallies), games, adjustments)
    for game, payment in zip(games, replayed.payments, strict=True):
        if payment:
            _count_game(tallies, game, payment)
    for adjustment in adjustments:
        _count_adjustment(tallies, adjustment)
    return replayed


class Nights:
    """Counts a replay's payments onto the tallies night by night, noting the ranks after each."""

    def __init__(self, tallies: Tallies, facts: Facts, payments: list[Any]) -> None:
        self.numbers: dict[int, list[int]] = {}  # By game.
        self.ladders: dict[date, bytes] = {}
        self.ladder = ladder_of(tallies)
        for night in sorted(facts.nights):
            moved: set[Any] = set()
            for index in facts.nights[night].games:
                game = facts.games[index]
                self.numbers[index] = _count_game(tallies, game, payments[index])
                moved.update(game.players)
            for adjustment in facts.nights[night].adjustments:
                _count_adjustment(tallies, adjustment)
                moved.add(adjustment.player)
            for player in moved:
                self.ladder.move(player, tallies[player].merit)
            self.ladders[night] = self.ladder.packed()


@dataclass
class Differences:
    """The rows that a replay gives otherwise than they are stored. Updates end with their id."""

    tables: list[Row] = field(default_factory=list)
    results: list[Row] = field(default_factory=list)
    standings: list[Row] = field(default_factory=list)
    missing_standings: list[Row] = field(default_factory=list)
    stray_standings: list[int] = field(default_factory=list)
    evenings: list[Row] = field(default_factory=list)
    missing_evenings: list[Row] = field(default_factory=list)
    stray_evenings: list[int] = field(default_factory=list)
    stamps: set[str] = field(default_factory=set)
    players: set[int] = field(default_factory=set)  # Those whose pages differ.

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __str__(self) -> str:
        standings = len(self.standings) + len(self.missing_standings) + len(self.stray_standings)
        nights = len(self.evenings) + len(self.missing_evenings) + len(self.stray_evenings)
        rows = f"tables: {len(self.tables)}, results: {len(self.results)}, standings: {standings}"
        return f"{rows}, nights: {nights}" if nights else rows

    def compare(self, stored: StoredTable, table: Row, results: Iterable[Row]) -> None:
        table_id, working, seats = stored
        if working != table:
            self.tables.append((*table, table_id))
        found = len(self.results)
        for seat, result in zip(seats, results, strict=False):
            if _working_of(seat) != result:
                self.results.append((*result, _id_of(seat)))
        if len(self.results) > found:
            self.players.update(map(_player_of, seats))

    def compare_standings(
        self, season: Season, tallies: Tallies, ladder: Ladder | None = None
    ) -> None:
        ladder = ladder or ladder_of(tallies)
        due = {
            player: (*tally.row, ladder.rank(player))
            for player, tally in tallies.items()
            if tally.tables or tally.adjustments
        }
        rows = season.standings.values_list("id", "player", *STANDING_COLUMNS, "rank")
        for standing_id, player, *stored in rows:
            totals = due.pop(player, None)
            if totals == tuple(stored):
                continue
            self.players.add(player)
            if totals is None:
                self.stray_standings.append(standing_id)
            else:
                self.standings.append((*totals, standing_id))
        self.missing_standings = [(season.pk, player, *totals) for player, totals in due.items()]
        self.players.update(due)

    def compare_evenings(self, season: Season, first: date, ladders: dict[date, bytes]) -> None:
        due, last = dict(ladders), max(ladders, default=None)
        is_past_changed = False
        rows = season.evenings.filter(night__gte=first).values_list("id", "night", "ladder")
        for evening_id, night, stored in rows:
            ladder = due.pop(night, None)
            if ladder is None:
                self.stray_evenings.append(evening_id)
            elif ladder != bytes(stored):
                self.evenings.append((ladder, evening_id))
                is_past_changed |= night != last
        self.missing_evenings = [(season.pk, str(night), due[night]) for night in due]
        if is_past_changed or self.stray_evenings or self.missing_evenings:
            self.stamps.add(stamps.past(season.slug))

    def store(self) -> None:
        move([*self.stamps, *map(stamps.player, self.players)])
        standing = [*STANDING_COLUMNS, "rank"]
        update_rows(Table, TABLE_COLUMNS, self.tables, moves=())
        update_rows(Result, RESULT_COLUMNS, self.results, moves=())
        update_rows(Standing, standing, self.standings, moves=())
        update_rows(Evening, ["ladder"], self.evenings, moves=())
        standing = ["season_id", "player_id", *standing]
        insert_rows(Standing, standing, self.missing_standings, moves=())
        insert_rows(Evening, ["season_id", "night", "ladder"], self.missing_evenings, moves=())
        if self.stray_standings:
            Standing.objects.filter(pk__in=self.stray_standings).delete()
        if self.stray_evenings:
            Evening.objects.filter(pk__in=self.stray_evenings).delete()


def _began_before(season: Season, night: date, since: datetime) -> bool:
    earlier = {"night": night, "played_at__lt": since}
    tables = season.tables.filter(counts=True, **earlier)
    return tables.exists() or season.adjustments.filter(**earlier).exists()


@uncollected()
def differences(
    season: Season, since: datetime = BEGINNING, tallies: Tallies | None = None
) -> Differences:
    """Replays a season from `since`, when `tallies` stood: by default, from nothing."""
    tallies = defaultdict(Tally) if tallies is None else tallies
    rules = season.rules
    found = Differences()
    facts = Facts(season.pk, rules, since)
    first_night = date.min if since == BEGINNING else night_of(timed(since))
    if first_night not in facts.nights and _began_before(season, first_night, since):
        facts.nights[first_night] = NightsFacts()

    prices, payments = scoring.replay(rules, board_of(tallies), facts.games, facts.adjustments)
    nights = Nights(tallies, facts, payments)
    for index, (stored, price) in enumerate(zip(facts.priced, prices, strict=True)):
        payment = payments[index]
        table = bool(payment), price.ranked, price.reversed_total, price.stake, price.basis.value
        if payment:
            paid = payment.finishes, payment.payouts, payment.changes, nights.numbers[index]
            found.compare(stored, table, zip(price.ranks, *paid, strict=True))
        else:
            found.compare(stored, table, [(rank, None, None, None, None) for rank in price.ranks])
    for stored in facts.unpriced:
        found.compare(stored, UNPRICED_TABLE, repeat(UNPRICED_RESULT))
    found.compare_standings(season, tallies, nights.ladder)
    found.compare_evenings(season, first_night, nights.ladders)
    if found:
        found.stamps.add(stamps.season(season.slug))
    return found


def _with_its_midnight(moment: datetime) -> datetime:
    """A table dated without a time is earlier than the small hours, but of a later night."""
    local = moment.astimezone(timezone.get_default_timezone())
    if local.time() < MORNING:
        return datetime.combine(local, time.min, local.tzinfo).astimezone(UTC)
    return moment


class Replay:
    """A season that the open write has unwound, and will play forward as it ends."""

    def __init__(self, season_id: int) -> None:
        self.season_id = season_id
        self.since = END
        self.tallies = stored_tallies(season_id)

    def rewind(self, moment: datetime) -> None:
        if moment == BEGINNING:
            self.tallies.clear()
        elif (moment := _with_its_midnight(moment)) < self.since:
            unwind(self.tallies, self.season_id, played_at__gte=moment, played_at__lt=self.since)
        self.since = min(moment, self.since)

    def __call__(self) -> None:
        if season := Season.objects.filter(pk=self.season_id).first():
            move([stamps.season(season.slug)])
            differences(season, self.since, self.tallies).store()


def touch(season_id: int, moment: datetime = BEGINNING) -> None:
    """Call inside writing(), before changing anything in the season from this moment on."""
    replays = pending_replays()
    if season_id not in replays:
        replays[season_id] = Replay(season_id)
    replays[season_id].rewind(moment)
