"""Leaderboards, read from the stored ledger in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from typing import NamedTuple

from django.db.models import F, Max, Window
from django.db.models.functions import RowNumber

from league import ledger, names, qualifying
from league.models import Player, Result, Season, Table
from league.qualifying import Cut, Line
from league.scoring import Board

RECENT_TABLES = 5


def ranked_lines(tallies: ledger.Tallies, name_of: Mapping[int, str]) -> list[Line]:
    """Best first, with the unranked after the ranked."""
    board = ledger.board_of(tallies)
    lines = [
        Line(p, name_of[p], tally.hundredths, tally.tables, tally.wins, board.rank(p))
        for p, tally in tallies.items()
        if tally.tables or tally.adjustments
    ]
    lines.sort(key=lambda line: (-line.points, -line.wins, -line.tables, line.name.casefold()))
    return lines


def leaderboard(season: Season, after: date | None = None) -> list[Line]:
    """The standings now, or as they were after a night."""
    tallies = ledger.stored_tallies(season.pk)
    if after:
        ledger.unwind(tallies, season.pk, night__gt=after)
    return ranked_lines(tallies, dict(season.standings.values_list("player", "player__name")))


def yet_to_play(season: Season) -> list[Line]:
    members = Player.listed().filter(memberships__season=season).exclude(standings__season=season)
    return [Line(*row) for row in members.values_list("id", "name")]


def last_night(season: Season, up_to: date | None = None) -> date | None:
    played = season.tables.filter(counts=True, night__lte=up_to or date.max)
    night: date | None = played.aggregate(last=Max("night"))["last"]
    return night


def board_going_into(season: Season, night: date) -> Board:
    tallies = ledger.stored_tallies(season.pk)
    return ledger.board_of(ledger.unwind(tallies, season.pk, night__gte=night))


def playoff_cut(season: Season, size: int, lines: list[Line] | None = None) -> Cut:
    lines = leaderboard(season) if lines is None else lines
    return qualifying.cut(lines, size, season.qualifying_tables)


def champions(season: Season) -> str:
    final = season.tables.filter(is_final=True, status=Table.Status.FINISHED).last()
    seats = final.seats if final else []
    return names.listed(seat.player for seat in seats if seat.place == seats[0].place)


class Finish(NamedTuple):
    finish: int
    change: int


def recent_form(
    season: Season, players: Collection[int], up_to: date | None = None
) -> dict[int, list[Finish]]:
    """Each player's last few finishes, oldest first."""
    newest_first = [F("table__played_at").desc(), F("table").desc()]
    results = (
        Result.objects.filter(table__season=season, player__in=players, finish__isnull=False)
        .filter(table__night__lte=up_to or date.max)
        .annotate(age=Window(RowNumber(), partition_by="player", order_by=newest_first))
        .filter(age__lte=RECENT_TABLES)
        .order_by("-age")
    )
    form = defaultdict(list)
    for player, finish, change in results.values_list("player", "finish", "change"):
        form[player].append(Finish(finish, change))
    return form


def night_by_night(
    season: Season, players: Collection[int] | None = None
) -> Iterator[tuple[date, Board]]:
    """One board, moved on through each night. With `players`, only their points are on it."""
    night_of_table = dict(season.tables.filter(counts=True).values_list("id", "night"))
    results = Result.objects.filter(table__season=season, finish__isnull=False)
    adjustments = season.adjustments.all()
    if players is not None:
        results = results.filter(player__in=players)
        adjustments = adjustments.filter(player__in=players)

    changes: dict[date, list[tuple[int, int]]] = {night: [] for night in night_of_table.values()}
    for table, player, change in results.values_list("table", "player", "change"):
        changes[night_of_table[table]].append((player, change))
    for night, player, change in adjustments.values_list("night", "player", "hundredths"):
        changes.setdefault(night, []).append((player, change))

    board = Board()
    for night in sorted(changes):
        for player, change in changes[night]:
            board.add(player, change)
        yield night, board


class Move(NamedTuple):
    """How one player's line differs between two leaderboards."""

    before: Line
    after: Line

    @property
    def change(self) -> int:
        return self.after.points - self.before.points


def moves(before: list[Line], after: list[Line]) -> list[Move]:
    """Everyone whose points or rank differ, biggest gain first."""
    old, new = ({line.player_id: line for line in lines} for lines in (before, after))
    found = []
    for player, line in (new | old).items():
        blank = Line(player, line.name)
        move = Move(old.get(player, blank), new.get(player, blank))
        if move.change or move.before.rank != move.after.rank:
            found.append(move)
    return sorted(found, key=lambda move: (not move.change, -move.change))
