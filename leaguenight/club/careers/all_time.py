"""The all-time table. It ranks by titles and wins, since points of two seasons may not compare."""

from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter

from django.db.models import Case, Count, F, IntegerField, Q, QuerySet, Sum, When
from django.db.models.functions import Least

from league.models import Player, Table, versions
from league.rules.scoring import divide
from league.rules.systems import Own
from league.web.cache import cached
from leaguenight.club.careers import public_rows
from leaguenight.club.careers.titles import honours


@dataclass(slots=True)
class AllTimeRow:
    player_id: int = 0
    name: str = ""
    bare_name: str = ""
    is_demo: bool = False
    titles: int = 0
    weeklies: int = 0
    seasons: int = 0
    tables: int = 0
    wins: int = 0
    sets_won: int = 0
    sets_lost: int = 0
    finishes: int = 0  # Added up.
    per_table: int | None = None

    @property
    def average_finish(self) -> float | None:
        return self.finishes / self.tables if self.tables else None


COUNTS = ("titles", "weeklies", "seasons", "tables", "wins", "sets_won")
AVERAGES = ("per_table", "average_finish")
ORDERS = (*COUNTS, "name", *AVERAGES)


def _count_tables(lines: dict[int, AllTimeRow]) -> None:
    has_best = Q(season__system=Own.name, season__best_results__gt=0)
    best = When(has_best, then=Least("tables", "season__best_results"))
    sums = (
        public_rows.standings()
        .values_list("player")
        .annotate(Count("id"), Sum("tables"), Sum("wins"), Sum("finishes"), Sum("hundredths"))
        .annotate(counted=Sum(Case(best, default="tables", output_field=IntegerField())))
    )
    for player, seasons, tables, wins, finishes, points, counted in sums:
        line = lines[player]
        line.seasons, line.tables, line.wins = seasons, tables, wins
        line.finishes, line.per_table = finishes, divide(int(points), counted) if counted else None
    # A season's totals take a bye, or a bracket that counts, for a table. A career does not.
    brackets_and_byes = Table.objects.filter(Q(from_bracket=True) | Q(is_bye=True))
    others = public_rows.results().filter(table__in=brackets_and_byes)
    for player, tables, wins, finishes in others.values_list("player").annotate(
        tables=Count("id"),
        wins=Count("id", filter=public_rows.IS_WIN),
        finishes=Sum("finish", filter=Q(table__is_bye=False), default=0),
    ):
        lines[player].tables -= tables
        lines[player].wins -= wins
        lines[player].finishes -= finishes


def _sets_by_player(own: str, other: str, member: str) -> QuerySet:
    """`own` and `other` are the two sides of a report. `member` leads from one to a player."""
    player = f"{own}__{member}"
    sets = public_rows.sets().filter(**{f"{player}__isnull": False}).values_list(player)
    counted: QuerySet = sets.annotate(
        won=Count("id", filter=Q(winner=F(own))), lost=Count("id", filter=Q(winner=F(other)))
    )
    return counted


def _count_sets(lines: dict[int, AllTimeRow]) -> None:
    for sides in [("first", "second"), ("second", "first")]:
        of_partners = _sets_by_player(*sides, "partners__player")
        for player, won, lost in _sets_by_player(*sides, "player").union(of_partners, all=True):
            lines[player].sets_won += won
            lines[player].sets_lost += lost


def _count_titles(lines: dict[int, AllTimeRow]) -> None:
    won = honours()
    for title in won.titles:
        for player in filter(None, (winner.player_id for winner in title.winners)):
            lines[player].titles += 1
    for title in won.weeklies:
        for player in filter(None, (winner.player_id for winner in title.winners)):
            lines[player].weeklies += 1


def lines() -> list[AllTimeRow]:
    """Everyone who has played in public, by name."""
    return cached("all time", [versions.ANY_WRITE], _lines)


def _lines() -> list[AllTimeRow]:
    found: dict[int, AllTimeRow] = defaultdict(AllTimeRow)
    _count_tables(found)
    _count_sets(found)
    _count_titles(found)
    named = []
    for pk, name, bare_name, is_demo in Player.objects.values_list(
        "pk", "name", "bare_name", "is_demo"
    ):
        if line := found.get(pk):
            line.player_id, line.name, line.bare_name, line.is_demo = pk, name, bare_name, is_demo
            named.append(line)
    return named


def ranked(everyone: list[AllTimeRow]) -> list[tuple[int, AllTimeRow]]:
    """Best first. Those who are level share a rank."""
    merit = attrgetter("titles", "weeklies", "wins", "sets_won")
    ranks: dict[tuple[int, ...], int] = {}
    best_first = sorted(everyone, key=merit, reverse=True)
    return [(ranks.setdefault(merit(line), row), line) for row, line in enumerate(best_first, 1)]
