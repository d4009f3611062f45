"""A season's tables, its rules, and what is at stake."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from league.ledger.facts import stored_tallies
from league.models import Player, Result, Season, Table
from league.models.prepared import by_id, prepared
from league.models.rounds import numbers
from league.models.rows import TableRow, row_of, table_rows
from league.models.table import winner_first
from league.rules import scoring, stakes
from league.rules.qualifying import BoardLine
from league.rules.systems import board_of
from league.views import explaining
from league.views.cards import NO_BRACKETS, Brackets, Card, cards
from league.views.explaining.stakes import MOST_LISTED, working
from league.web.access import season_or_404
from league.web.cache import cached_page, once_in_a_copy, the_season
from league.web.picking import Picker
from league.web.responses import page_or_part, paged

SEATS_ON_A_PAGE = 100
MOST_FORECASTS = 24


def counted_cards(season: Season, tables: list[TableRow], brackets: Brackets) -> list[Card]:
    """With the results that best N has dropped struck out."""
    dropped = explaining.of(season).dropped(season, [table.pk for table in tables])
    return cards(season, tables, brackets, dropped)


def page_of_cards(request: HttpRequest, season: Season, brackets: Brackets) -> dict[str, Any]:
    """The context for a page of the season's tables, newest first."""
    page: Any = paged(request, season.tables.order_by("-played_at", "id"), 24)
    tables = table_rows(page.object_list)
    return {
        "season": season,
        "page": page,
        "cards": counted_cards(season, tables, brackets),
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
    request: HttpRequest,
    slug: str,
    pk: int,
    brackets: Brackets = NO_BRACKETS,
    rated: Sequence[object] = (),
) -> HttpResponse:
    season = season_or_404(request, slug)
    found = by_id(Table, pk)
    if not found or found.season_id != season.pk:
        raise Http404
    found.season = season
    sides = scoring.by_side(sorted(_seated_at(pk), key=winner_first))
    seats = [seat for side in sides for seat in side]
    page = paged(request, seats, SEATS_ON_A_PAGE)
    shown = slice(max(page.start_index() - 1, 0), page.end_index())
    rounds_that_night = partial(numbers, season, [found.night])
    context = {
        "season": season,
        "table": found,
        "seats": seats,
        "in_short": list(map(found.side_words, sides[:MOST_LISTED])),
        "has_more": len(sides) > MOST_LISTED,
        "bracket": brackets.get(pk),
        "rated": rated[shown],
        "page": page,
        "round_numbers": once_in_a_copy(request, ("rounds", slug, found.night), rounds_that_night),
        **explaining.of(season).of_result(found, seats, shown),
    }
    if not found.counts or request.user.is_authenticated:  # The card, or its buttons.
        [context["card"]] = cards(season, [row_of(found)], brackets, page=shown)
    return render(request, "league/table.html", context)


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
    if not explaining.has_forecast(season):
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
