"""A player's season."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from league.ledger import standings
from league.models import Adjustment, Player, Result, Season, Standing, rounds
from league.models.prepared import by_id, prepared
from league.privacy import may_read
from league.rules import names, scoring
from league.rules.qualifying import BoardLine
from league.views import charts, explaining
from league.views.cards import NO_BRACKETS, Brackets, Link
from league.web.access import season_or_404
from league.web.cache import any_write, cached_page, once_in_a_copy
from league.web.responses import paged

MOST_OPPONENTS = 400


class Seat(NamedTuple):
    """A `Result`, and where it was played."""

    table_id: int
    player_id: int
    finish: int
    did_not_finish: bool
    payout: int
    change: int
    score: Decimal | None
    knockouts: int | None
    rebuys: int | None
    game: str
    venue: str


@dataclass(slots=True)
class Entry:
    """A table or an adjustment, on a player's account."""

    played_at: datetime
    night: date
    change: int
    table_id: int = 0
    finish: int = 0
    reason: str = ""
    total: int = 0
    # Only for those on the page that is shown.
    seat: Seat | None = None
    seats: int = 0
    is_draw: bool = False
    sum: str = ""
    bracket: Link | None = None


class Record(NamedTuple):
    player_id: int
    name: str
    ahead: int
    level: int
    behind: int

    @property
    def tables(self) -> int:
        return self.ahead + self.level + self.behind


def _counted(season_id: int, player_id: int) -> QuerySet:
    return Result.objects.filter(player=player_id, table__season=season_id, finish__isnull=False)


@prepared
def _played(season_id: int, player_id: int) -> QuerySet:
    columns = "table__played_at", "table__night", "change", "table", "finish"
    return _counted(season_id, player_id).values_list(*columns)


@prepared
def _adjusted(season_id: int, player_id: int) -> QuerySet:
    adjustments = Adjustment.objects.filter(player=player_id, season=season_id)
    return adjustments.values_list("played_at", "night", "hundredths", "reason")


def _account(season: Season, player: Player) -> list[Entry]:
    """In the order that they were paid, with running totals."""
    entries = [Entry(*row) for row in _played(season.pk, player.pk)]
    for played_at, night, change, reason in _adjusted(season.pk, player.pk):
        entries.append(Entry(played_at, night, change, reason=reason))
    entries.sort(key=lambda entry: (entry.played_at, not entry.table_id, entry.table_id))
    total = 0
    for entry in entries:
        total += entry.change
        entry.total = total
    return entries


@prepared
def _seats_at(*table_ids: int) -> QuerySet:
    results = Result.objects.filter(table__id__in=table_ids)
    return results.values_list(*Seat._fields[:-2], "table__game", "table__venue")


def _explained(
    season: Season, player: Player, shown: list[Entry], brackets: Brackets
) -> dict[str, Any]:
    """Gives each entry on the page its result and its sum, and the page what else explains them."""
    played = {entry.table_id: entry for entry in shown if entry.table_id}
    beside = defaultdict(list)
    for seat in map(Seat._make, _seats_at(*played) if played else []):
        beside[seat.table_id].append(seat)
    context = explaining.of(season).of_player(season, player.pk, beside)
    for table, entry in played.items():
        [entry.seat] = [seat for seat in beside[table] if seat.player_id == player.pk]
        entry.seats = len(beside[table])
        entry.is_draw = scoring.is_draw([seat.finish for seat in beside[table]])
        entry.sum = context["sums"].get(table, "")
        entry.bracket = brackets.get(table)
    return context


def ahead_level_behind(own: QuerySet) -> QuerySet:
    """For each player at the tables of these results: their id and name, and the three counts."""
    theirs = F("table__results__finish")
    met = own.values_list("table__results__player", "table__results__player__name")
    counted: QuerySet = met.annotate(
        ahead=Count("id", filter=Q(finish__lt=theirs)),
        level=Count("id", filter=Q(finish=theirs)),
        behind=Count("id", filter=Q(finish__gt=theirs)),
    )
    return counted


@prepared
def _met(season_id: int, player_id: int) -> QuerySet:
    return ahead_level_behind(_counted(season_id, player_id))


def _opponents(season: Season, player: Player) -> list[Record]:
    """The record against each, most met first."""
    records = [Record(*row) for row in _met(season.pk, player.pk) if row[0] != player.pk]
    return sorted(records, key=lambda r: (-r.tables, names.bare(r.name), r.player_id))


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


@prepared
def _standings_of(player_id: int) -> QuerySet:
    standings = Standing.objects.filter(player=player_id).select_related("season")
    return standings.order_by("season__is_closed", "-season_id")


def _line(season: Season, player: Player, in_each_season: list[Standing]) -> BoardLine:
    for own in in_each_season:
        if own.season_id == season.pk:
            return BoardLine(player.pk, player.name, own.hundredths, own.tables, own.wins, own.rank)
    is_member = season.members.filter(player=player).exists()
    if not is_member and not player.results.filter(table__season=season).exists():
        raise Http404
    return BoardLine(player.pk, player.name)


def _whole_season(request: HttpRequest, season: Season, player: Player) -> dict[str, Any]:
    """What is the same on each page of their account."""
    everywhere = [own for own in _standings_of(player.pk) if may_read(request.user, own.season)]
    line, entries = _line(season, player, everywhere), _account(season, player)
    finishes = [entry.finish for entry in entries if entry.table_id]
    opponents = _opponents(season, player)
    return {
        "season": season,
        "player": player,
        "line": line,
        "entries": entries[::-1],
        "opponents": opponents[:MOST_OPPONENTS],
        "more_opponents": len(opponents[MOST_OPPONENTS:]),
        "form": standings.recent_form(season, [player.pk])[player.pk],
        "average_finish": sum(finishes) / len(finishes) if finishes else None,
        "other_seasons": [own for own in everywhere if own.season_id != season.pk],
        **_course(season, line, entries),
    }


@cached_page(any_write, reads=["page"])
def player_page(
    request: HttpRequest, slug: str, pk: int, brackets: Brackets = NO_BRACKETS, **more: Any
) -> HttpResponse:
    season, player = season_or_404(request, slug), by_id(Player, pk)
    if not player:
        raise Http404
    if player.merged_into_id:
        return redirect("player", slug, player.merged_into_id)
    whole = once_in_a_copy(request, request.path, lambda: _whole_season(request, season, player))
    page = paged(request, whole["entries"], 25)
    context = {
        "page": page,
        "round_numbers": rounds.numbers(season, [entry.night for entry in page]),
        **_explained(season, player, list(page), brackets),
    }
    return render(request, "league/player.html", whole | context | more)
