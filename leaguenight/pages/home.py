"""The league's home page, and the check that its server is up."""

from datetime import date
from typing import NamedTuple

from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from brackets.models import Bracket
from league import privacy
from league.ledger import standings
from league.models import Season, Standing, versions
from league.models.rows import TableRow, table_rows
from league.web.access import visible
from league.web.cache import any_write, cached_page
from league.web.responses import page_or_part
from leaguenight import tonight
from leaguenight.club.careers import titles
from leaguenight.play.actions.playing import season_to_try

LEADERS = 8
LATEST_RESULTS = 6
ENTRANT_COUNT = Count("entrants", filter=Q(entrants__plays_with=None))
LATEST_TITLES = 3


class Summary(NamedTuple):
    season: Season
    tables: int
    last_night: date | None
    leaders: list[Standing]
    champions: list[str]


def _leaders(seasons: list[Season]) -> dict[int, list[Standing]]:
    """By the season's id, in the leaderboard's order."""
    leaders: dict[int, list[Standing]] = {season.pk: [] for season in seasons}
    top = Standing.objects.filter(season__in=leaders, rank__lte=LEADERS).select_related("player")
    for standing in top.order_by("rank", "-wins", "-tables", "player__bare_name"):
        leaders[standing.season_id].append(standing)
    return leaders


def _summaries(request: HttpRequest) -> list[Summary]:
    counted = Q(tables__counts=True)
    seasons = list(
        visible(request, Season)
        .annotate(
            played=Count("tables", filter=counted & Q(tables__is_bye=False)),
            last_night=Max("tables__night", filter=counted),
        )
        .order_by("is_closed", "is_demo", "-id")
    )
    leaders, champions = _leaders(seasons), standings.champions_of(seasons)
    return [
        Summary(
            season,
            season.played,
            season.last_night,
            leaders[season.pk][:LEADERS],
            champions[season.pk],
        )
        for season in seasons
    ]


def _prominence(summary: Summary) -> tuple[bool, bool, bool, date]:
    """So last season's standings stay up until the new one has a result."""
    season = summary.season
    return (
        not season.is_demo,
        summary.tables > 0,
        not season.is_closed,
        summary.last_night or date.min,
    )


def _latest_results(season: Season) -> list[TableRow]:
    newest_first = season.tables.filter(counts=True, is_bye=False).order_by("-played_at", "id")
    return table_rows(newest_first[:LATEST_RESULTS])


@cached_page(any_write)
def home(request: HttpRequest) -> HttpResponse:
    summaries, brackets = _summaries(request), visible(request, Bracket).order_by("-id")
    main = max(summaries, key=_prominence, default=None)
    others = [summary for summary in summaries if summary is not main]
    won, now = titles.honours(), tonight.current()
    being_played = [row.bracket for row in now.being_played()]
    context = {
        "live_nights": now.under_way([summary.season for summary in summaries]),
        "live_brackets": [one for one in being_played if privacy.may_read(request.user, one)],
        "main": main,
        "latest_results": _latest_results(main.season) if main else [],
        "titles": (won.titles or won.weeklies)[:LATEST_TITLES],
        "running": [summary for summary in others if not summary.season.is_closed],
        "closed": [summary for summary in others if summary.season.is_closed],
        "brackets": list(brackets.annotate(size=ENTRANT_COUNT)),
        "may_try_playing": bool(season_to_try()),
    }
    return page_or_part(request, "home.html", "live", context)


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    versions.read([versions.SITE])
    return HttpResponse("ok", content_type="text/plain")
