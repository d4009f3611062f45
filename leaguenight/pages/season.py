"""A season's public pages are the league's own. Here they are given what they show of brackets."""

import inspect
from collections.abc import Callable
from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from brackets.models import HAS_ENTRANTS, Bracket, Entrant, tournaments_of
from league import privacy
from league.ledger.standings import Playoffs
from league.models import Season
from league.models.prepared import prepared
from league.views import leaderboard, nights, player, tables
from league.views.cards import Brackets, Link
from league.web.access import season_or_404, visible
from league.web.cache import DependsOn, View, any_write, cached_page
from league.web.sharing import embeddable
from leaguenight import tonight
from leaguenight.club.views.ratings import at_table, ratings_for

RECENT_BRACKETS = 10
RECENT_WEEKS = 5


def brackets_by_table(request: HttpRequest, season: Season) -> Brackets:
    counted = visible(request, Bracket).filter(table__season=season)
    return {table: Link(*link) for table, *link in counted.values_list("table", "name", "slug")}


@prepared
def _counted_as(table_id: int) -> QuerySet:
    return Bracket.objects.filter(table=table_id)


@prepared
def _counted_on(season_id: int, night: date) -> QuerySet:
    return Bracket.objects.filter(table__season=season_id, table__night=night)


@prepared
def _any_entry(player_id: int) -> QuerySet:
    return Entrant.objects.filter(player=player_id).order_by().values_list("id")[:1]


def qualifiers_shown(season: Season) -> Playoffs:
    """A public page must not tell who was chosen for a private playoff."""
    playoffs = season.brackets.filter(privacy.in_public()) if season.is_public else season.brackets
    return list(playoffs.values_list("qualifiers", flat=True))


def _for_cards(request: HttpRequest, season: Season) -> dict[str, Any]:
    return {"brackets": brackets_by_table(request, season)}


def _links_to(request: HttpRequest, counted: list[Bracket]) -> dict[str, Any]:
    shown = [bracket for bracket in counted if privacy.may_read(request.user, bracket)]
    return {"brackets": {bracket.table_id: Link(bracket.name, bracket.slug) for bracket in shown}}


def _for_a_night(request: HttpRequest, season: Season, night: date) -> dict[str, Any]:
    return _links_to(request, _counted_on(season.pk, night))


def _for_a_table(request: HttpRequest, season: Season, pk: int) -> dict[str, Any]:
    rated = at_table(ratings_for(request), pk) if season.rating else []
    return _links_to(request, _counted_as(pk)) | {"rated": rated}


def _for_the_cut(request: HttpRequest, season: Season) -> dict[str, Any]:
    return {"playoffs": qualifiers_shown(season) if season.playoff_size else []}


def _for_the_leaderboard(request: HttpRequest, season: Season) -> dict[str, Any]:
    now, brackets = tonight.current(), visible(request, Bracket)
    weeklies = brackets.filter(counts_in=season).order_by("-began_at", "-id")[:RECENT_WEEKS]
    being_played = [row.bracket for row in now.being_played(season)]
    return _for_the_cut(request, season) | {
        "live_nights": now.under_way([season]),
        "live_brackets": [one for one in being_played if privacy.may_read(request.user, one)],
        "weeklies": [(bracket, bracket.is_yet_to_count) for bracket in weeklies],
        "playoff_brackets": list(brackets.filter(season=season)),
    }


def _for_a_player(request: HttpRequest, season: Season, pk: int) -> dict[str, Any]:
    if not _any_entry(pk):
        return {}
    entered = visible(request, Bracket).filter(HAS_ENTRANTS).filter(entrants__player=pk)
    finishes = []
    for bracket, tournament, members in tournaments_of(entered.order_by("-id")[:RECENT_BRACKETS]):
        ranks = {
            member.player_id: rank
            for entrant, rank in tournament.ranks.items()
            for member in members[entrant.id]
        }
        finishes.append((bracket, ranks.get(pk)))
    return _for_cards(request, season) | {"finishes": finishes}


def _given(page: Any, context_of: Callable[..., dict[str, Any]], *also: DependsOn) -> View:
    """The league's page with more arguments. It is cached as that page is, and on `also`."""
    uncached: View = inspect.unwrap(page)

    @cached_page(*page.depends_on, *also, reads=page.reads)
    def view(request: HttpRequest, slug: str, **route: Any) -> HttpResponse:
        context = context_of(request, season_or_404(request, slug), **route)
        return uncached(request, slug, **route, **context)

    return view


board = _given(leaderboard.leaderboard, _for_the_leaderboard)
embed = embeddable(_given(leaderboard.embed, _for_the_cut))
night = _given(nights.night, _for_a_night)
table_list = _given(tables.table_list, _for_cards)
table = _given(tables.table, _for_a_table, any_write)  # Other seasons move its ratings.
player_page = _given(player.player_page, _for_a_player)
