"""The leaderboard of sides. A side is its players in any order, and a table counts once for it."""

from collections import defaultdict
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

from django.db.models import Q

from league.ledger.facts import SOMEONE_LOST
from league.ledger.standings import ranked_lines
from league.models import Result, Season
from league.models.rows import Person
from league.rules import names, qualifying, scoring
from league.rules.qualifying import BoardLine, Cut
from league.rules.systems import Tally

Partners = tuple[Person, ...]


class Seat(NamedTuple):
    player: Person
    paid: int
    finish: int
    is_placed: bool
    is_bye: bool


def _results_of_sides(season: Season) -> dict[Partners, list[list[Seat]]]:
    results = Result.objects.filter(
        Q(side__isnull=False) | Q(table__is_bye=True), table__season=season, table__counts=True
    )
    # Which results are a player's best says nothing of which are the side's.
    paid = "payout" if season.point_system.best_results else "change"
    columns = "table", "side", "player", "player__name", paid, "finish", "did_not_finish"
    at_tables = defaultdict(list)
    for table, side, *player, points, finish, is_out, someone_lost, is_bye in results.values_list(
        *columns, SOMEONE_LOST, "table__is_bye"
    ):
        seat = Seat(Person(*player), points, finish, someone_lost and not is_out, is_bye)
        at_tables[table, side].append(seat)
    played = defaultdict(list)
    for seats in at_tables.values():
        if len(seats) > 1:
            people = sorted((seat.player for seat in seats), key=lambda p: (names.bare(p.name), p))
            played[tuple(people)].append(seats)
    return played


def _tally(results: list[list[Seat]], best: int) -> Tally:
    """A floor at zero, or knockouts, can pay partners differently. The side has their mean."""
    paid = [scoring.divide(sum(seat.paid for seat in seats), len(seats)) for seats in results]
    tally = Tally(hundredths=sum(nlargest(best or len(paid), paid)), tables=len(results))
    for seat, *_partners in results:
        tally.finishes += 0 if seat.is_bye else seat.finish
        tally.byes += seat.is_bye
        if seat.is_placed:
            tally.places[seat.finish] = tally.places.get(seat.finish, 0) + 1
    tally.wins = tally.places.get(1, 0)
    return tally


def leaderboard(season: Season) -> list[tuple[BoardLine, Partners]]:
    """Ranked as the season ranks its players."""
    played = _results_of_sides(season)
    sides, best = list(played), season.point_system.best_results
    tallies = defaultdict(Tally, enumerate(_tally(played[side], best) for side in sides))
    lines = ranked_lines(tallies, dict(enumerate(map(names.together, sides))), season.rules)
    return [(line, sides[line.player_id]) for line in lines]


def playoff_cut(season: Season, size: int) -> Cut:
    """A player goes on only with their best side. A side has its first player's id."""
    lines: list[BoardLine] = []
    taken: set[Person] = set()
    for line, side in sorted(leaderboard(season), key=lambda row: row[0].rank_key):
        is_eligible = len(side) == season.side_size and line.tables >= season.qualifying_tables
        if is_eligible and taken.isdisjoint(side):
            taken.update(side)
            lines.append(replace(line, player_id=side[0].pk))
    return qualifying.cut(lines, size, season.qualifying_tables)
