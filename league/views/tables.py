"""A season's tables and nights, its rules, and what is at stake."""

from datetime import date
from functools import partial
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import dateformat
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.formats import points, signed
from league.ledger import standings
from league.ledger.facts import stored_tallies
from league.models import Field, Player, Result, Season, Table
from league.models.prepared import by_id, prepared
from league.models.rounds import night_after, night_before, numbers
from league.models.rows import TableRow, field_row, row_of, table_rows
from league.models.table import winner_first
from league.rules import names, stakes
from league.rules.qualifying import BoardLine
from league.rules.systems import board_of
from league.views import explaining
from league.views.cards import NO_BRACKETS, Brackets, Card, by_round, cards
from league.views.explaining.stakes import MOST_LISTED, working
from league.web.access import season_or_404
from league.web.cache import any_write, cached_page, once_in_a_copy, the_season
from league.web.picking import Picker
from league.web.responses import page_or_part, paged
from league.web.sharing import reachable_url, the_network

BIGGEST_MOVERS = 3
SEATS_ON_A_PAGE = 100
MOST_FORECASTS = 24


def _cards(season: Season, tables: list[TableRow], brackets: Brackets) -> list[Card]:
    dropped = explaining.of(season).dropped(season, [table.pk for table in tables])
    return cards(season, tables, brackets, dropped)


def page_of_cards(request: HttpRequest, season: Season, brackets: Brackets) -> dict[str, Any]:
    """The context for a page of the season's tables, newest first."""
    page: Any = paged(request, season.tables.order_by("-played_at", "id"), 24)
    tables = table_rows(page.object_list)
    return {
        "season": season,
        "page": page,
        "cards": _cards(season, tables, brackets),
        "round_numbers": numbers(season, [table.night for table in tables]),
    }


@cached_page(the_season, reads=["page"])
def table_list(request: HttpRequest, slug: str, brackets: Brackets = NO_BRACKETS) -> HttpResponse:
    season = season_or_404(request, slug)
    return render(request, "league/tables.html", page_of_cards(request, season, brackets))


@prepared
def _seated_at(table_id: int) -> QuerySet:
    return Result.objects.filter(table=table_id).select_related("player")


@cached_page(the_season, reads=["page"])
def table(
    request: HttpRequest, slug: str, pk: int, brackets: Brackets = NO_BRACKETS
) -> HttpResponse:
    season = season_or_404(request, slug)
    found = by_id(Table, pk)
    if not found or found.season_id != season.pk:
        raise Http404
    found.season = season
    seats = sorted(_seated_at(pk), key=winner_first)
    page = paged(request, seats, SEATS_ON_A_PAGE)
    shown = slice(max(page.start_index() - 1, 0), page.end_index())
    rounds_that_night = partial(numbers, season, [found.night])
    context = {
        "season": season,
        "table": found,
        "seats": seats,
        "bracket": brackets.get(pk),
        "page": page,
        "round_numbers": once_in_a_copy(request, ("rounds", slug, found.night), rounds_that_night),
        **explaining.of(season).of_result(found, seats, shown),
    }
    if not found.counts:
        [context["card"]] = cards(season, [row_of(found)], brackets, page=shown)
    return render(request, "league/table.html", context)


@cached_page(the_season, reads=["page"])
def night_list(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    nights = (
        season.tables.exclude(status=Table.Status.VOID)
        .values("night")
        .annotate(tables=Count("id"), open=Count("id", filter=Q(status=Table.Status.OPEN)))
        .order_by("-night")
    )
    page = paged(request, nights, 30)
    shown = Result.objects.filter(table__season=season, table__night__in=[n["night"] for n in page])
    players = dict(
        shown.exclude(table__status=Table.Status.VOID)
        .values_list("table__night")
        .annotate(Count("player", distinct=True))
    )
    for row in page:
        row["players"] = players.get(row["night"], 0)
    return render(request, "league/nights.html", {"season": season, "page": page})


def recap(season: Season, night: date, tables: list[TableRow], outcome: standings.Night) -> str:
    counted = [table for table in tables if table.counts]
    if not counted:
        return ""
    day = dateformat.format(night, _("j F Y"))
    lines = [_("%(season)s, %(date)s") % {"season": season, "date": day}]
    winners = dict.fromkeys(name for table in counted for name in table.winners)
    if winners:
        lines.append(_("Table winners: %(names)s") % {"names": names.listed(winners, most=30)})
    draws = sum(table.is_draw for table in counted)
    if draws:
        drawn = ngettext("%(count)s table was a draw.", "%(count)s tables were draws.", draws)
        lines.append(drawn % {"count": draws})
    best = outcome.moves[:BIGGEST_MOVERS]
    gains = [f"{move.after.name} {signed(move.change)}" for move in best if move.change > 0]
    if gains:
        lines.append(_("Best of the night: %(gains)s") % {"gains": ", ".join(gains)})
    lines += [f"{line.rank}. {line.name} {points(line.points)}" for line in outcome.leaders]
    return "\n".join(lines)


def _biggest(moves: list[standings.Move]) -> list[standings.Move]:
    """The biggest gains and the biggest losses."""
    if len(moves) <= 2 * BIGGEST_MOVERS:
        return moves
    losses = [move for move in moves[-BIGGEST_MOVERS:] if move.change < 0]
    return moves[: 2 * BIGGEST_MOVERS - len(losses)] + losses


@prepared
def _of_the_night(season_id: int, night: date) -> QuerySet:
    # Asked to sort them, SQLite walks the whole season.
    tables = Table.objects.filter(season=season_id, night=night).order_by()
    return tables.values_list("played_at", "id")


@prepared
def _fields_running(season_id: int, night: date) -> QuerySet:
    return Field.running().filter(season=season_id, night=night)


@cached_page(any_write, the_network, reads=["page"])
def night(
    request: HttpRequest, slug: str, night: date, brackets: Brackets = NO_BRACKETS
) -> HttpResponse:
    season = season_or_404(request, slug)
    page = paged(request, sorted(_of_the_night(season.pk, night)), 120)
    tables = table_rows(Table.objects.filter(pk__in=[pk for _played_at, pk in page]))
    fields = list(map(field_row, _fields_running(season.pk, night)))
    if not (tables or fields):
        raise Http404
    outcome = standings.of_night(season, night)
    context = {
        "season": season,
        "night": night,
        "page": page,
        "fields": fields,
        "rounds": by_round(_cards(season, tables, brackets)),
        "round_numbers": numbers(season, [night]),
        "movers": _biggest(outcome.moves),
        "recap": recap(season, night, tables, outcome),
        "link": reachable_url(request, request.path),
        "earlier": night_before(season, night),
        "later": night_after(season, night),
    }
    return page_or_part(request, "league/night.html", "night", context)


@cached_page()
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = {"season": season, **explaining.of(season).of_rules(season)}
    return render(request, "league/rules.html", context)


def _leaders(season: Season, most: int) -> list[int]:
    best_first = season.standings.order_by("-hundredths", "-wins", "-tables", "player__bare_name")
    return list(best_first.values_list("player", flat=True)[:most])


def _forecast(season: Season, board: stakes.Board, picked: list[BoardLine]) -> dict[str, Any]:
    """At a large table, only the first and last places, and only for the first players."""
    rules, players = season.rules, [line.player_id for line in picked]
    results = [Result(player=Player(name=line.name), rank_before=line.rank) for line in picked]
    worked = working(rules, stakes.price(rules, board, players), results)
    places = list(range(len(picked)))
    if len(places) > MOST_LISTED:
        places = places[:4] + places[-4:]
    return {
        "working": worked,
        "paid_seats": worked.seats[:SEATS_ON_A_PAGE],
        "places_shown": [place + 1 for place in places],
        "is_abridged": len(places) < len(picked),
        "prospects": [
            (line, stakes.prospects(rules, board, players, line.player_id, places))
            for line in picked[:MOST_FORECASTS]
        ],
    }


@cached_page(the_season, reads=["q", "player", "newcomers"])
def what_if(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    if not explaining.of(season).HAS_FORECAST:
        return redirect("rules", slug)
    board = board_of(stored_tallies(season.pk))
    picker = Picker(
        Player.listed().filter(season.players_filter()),
        request.GET.get("q", ""),
        request.GET.getlist("player"),
        partial(_leaders, season),
    )
    lines = [
        BoardLine(
            player.pk, player.name, board.points.get(player.pk, 0), rank=board.rank(player.pk)
        )
        for player in picker.players
    ]
    picked = [line for line in lines if line.player_id in picker.chosen]
    choices = [str(count) for count in range(season.max_seats + 1)]
    asked = request.GET.get("newcomers", "0")
    newcomers = int(asked) if asked in choices else 0
    for number in range(1, newcomers + 1):
        picked.append(BoardLine(-number, _("Newcomer %(number)s") % {"number": number}))
    context = {
        "season": season,
        "picker": picker,
        "lines": lines,
        "picked": picked,
        "newcomers": str(newcomers),
        "choices": choices,
    }

    if season.rules.allows(len(picked)):
        context |= _forecast(season, board, picked)
    is_a_search = "q" in request.GET and "newcomers" not in request.GET
    part = "people" if is_a_search else "forecast"
    return page_or_part(request, "league/stakes.html", part, context)
