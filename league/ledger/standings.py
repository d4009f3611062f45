"""Leaderboards, read from the stored ledger in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date, timedelta
from heapq import nlargest
from math import inf
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When, Window
from django.db.models.functions import RowNumber

from league.ledger import facts
from league.ledger.facts import places_in, stored_tallies, unwind
from league.models import NightRanks, Player, Result, Season, Standing, Table
from league.models.bulk import MOST_BY_ID
from league.models.prepared import first_value, prepared
from league.models.rows import table_rows
from league.models.table import NAMES_THE_CHAMPION
from league.rules import ladder, names, qualifying, systems
from league.rules.qualifying import BoardLine, Cut
from league.rules.scoring import Rules
from league.rules.systems import Tallies, Tally

RECENT_TABLES = 5
LEADERS_OF_A_NIGHT = 5

# For each of a season's playoffs, the ids of the players who qualified for it.
Playoffs = Collection[Collection[int]]


def ranked_lines(tallies: Tallies, name_of: Mapping[int, str], rules: Rules) -> list[BoardLine]:
    """Best first, with the unranked after the ranked."""
    system = systems.system_of(rules)
    ranks = systems.ladder_of(system, tallies)
    lines = []
    for player, tally in tallies.items():
        if tally.has_entries:
            totals = tally.hundredths, tally.tables, tally.wins, ranks.rank(player)
            places = dict(tally.places) if system.counts_back else None
            averaged = tally.finishes, tally.byes, system.best_results
            lines.append(BoardLine(player, name_of[player], *totals, places, *averaged))
    lines.sort(key=lambda line: names.bare(line.name))
    lines.sort(key=lambda line: line.rank_key)
    return lines


@prepared
def _stored_lines(season_id: int) -> QuerySet:
    standings = Standing.objects.filter(season=season_id).order_by()
    line = "player", "player__name", "hundredths", "tables", "wins", "rank"
    return standings.values_list("player__bare_name", *line, "places", "finishes", "byes")


def _alphabetical(season: Season) -> list[facts.Row]:
    """Sorted here, because each database has an order of its own."""
    return sorted(_stored_lines(season.pk))


def _names(season: Season) -> dict[int, str]:
    """Of everyone with a standing, in alphabetical order."""
    return {player: name for _bare_name, player, name, *_ in _alphabetical(season)}


def leaderboard(season: Season, after: date | None = None) -> list[BoardLine]:
    """The standings now, or as they were after a night."""
    if after:
        tallies = unwind(stored_tallies(season.pk), season.pk, after=after)
        return ranked_lines(tallies, _names(season), season.rules)
    counts_back, best = season.point_system.counts_back, season.point_system.best_results
    lines = [
        BoardLine(*line, places_in(places) if counts_back else None, finishes, byes, best)  # type: ignore[call-arg]
        for _bare_name, *line, places, finishes, byes in _alphabetical(season)
    ]
    return sorted(lines, key=attrgetter("rank_key"))


def leaderboard_of(
    season: Season, where: Mapping[str, str], after: date | None = None
) -> list[BoardLine]:
    """The standings from one game's or venue's tables alone, without adjustments."""
    tables = season.tables.filter(counts=True, night__lte=after or date.max, **where)
    results = Result.objects.filter(table__in=tables)
    tallies: Tallies = defaultdict(Tally)
    for player, finish, change, played, placed, byes in facts.sums_by_finish(results):
        tally = tallies[player]
        tally.hundredths += change
        tally.tables += played
        tally.finishes += finish * (played - byes)
        tally.byes += byes
        if finish == 1:
            tally.wins += placed
        if placed:
            tally.places[finish] = placed
    if best := season.point_system.best_results:
        payouts = defaultdict(list)
        for player, payout in results.values_list("player", "payout"):
            payouts[player].append(payout)
        for player, paid in payouts.items():
            tallies[player].hundredths = sum(nlargest(best, paid))
    return ranked_lines(tallies, _names(season), season.rules)


@prepared
def _members_without_a_standing(season_id: int) -> QuerySet:
    members = Player.listed().filter(memberships__season=season_id).order_by()
    standing = Standing.objects.filter(season=season_id, player=OuterRef("pk"))
    return members.exclude(Exists(standing)).values_list("bare_name", "id", "name")


def yet_to_play(season: Season) -> list[BoardLine]:
    members = sorted(_members_without_a_standing(season.pk))
    return [BoardLine(player, name) for _bare_name, player, name in members]


@prepared
def _last_played(season_id: int, up_to: date) -> QuerySet:
    played = Table.objects.filter(season=season_id, counts=True, night__lte=up_to)
    return played.order_by("-night").values_list("night")[:1]


def last_night(season: Season, up_to: date | None = None) -> date | None:
    return first_value(_last_played(season.pk, up_to or date.max))


@prepared
def _last_ranked_before(season_id: int, night: date) -> QuerySet:
    earlier = NightRanks.objects.filter(season=season_id, night__lt=night)
    return earlier.order_by("-night").values_list("ladder", "totals")[:1]


class Snapshot(NamedTuple):
    """A season between two nights, as the ledger stored it. Both are by player id."""

    ranks: dict[int, int]
    points: dict[int, int]

    def line(self, player: int, name: str) -> BoardLine:
        return BoardLine(player, name, self.points.get(player, 0), rank=self.ranks.get(player))


def going_into(season: Season, night: date) -> Snapshot:
    for ranks, totals in _last_ranked_before(season.pk, night):
        return Snapshot(ladder.ranks_in(ranks), ladder.Totals(totals).as_dict())
    return Snapshot({}, {})


def playoff_cut(season: Season, size: int, lines: list[BoardLine] | None = None) -> Cut:
    lines = leaderboard(season) if lines is None else lines
    return qualifying.cut(lines, size, season.qualifying_tables)


def shown_cut(
    season: Season, size: int, playoffs: Playoffs, lines: list[BoardLine] | None = None
) -> Cut:
    """For showing. A tie at the cut is no longer open once a playoff or a final is seated."""
    cut = playoff_cut(season, size, lines)
    if cut.level:
        finals = season.tables.filter(is_final=True, ends_night=False).exclude(status="void")
        finalists = Result.objects.filter(table__in=finals).values_list("player", flat=True)
        for qualifiers in [set(finalists), *playoffs]:
            cut = cut.decided_by(qualifiers)
    return cut


@prepared
def _finished_finals() -> QuerySet:
    finals = Table.objects.filter(NAMES_THE_CHAMPION, status=Table.Status.FINISHED)
    return finals.order_by().values_list("id", "season")


def champions_of(seasons: Collection[Season]) -> dict[int, list[str]]:
    """The winners of each season's final table, by the season's id. A draw names nobody."""
    found: dict[int, list[str]] = {season.pk: [] for season in seasons}
    if finals := [pk for pk, season_id in _finished_finals() if season_id in found]:
        for final in table_rows(Table.objects.filter(pk__in=finals)):
            found[final.season_id] = sorted(final.winners, key=names.bare)
    return found


def champions(season: Season) -> str:
    return names.listed(champions_of([season])[season.pk])


class Finish(NamedTuple):
    finish: int
    change: int
    is_draw: bool = False
    did_not_finish: bool = False
    is_bye: bool = False


def _as_finishes(results: QuerySet) -> QuerySet:
    is_draw = Case(When(Q(finish=1, did_not_finish=False) & ~facts.SOMEONE_LOST, then=1), default=0)
    columns = "player", "finish", "payout", "change", is_draw, "did_not_finish", "table__is_bye"
    rows: QuerySet = results.order_by("number").values_list(*columns)
    return rows


@prepared
def _latest_finishes(season_id: int, *players: int) -> QuerySet:
    latest = Result.objects.filter(
        table__season=season_id,
        player__standings__season=season_id,
        player__standings__player__id__in=players,
        number__gt=F("player__standings__tables") - RECENT_TABLES,
        # Or the index would also give all their later results of longer seasons.
        number__lte=F("player__standings__tables"),
    )
    return _as_finishes(latest)


def _finishes_up_to(night: date, season_id: int, *players: int) -> QuerySet:
    results = Result.objects.filter(table__season=season_id, table__night__lte=night)
    counted = results.filter(player__in=players, number__isnull=False)
    age = Window(RowNumber(), partition_by="player", order_by="-number")
    return _as_finishes(counted.annotate(age=age).filter(age__lte=RECENT_TABLES))


def recent_form(
    season: Season, players: Collection[int], up_to: date | None = None
) -> dict[int, list[Finish]]:
    """Each player's last few finishes, oldest first. It is for one page of players."""
    rows: Iterable[facts.Row] = []
    if up_to:
        rows = _finishes_up_to(up_to, season.pk, *players)
    elif players:
        rows = _latest_finishes(season.pk, *players)
    # A loss that pushes out a worse one raises the total, and is still a loss.
    shows_payout = season.point_system.best_results
    form = defaultdict(list)
    for player, finish, payout, change, *how in rows:
        form[player].append(Finish(finish, payout if shows_payout else change, *how))
    return form


class Rank(NamedTuple):
    now: int | None
    before: int | None  # Going into the night.
    hundredths: int

    @property
    def climbed(self) -> int:
        return self.before - self.now if self.before and self.now else 0


class StoredRanks(NamedTuple):
    now: Snapshot
    before: Snapshot

    def of(self, player: int) -> Rank | None:
        if player not in self.now.points:
            return None
        ranks = self.now.ranks.get(player), self.before.ranks.get(player)
        return Rank(*ranks, self.now.points[player])


def stored_ranks(season: Season, night: date) -> StoredRanks:
    """The ranks now, and going into a night."""
    now = Snapshot({}, {})
    for _id, player, hundredths, *_counts, rank in facts.standing_rows(season.pk):
        now.ranks[player], now.points[player] = rank, hundredths
    return StoredRanks(now, going_into(season, night))


@prepared
def _ladders_since(season_id: int, since: date) -> QuerySet:
    nights = NightRanks.objects.filter(season=season_id, night__gte=since)
    return nights.order_by("night").values_list("night", "ladder")


def ranks_by_night(season: Season, player: int, since: date) -> dict[date, int | None]:
    ladders = _ladders_since(season.pk, since)
    return {night: ladder.rank_in(bytes(packed), player) for night, packed in ladders}


@prepared
def _ranked_nights(season_id: int, up_to: date) -> QuerySet:
    nights = NightRanks.objects.filter(season=season_id, night__lte=up_to)
    return nights.order_by("night").values_list("id")


@prepared
def _totals_after(*nights: int) -> QuerySet:
    return NightRanks.objects.filter(pk__in=nights).order_by().values_list("night", "totals")


def totals_by_night(
    season: Season, up_to: date | None, some_of: Callable[[list[int]], list[int]]
) -> dict[date, ladder.Totals]:
    """After each of the nights that `some_of` picks from them all, in order."""
    nights = [pk for (pk,) in _ranked_nights(season.pk, up_to or date.max)]
    rows = _totals_after(*some_of(nights)) if nights else []
    return {night: ladder.Totals(totals) for night, totals in sorted(rows)}


class Move(NamedTuple):
    """How one player's line differs between two leaderboards."""

    before: BoardLine
    after: BoardLine

    @property
    def change(self) -> int:
        return self.after.points - self.before.points


def moves(before: list[BoardLine], after: list[BoardLine]) -> list[Move]:
    """Everyone whose points or rank differ, biggest gain first."""
    old, new = ({line.player_id: line for line in lines} for lines in (before, after))
    found = []
    for player, line in (new | old).items():
        blank = BoardLine(player, line.name)
        move = Move(old.get(player, blank), new.get(player, blank))
        if move.change or move.before.rank != move.after.rank:
            found.append(move)
    return sorted(found, key=lambda move: (not move.change, -move.change))


class Night(NamedTuple):
    leaders: list[BoardLine]  # After it, best first.
    moves: list[Move]  # Of those whose points changed, biggest gain first.


def _names_of(season: Season, players: set[int]) -> dict[int, str]:
    """In alphabetical order."""
    if len(players) > MOST_BY_ID:
        return {player: name for player, name in _names(season).items() if player in players}
    rows = Player.objects.filter(pk__in=sorted(players)).values_list("bare_name", "id", "name")
    return {player: name for _bare_name, player, name in sorted(rows.order_by())}


def of_night(season: Season, night: date) -> Night:
    """It reads nothing that a later night changes, so a published night need not be drawn again."""
    before, after = going_into(season, night), going_into(season, night + timedelta(days=1))
    moved = {player for player, _points in before.points.items() ^ after.points.items()}
    leading = {player for player, rank in after.ranks.items() if rank <= LEADERS_OF_A_NIGHT}
    lines = [after.line(*named) for named in _names_of(season, moved | leading).items()]
    lines.sort(key=lambda line: line.rank or inf)
    leaders = [line for line in lines if line.player_id in leading]
    moves = [
        Move(before.line(line.player_id, line.name), line)
        for line in lines
        if line.player_id in moved
    ]
    return Night(leaders[:LEADERS_OF_A_NIGHT], sorted(moves, key=lambda move: -move.change))
