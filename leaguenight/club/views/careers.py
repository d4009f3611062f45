"""The league's history: a player's career, past champions and the all-time table."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from league.models import Player
from league.models.prepared import by_id
from league.rules import names
from league.web import sorting
from league.web.cache import View, any_write, cached_page
from league.web.responses import page_or_part, paged
from leaguenight.club.careers import all_time, titles
from leaguenight.club.careers.career import Career, was_public
from leaguenight.club.views.ratings import of_career, ratings_for

# Of a career's brackets and opponents, and of the weekly winners. The rest are a tap away.
FIRST_FEW = 10
# Over the years, the best averages are those of visitors who won their only table.
ENOUGH_TABLES = 10


def _of_a_career(view: Callable[[HttpRequest, Career], HttpResponse]) -> View:
    """Someone who has played only in private is as unknown as someone who does not exist."""

    @wraps(view)
    def found(request: HttpRequest, pk: int) -> HttpResponse:
        player = by_id(Player, pk)
        if player and player.merged_into_id and was_public(player):
            return redirect("career", player.merged_into_id)
        if not player or player.merged_into_id or not (career := Career(player)).is_public:
            raise Http404
        return view(request, career)

    return found


def _searched_for(request: HttpRequest) -> str:
    return names.bare(request.GET.get("q", "")[: names.MAX_LENGTH])


@cached_page(any_write)
@_of_a_career
def overview(request: HttpRequest, career: Career) -> HttpResponse:
    context = {
        "career": career,
        "finishes": career.brackets[:FIRST_FEW],
        "opponents": career.opponents[:FIRST_FEW],
        "rated": lambda: of_career(ratings_for(request), career.player.pk),  # If there are any.
    }
    return render(request, "club/career.html", context)


@cached_page(any_write, reads=["page"])
@_of_a_career
def brackets(request: HttpRequest, career: Career) -> HttpResponse:
    context = {"career": career, "page": paged(request, career.brackets)}
    return render(request, "club/career_brackets.html", context)


@cached_page(any_write, reads=["page", "q"])
@_of_a_career
def opponents(request: HttpRequest, career: Career) -> HttpResponse:
    found = career.opponents
    if search := _searched_for(request):
        found = [opponent for opponent in found if search in names.bare(opponent.name)]
    context = {"career": career, "page": paged(request, found)}
    return page_or_part(request, "club/career_opponents.html", "found", context)


@cached_page(reads=["page"])
def champions(request: HttpRequest) -> HttpResponse:
    won = titles.honours()
    context = {"page": paged(request, won.titles), "weeklies": won.weeklies[:FIRST_FEW]}
    return render(request, "club/champions.html", context)


@cached_page(any_write, reads=["page", "q", "by"])
def all_time_table(request: HttpRequest) -> HttpResponse:
    everyone = all_time.lines()
    order = sorting.asked_for(request, all_time.ORDERS)
    search = _searched_for(request)
    rows = [(rank, line) for rank, line in all_time.ranked(everyone) if search in line.bare_name]
    rows = sorting.by(order, rows, lambda row: row[1])
    regulars_first = order in all_time.AVERAGES and any(
        line.tables >= ENOUGH_TABLES for line in everyone
    )
    if regulars_first:
        rows.sort(key=lambda row: row[1].tables < ENOUGH_TABLES)
    context = {
        "page": paged(request, rows, 100),
        "enough": regulars_first and ENOUGH_TABLES,
        "order": order,
        "used": {name for name in all_time.COUNTS if any(getattr(line, name) for line in everyone)},
        "has_players": bool(everyone),
        "has_demo": any(line.is_demo for line in everyone),
    }
    return page_or_part(request, "club/all_time.html", "found", context)
