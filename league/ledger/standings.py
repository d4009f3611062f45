"""Leaderboards, read from the stored ledger in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import date
from heapq import nlargest
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet, Sum, Window
from django.db.models.functions import RowNumber

from league.ledger import facts
from league.ledger.facts import stored_tallies, unwind
from league.models import Player, Result, Season, Table
from league.models.rows import table_rows
from league.rules import ladder, names, qualifying, scoring, systems
from league.rules.qualifying import BoardLine, Cut
from league.rules.scoring import Rules
from league.rules.systems import Tallies, Tally

RECENT_TABLES = 5

# For each of a season's playoffs, the ids of the players who qualified for it.
Playoffs = Collection[Collection[int]]


def ranked_lines(tallies: Tallies, name_of: Mapping[int, str], rules: Rules) -> list[BoardLine]:
    """Best first, with the unranked after the ranked."""
    system = systems.system_of(rules)
    ranks = systems.ladder_of(system, tallies)
    lines = []
    for player, tally in tallies.items():
        if tally.has_entries:
            totals = tally.hundredths, tally.tables, tally.wins
            places = dict(tally.places) if system.counts_back else None
            lines.append(BoardLine(player, name_of[player], *totals, ranks.rank(player), places))
    lines.sort(key=lambda line: names.bare(line.name))
    lines.sort(key=lambda line: line.rank_key)
    return lines


def leaderboard(season: Season, after: date | None = None) -> list[BoardLine]:
    """The standings now, or as they were after a night."""
    tallies = stored_tallies(season.pk)
    if after:
        unwind(tallies, season.pk, night__gt=after)
    name_of = dict(season.standings.values_list("player", "player__name"))
    return ranked_lines(tallies, name_of, season.rules)


def leaderboard_of(
    season: Season, where: Mapping[str, str], after: date | None = None
) -> list[BoardLine]:
    """The standings from one game's or venue's tables alone, without adjustments."""
    tables = season.tables.filter(counts=True, night__lte=after or date.max, **where)
    results = Result.objects.filter(table__in=tables)
    tallies: Tallies = defaultdict(Tally)
    for player, finish, change, played, placed in facts.sums_by_finish(results):
        tally = tallies[player]
        tally.hundredths += change
        tally.tables += played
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
    name_of = dict(season.standings.values_list("player", "player__name"))
    return ranked_lines(tallies, name_of, season.rules)


def yet_to_play(season: Season) -> list[BoardLine]:
    members = Player.listed().filter(memberships__season=season).exclude(standings__season=season)
    lines = [BoardLine(player, name) for player, name in members.values_list("id", "name")]
    return sorted(lines, key=lambda line: names.bare(line.name))


def last_night(season: Season, up_to: date | None = None) -> date | None:
    played = season.tables.filter(counts=True, night__lte=up_to or date.max)
    return played.order_by("-night").values_list("night", flat=True).first()


def _going_into(season: Season, night: date) -> Tallies:
    return unwind(stored_tallies(season.pk), season.pk, night__gte=night)


def ranks_going_into(season: Season, night: date) -> ladder.Ladder:
    return systems.ladder_of(season.point_system, _going_into(season, night))


def playoff_cut(season: Season, size: int, lines: list[BoardLine] | None = None) -> Cut:
    lines = leaderboard(season) if lines is None else lines
    return qualifying.cut(lines, size, season.qualifying_tables)


def shown_cut(
    season: Season, size: int, playoffs: Playoffs, lines: list[BoardLine] | None = None
) -> Cut:
    """For showing. A tie at the cut is no longer open once a playoff or a final is seated."""
    cut = playoff_cut(season, size, lines)
    if cut.level:
        finals = season.tables.filter(is_final=True).exclude(status=Table.Status.VOID)
        finalists = Result.objects.filter(table__in=finals).values_list("player", flat=True)
        for qualifiers in [set(finalists), *playoffs]:
            cut = cut.decided_by(qualifiers)
    return cut


def champions_of(seasons: Collection[Season]) -> dict[int, list[str]]:
    """The winners of each season's final table, by the season's id. A draw names nobody."""
    finals = Table.objects.filter(season__in=seasons, is_final=True, status=Table.Status.FINISHED)
    last_finals = {final.season_id: final for final in table_rows(finals)}
    found: dict[int, list[str]] = {season.pk: [] for season in seasons}
    for season_id, final in last_finals.items():
        found[season_id] = sorted(final.winners, key=names.bare)
    return found


def champions(season: Season) -> str:
    return names.listed(champions_of([season])[season.pk])


class Finish(NamedTuple):
    finish: int
    change: int
    is_draw: bool = False
    did_not_finish: bool = False


def _draws_among(tables: Collection[int]) -> set[int]:
    finishes = defaultdict(list)
    for table, finish in Result.objects.filter(table__in=tables).values_list("table", "finish"):
        finishes[table].append(finish)
    return {table for table in finishes if scoring.is_draw(finishes[table])}


def _latest_results(season: Season, players: Collection[int], up_to: date | None) -> QuerySet:
    results = Result.objects.filter(table__season=season)
    if not up_to:
        return results.filter(
            player__standings__season=season,
            player__standings__player__in=players,
            number__gt=F("player__standings__tables") - RECENT_TABLES,
        )
    age = Window(RowNumber(), partition_by="player", order_by="-number")
    counted = results.filter(player__in=players, number__isnull=False, table__night__lte=up_to)
    latest: QuerySet[Result] = counted.annotate(age=age).filter(age__lte=RECENT_TABLES)
    return latest


def recent_form(
    season: Season, players: Collection[int], up_to: date | None = None
) -> dict[int, list[Finish]]:
    """Each player's last few finishes, oldest first."""
    results = _latest_results(season, players, up_to).order_by("number")
    # A loss that pushes out a worse one raises the total, and is still a loss.
    paid = "payout" if season.point_system.best_results else "change"
    columns = "player_id", "table_id", "finish", paid, "did_not_finish"
    rows: list[Any] = list(results.values_list(*columns, named=True))
    draws = _draws_among({row.table_id for row in rows if row.finish == 1})
    form = defaultdict(list)
    for row in rows:
        is_draw = row.table_id in draws and not row.did_not_finish
        form[row.player_id].append(
            Finish(row.finish, getattr(row, paid), is_draw, row.did_not_finish)
        )
    return form


class Rank(NamedTuple):
    now: int | None
    before: int | None  # Going into the night.
    hundredths: int

    @property
    def climbed(self) -> int:
        return self.before - self.now if self.before and self.now else 0


class StoredRanks(NamedTuple):
    now: dict[int, tuple[int | None, int]]  # Each player's rank and points.
    before: bytes  # A packed ladder.

    def of(self, player: int) -> Rank | None:
        if player not in self.now:
            return None
        rank, hundredths = self.now[player]
        return Rank(rank, ladder.rank_in(self.before, player), hundredths)


def stored_ranks(season: Season, night: date) -> StoredRanks:
    """The ranks now, and going into a night, as the ledger stored them."""
    rows = season.standings.values_list("player", "rank", "hundredths")
    earlier = season.night_ranks.filter(night__lt=night).order_by("-night")
    packed = earlier.values_list("ladder", flat=True).first()
    now = {player: (rank, hundredths) for player, rank, hundredths in rows}
    return StoredRanks(now, bytes(packed or b""))


def ranks_by_night(season: Season, player: int, since: date) -> dict[date, int | None]:
    night_ranks = season.night_ranks.filter(night__gte=since).order_by("night")
    return {
        night: ladder.rank_in(bytes(packed), player)
        for night, packed in night_ranks.values_list("night", "ladder")
    }


def points_by_night(
    season: Season, players: Collection[int], up_to: date | None = None
) -> tuple[list[date], dict[int, list[int]]]:
    """The season's nights, and a few players' totals after each."""
    night_ranks = season.night_ranks.filter(night__lte=up_to or date.max).order_by("night")
    nights = list(night_ranks.values_list("night", flat=True))
    changes: dict[int, Counter[date]] = {player: Counter() for player in players}
    results = Result.objects.filter(table__season=season, player__in=players, number__isnull=False)
    sums = {f"of_{player}": Sum("change", filter=Q(player=player), default=0) for player in players}
    for night, *paid in results.values_list("table__night").annotate(**sums):
        for player, change in zip(players, paid, strict=True):
            changes[player][night] = change
    adjustments = season.adjustments.filter(player__in=players)
    for night, player, change in adjustments.values_list("night", "player", "hundredths"):
        changes[player][night] += change
    totals = {
        player: list(accumulate(changes[player].get(night, 0) for night in nights))
        for player in players
    }
    return nights, totals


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
