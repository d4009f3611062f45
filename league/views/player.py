"""A player's season."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from itertools import accumulate
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from league.ledger import standings
from league.models import Player, Result, Season, Standing, rounds
from league.rules import names, scoring
from league.rules.qualifying import BoardLine
from league.views import charts, explaining
from league.views.cards import NO_BRACKETS, Brackets, Link
from league.web.access import season_or_404, visible
from league.web.cache import any_write, cached_page
from league.web.responses import paged

MOST_OPPONENTS = 400
DETAIL_COLUMNS = ("did_not_finish", *scoring.Details._fields)


@dataclass
class Entry:
    """A table or an adjustment, on a player's account."""

    played_at: datetime
    night: date
    change: int
    table_id: int = 0
    finish: int = 0
    reason: str = ""
    seats: int = 0
    is_draw: bool = False
    total: int = 0
    did_not_finish: bool = False
    # Only for those on the page that is shown.
    result: Result | None = None
    sum: str = ""
    bracket: Link | None = None


@dataclass
class Record:
    player_id: int
    name: str
    ahead: int = 0
    level: int = 0
    behind: int = 0

    @property
    def tables(self) -> int:
        return self.ahead + self.level + self.behind


def _results_beside(season: Season, player: Player) -> dict[int, list[Any]]:
    """Everyone's results at the tables that counted for this player, by the table's id."""
    tables = player.results.filter(table__season=season, finish__isnull=False).values("table")
    results = Result.objects.filter(table__in=tables)
    by_table = defaultdict(list)
    for row in results.values_list("table_id", "player_id", "player__name", "finish", named=True):
        by_table[row.table_id].append(row)
    return by_table


def _account(season: Season, player: Player, results_at: dict[int, list[Any]]) -> list[Entry]:
    """In the order that they were paid, with running totals."""
    results = player.results.filter(table__season=season, finish__isnull=False)
    columns = "table__played_at", "table__night", "change", "table", "finish", "did_not_finish"
    rows: Any = results.values_list(*columns)
    entries = []
    for played_at, night, change, table, finish, did_not_finish in rows:
        finishes = [result.finish for result in results_at[table]]
        entry = Entry(played_at, night, change, table, finish, did_not_finish=did_not_finish)
        entry.seats = len(finishes)
        entry.is_draw = scoring.is_draw(finishes)
        entries.append(entry)
    for adjustment in player.adjustments.filter(season=season):
        entry = Entry(adjustment.played_at, adjustment.night, adjustment.hundredths)
        entry.reason = adjustment.reason
        entries.append(entry)
    entries.sort(key=lambda entry: (entry.played_at, not entry.table_id, entry.table_id))
    total = 0
    for entry in entries:
        total += entry.change
        entry.total = total
    return entries


def _explained(
    season: Season, player: Player, shown: list[Entry], brackets: Brackets
) -> dict[str, Any]:
    """Gives each entry on the page its result and its sum, and the page what else explains them."""
    results = Result.objects.filter(table__in=[entry.table_id for entry in shown])
    beside = defaultdict(list)
    for row in results.values_list("table_id", "player_id", "finish", *DETAIL_COLUMNS, named=True):
        beside[row.table_id].append(row)
    context = explaining.of(season).of_player(season, player.pk, beside)
    own = {own.table_id: own for own in results.filter(player=player).select_related("table")}
    for entry in shown:
        entry.result = own.get(entry.table_id)
        entry.sum = context["sums"].get(entry.table_id, "")
        entry.bracket = brackets.get(entry.table_id)
    return context


def _opponents(
    player: Player, played: list[Entry], results_at: dict[int, list[Any]]
) -> list[Record]:
    """The record against each, most met first."""
    records: dict[int, Record] = {}
    for own in played:
        for other in results_at[own.table_id]:
            if other.player_id == player.pk:
                continue
            if other.player_id not in records:
                records[other.player_id] = Record(other.player_id, other.player__name)
            record = records[other.player_id]
            if own.finish < other.finish:
                record.ahead += 1
            elif own.finish == other.finish:
                record.level += 1
            else:
                record.behind += 1
    return sorted(records.values(), key=lambda record: (-record.tables, names.bare(record.name)))


def _course(season: Season, line: BoardLine, entries: list[Entry]) -> dict[str, Any]:
    """Their points and rank after each night, from their first."""
    changes = Counter[date]()
    for entry in entries:
        changes[entry.night] += entry.change
    rank_after = standings.ranks_by_night(season, line.player_id, min(changes, default=date.max))
    nights = list(rank_after)
    totals = list(accumulate(changes.get(night, 0) for night in nights))
    ranks = [*list(rank_after.values())[:-1], line.rank]
    return {
        "points_chart": charts.line_chart(nights, {line.name: [total / 100 for total in totals]}),
        "most_points": max(totals, default=0),
        "fewest_points": min(totals, default=0),
        "rank_chart": charts.line_chart(nights, {line.name: ranks}, ranks=True),
        "was_unranked": None in ranks,
        "best_rank": min(filter(None, ranks), default=None),
    }


def _other_seasons(request: HttpRequest, season: Season, player: Player) -> QuerySet[Standing]:
    others = player.standings.filter(season__in=visible(request, Season)).exclude(season=season)
    return others.select_related("season").order_by("season__is_closed", "-season_id")


def _line(season: Season, player: Player) -> BoardLine:
    if own := season.standings.filter(player=player).first():
        return BoardLine(player.pk, player.name, own.hundredths, own.tables, own.wins, own.rank)
    is_member = season.members.filter(player=player).exists()
    if not is_member and not player.results.filter(table__season=season).exists():
        raise Http404
    return BoardLine(player.pk, player.name)


@cached_page(any_write, reads=["page"])
def player_page(
    request: HttpRequest, slug: str, pk: int, brackets: Brackets = NO_BRACKETS, **more: Any
) -> HttpResponse:
    season, player = season_or_404(request, slug), get_object_or_404(Player, pk=pk)
    if player.merged_into_id:
        return redirect("player", slug, player.merged_into_id)
    line, results_at = _line(season, player), _results_beside(season, player)
    entries = _account(season, player, results_at)
    played = [entry for entry in entries if entry.table_id]
    opponents = _opponents(player, played, results_at)
    page = paged(request, entries[::-1], 25)
    context = {
        "season": season,
        "player": player,
        "line": line,
        "page": page,
        "round_numbers": rounds.numbers(season, [entry.night for entry in page]),
        "opponents": opponents[:MOST_OPPONENTS],
        "more_opponents": len(opponents[MOST_OPPONENTS:]),
        "form": standings.recent_form(season, [player.pk])[player.pk],
        "average_finish": sum(entry.finish for entry in played) / len(played) if played else None,
        "other_seasons": _other_seasons(request, season, player),
        **_explained(season, player, list(page), brackets),
        **_course(season, line, entries),
    }
    return render(request, "league/player.html", context | more)
