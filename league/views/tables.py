"""A season's tables and nights, its rules, and what is at stake."""

from datetime import date
from itertools import groupby

from django.db.models import Count, Max, Min, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import dateformat

from league import forecast, ledger, names, scoring, standings
from league.models import Player, Result, Season, Table
from league.qualifying import Line
from league.templatetags.league_tags import points, signed
from league.views import working
from league.views.access import season_or_404
from league.views.caching import public_page
from league.views.responses import page_or_part, paged
from league.views.sharing import reachable_url

BIGGEST_MOVERS = 3


def rounds(tables: list[Table]) -> list[list[Table]]:
    return [list(together) for _, together in groupby(tables, lambda table: table.played_at)]


@public_page
def table_list(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    page = paged(request, season.seated_tables().order_by("-played_at", "id"), 24)
    return render(request, "league/tables.html", {"season": season, "page": page})


@public_page
def table(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    season = season_or_404(request, slug)
    found = get_object_or_404(season.seated_tables(), pk=pk)
    context = {"season": season, "table": found, "working": working.of_table(found)}
    return render(request, "league/table.html", context)


@public_page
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


def _recap(
    season: Season, night: date, tables: list[Table], after: list[Line], moves: list[standings.Move]
) -> str:
    winners = [seat.player for table in tables for seat in table.seats if seat.finish == 1]
    gains = [f"{move.after.name} {signed(move.change)}" for move in moves if move.change > 0]
    lines = [f"{season}, {dateformat.format(night, 'j F Y')}"]
    lines.append(f"Table winners: {names.listed(dict.fromkeys(winners), most=30)}")
    if gains:
        lines.append(f"Best of the night: {', '.join(gains[:BIGGEST_MOVERS])}")
    lines += [f"{line.rank}. {line.name} {points(line.points)}" for line in after[:5] if line.rank]
    return "\n".join(lines) if winners else ""


@public_page
def night(request: HttpRequest, slug: str, night: date) -> HttpResponse:
    season = season_or_404(request, slug)
    page = paged(request, season.seated_tables().filter(night=night), 120)
    tables = list(page)
    if not tables:
        raise Http404
    after = standings.leaderboard(season, night)
    before = standings.leaderboard(season, date.fromordinal(night.toordinal() - 1))
    moves = [move for move in standings.moves(before, after) if move.change]
    beside = season.tables.aggregate(
        earlier=Max("night", filter=Q(night__lt=night)),
        later=Min("night", filter=Q(night__gt=night)),
    )
    context = {
        "season": season,
        "night": night,
        "page": page,
        "rounds": rounds(tables),
        "movers": moves
        if len(moves) <= 2 * BIGGEST_MOVERS
        else moves[:BIGGEST_MOVERS] + moves[-BIGGEST_MOVERS:],
        "recap": _recap(season, night, tables, after, moves),
        "link": reachable_url(request, request.path),
        **beside,
    }
    return page_or_part(request, "league/night.html", "night", context)


@public_page
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    sizes = [
        {
            "seats": seats,
            "factor": season.rules.point_factor(seats),
            "shares": working.share_labels(seats),
        }
        for seats in range(season.min_seats, season.max_seats + 1)
    ]
    context = {"season": season, "sizes": sizes, "working": working.example(season)}
    return render(request, "league/rules.html", context)


@public_page
def stakes(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    lines = standings.leaderboard(season) + standings.yet_to_play(season)
    chosen = set(request.GET.getlist("player"))
    picked = [line for line in lines if str(line.player_id) in chosen]
    choices = [str(count) for count in range(season.max_seats + 1)]
    asked = request.GET.get("newcomers", "0")
    newcomers = int(asked) if asked in choices else 0
    picked += [Line(-n, f"Newcomer {n}") for n in range(1, newcomers + 1)]
    context = {
        "season": season,
        "lines": lines,
        "picked": picked,
        "newcomers": str(newcomers),
        "choices": choices,
    }

    if season.rules.allows(len(picked)):
        board = ledger.board_of(ledger.stored_tallies(season.pk))
        players = [line.player_id for line in picked]
        price = scoring.price(season.rules, board, players)
        results = [Result(player=Player(name=line.name), rank_before=line.rank) for line in picked]
        context["working"] = working.working(season.rules, price, results)
        context["prospects"] = [
            (line, forecast.prospects(season.rules, board, players, line.player_id))
            for line in picked
        ]
    return page_or_part(request, "league/stakes.html", "forecast", context)
