"""The pages that span seasons and brackets."""

from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from brackets.models import Bracket
from league import names, stamps, standings
from league.models import Season, Stamp, Standing
from league.models.table import this_night
from league.views import live
from league.views.access import visible
from league.views.caching import any_write, public
from league.views.responses import is_htmx
from leaguenight.play.actions.trying import season_to_try

LEADERS = 3


def _best_first(standing: Standing) -> tuple[int, int, int, str]:
    """The leaderboard's order."""
    return -standing.hundredths, -standing.wins, -standing.tables, names.bare(standing.player.name)


@public(any_write)
def home(request: HttpRequest) -> HttpResponse:
    under_way = visible(request, Bracket).filter(under_way__night=this_night())
    tonight = {
        "live_nights": live.nights_of(visible(request, Season)),
        "live_brackets": under_way.order_by("-id"),
    }
    if is_htmx(request):
        return render(request, "home.html#live", tonight)
    counted = Q(tables__counts=True)
    seasons = list(
        visible(request, Season)
        .annotate(
            played=Count("tables", filter=counted), last_night=Max("tables__night", filter=counted)
        )
        .order_by("is_closed", "is_demo", "-id")
    )
    leaders: dict[int, list[Standing]] = {season.pk: [] for season in seasons}
    top = Standing.objects.filter(season__in=leaders, rank__lte=LEADERS).select_related("player")
    for standing in sorted(top, key=_best_first):
        leaders[standing.season_id].append(standing)
    champions = standings.champions_of(seasons)
    context = {
        "seasons": [
            (season, leaders[season.pk][:LEADERS], champions[season.pk]) for season in seasons
        ],
        "brackets": visible(request, Bracket).annotate(size=Count("entrants")).order_by("-id"),
        "may_try_playing": bool(season_to_try()),
    }
    return render(request, "home.html", context | tonight)


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    Stamp.read([stamps.EVERYTHING])
    return HttpResponse("ok", content_type="text/plain")
