"""The routes that read. Whoever asks, they show only what an outsider's pages show."""

from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.pagination import LimitOffsetPagination, paginate

from brackets import ratings
from brackets.engine.play import State
from brackets.models import Bracket, Entrant, tournaments_of
from league import privacy
from league.ledger import standings
from league.models import Member, Player, Result, Season, Standing, Table
from league.privacy import in_public
from league.rules import names
from league.rules.scoring import as_points
from league.web.cache import any_write, cached_page
from leaguenight.api.errors import described
from leaguenight.api.responses import (
    BracketDetailOut,
    BracketOut,
    MatchOut,
    PlayerDetailOut,
    PlayerOut,
    RatedOut,
    RatingOut,
    SeasonOut,
    StandingOut,
    TableOut,
    match_out,
)

PARAMETERS = ("limit", "offset", "night", "name", "state")


class Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=500)
        offset: int = Field(0, ge=0, le=10**9)


def for_anyone(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    cached = cached_page(any_write, reads=PARAMETERS)(view)

    @wraps(view)
    def shared(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        response = cached(request, **kwargs)
        response["Access-Control-Allow-Origin"] = "*"  # A stream overlay is a page of its own.
        response["Access-Control-Expose-Headers"] = "ETag"
        return response

    return shared


def with_preflight(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A browser asks first, before it lets another site's script send If-None-Match."""

    @wraps(view)
    def answer(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if request.method != "OPTIONS":
            return view(request, **kwargs)
        allowed = {
            "Access-Control-Allow-Origin": "*",
            "Access-Control-Allow-Methods": "GET, HEAD",
            "Access-Control-Allow-Headers": "If-None-Match",
            "Access-Control-Max-Age": "86400",
        }
        return HttpResponse(status=204, headers=allowed)

    return answer


router = Router()
router.add_decorator(for_anyone, mode="view")
router.add_decorator(with_preflight, mode="view")


def readable(path: str, **options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A GET route that also answers HEAD and OPTIONS, which the schema leaves out."""

    def register(view: Callable[..., Any]) -> Callable[..., Any]:
        unlisted: dict[str, Any] = options | {"include_in_schema": False}
        router.api_operation(["HEAD", "OPTIONS"], path, **unlisted)(view)
        return router.get(path, openapi_extra=described(404, 422, 503), **options)(view)

    return register


def _season(slug: str) -> Season:
    found: Season = get_object_or_404(privacy.public(Season), slug=slug)
    return found


def _standings(season: Season) -> list[dict[str, Any]]:
    lines = standings.leaderboard(season)
    return [vars(line) | {"player": line.name, "points": as_points(line.points)} for line in lines]


def _with_champions(seasons: list[Season]) -> list[dict[str, Any]]:
    champions_of = standings.champions_of(seasons)
    rows = []
    for season in seasons:
        champions = champions_of[season.pk]
        champion = names.listed(champions) or None
        rows.append(
            vars(season) | {"rules": season.rules, "champions": champions, "champion": champion}
        )
    return rows


def _players() -> Any:
    ranked = Standing.objects.filter(in_public("season"))
    expected = Member.objects.filter(in_public("season"))
    seated = Result.objects.filter(in_public("table__season"), table__counts=False)
    entered = Entrant.objects.filter(in_public("bracket"))
    return Player.listed().filter(
        Q(pk__in=ranked.values("player"))
        | Q(pk__in=expected.values("player"))
        | Q(pk__in=seated.values("player"))
        | Q(pk__in=entered.values("player"))
    )


@readable("/", include_in_schema=False)
def index(request: HttpRequest) -> dict[str, str]:
    parts = ("seasons", "players", "brackets", "ratings", "docs", "openapi.json")
    return {part: request.build_absolute_uri(part) for part in parts}


@readable("/seasons", response=list[SeasonOut], summary="The public seasons")
@paginate(Paging)
def seasons(request: HttpRequest) -> Any:
    return _with_champions(list(privacy.public(Season)))


@readable("/seasons/{slug:slug}", response=SeasonOut, summary="A season and its rules")
def season(request: HttpRequest, slug: str) -> dict[str, Any]:
    [found] = _with_champions([_season(slug)])
    return found


@readable("/seasons/{slug:slug}/standings", response=list[StandingOut], summary="Its leaderboard")
@paginate(Paging)
def season_standings(request: HttpRequest, slug: str) -> Any:
    return _standings(_season(slug))


@readable(
    "/seasons/{slug:slug}/tables", response=list[TableOut], summary="Its tables, newest first"
)
@paginate(Paging)
def season_tables(request: HttpRequest, slug: str, night: date | None = None) -> Any:
    tables = _season(slug).seated_tables().reverse()
    return tables.filter(night=night) if night else tables


@readable("/seasons/{slug:slug}/tables/{int:id}", response=TableOut, summary="One table")
def table(request: HttpRequest, slug: str, id: int) -> Table:
    return get_object_or_404(_season(slug).seated_tables(), pk=id)


@readable(
    "/players", response=list[PlayerOut], summary="Players, or those with some text in their name"
)
@paginate(Paging)
def players(request: HttpRequest, name: str = "") -> Any:
    found = _players().filter(key__contains=names.key(name))
    return sorted(found, key=lambda player: names.bare(player.name))


@readable(
    "/players/{int:id}", response=PlayerDetailOut, summary="A player's standing in each season"
)
def player(request: HttpRequest, id: int) -> dict[str, Any]:
    found = get_object_or_404(_players(), pk=id)
    played = privacy.public(Season).filter(standings__player=found)
    lines = [
        line | {"season": s.slug}
        for s in played
        for line in _standings(s)
        if line["player_id"] == id
    ]
    return {"id": id, "name": found.name, "seasons": lines}


@readable("/brackets", response=list[BracketOut], summary="The public brackets")
@paginate(Paging)
def brackets(request: HttpRequest) -> Any:
    return privacy.public(Bracket).order_by("-id")


@readable("/brackets/{slug:slug}", response=BracketDetailOut, summary="A bracket and its entrants")
def bracket(request: HttpRequest, slug: str) -> dict[str, Any]:
    found: Bracket = get_object_or_404(privacy.public(Bracket), slug=slug)
    [(_bracket, tournament, members)] = tournaments_of([found])
    entrants = [
        entrant._asdict()
        | {"members": members[entrant.id], "final_rank": tournament.ranks.get(entrant)}
        for entrant in tournament.entrants
    ]
    return vars(found) | {
        "champion": tournament.champion and tournament.champion.name,
        "entrants": entrants,
    }


@readable(
    "/brackets/{slug:slug}/matches",
    response=list[MatchOut],
    summary="Its matches, in the order of play",
)
@paginate(Paging)
def matches(request: HttpRequest, slug: str, state: State | None = None) -> Any:
    tournament = get_object_or_404(privacy.public(Bracket), slug=slug).tournament()
    return [match_out(pairing) for pairing in tournament.matches if state in (None, pairing.state)]


@readable("/ratings", response=list[RatingOut], summary="The ratings")
@paginate(Paging)
def rating_list(request: HttpRequest) -> Any:
    return list(ratings.current().values())


@readable("/ratings/{slug:rating}", response=list[RatedOut], summary="Its players, strongest first")
@paginate(Paging)
def rated_players(request: HttpRequest, rating: str) -> Any:
    if not (found := ratings.current().get(rating)):
        raise Http404
    return list(found.lines.values())
